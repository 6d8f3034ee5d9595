import type { JSX } from "preact";
import type { DeviceList, DeviceSummary } from "../../../plugins/transport/team/contract.ts";
import { Confirmed } from "../../components/decision.tsx";
import { Ago } from "../../components/marks.tsx";
import { Empty, Page, Panel, Problem } from "../../components/page.tsx";
import { DASHBOARD, fetchJson, IS_REMOTE } from "../../state/endpoint.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { Invite } from "./invite.tsx";
import { describeRights } from "./rights.ts";
import { ThisBrowser, ThisDevice } from "./this_device.tsx";

/** A command in a shell revokes a device with no event. */
const POLL_MS = 3000;
const SETTINGS = `plugins:
  transport.team:
    config:
      public_url: https://NAME.ts.net`;

/** On the host's machine, all the paired devices. A paired device sees only itself. */
export function Devices(): JSX.Element {
  return <Page title="Devices">{IS_REMOTE ? <ThisDevice /> : <AllDevices />}</Page>;
}

function AllDevices(): JSX.Element {
  const { data, error, isGone } = useLive("devices", () => fetchJson<DeviceList>(DASHBOARD, "GET", "devices"), {
    topics: ["device.changed", "host.*"],
    everyMs: POLL_MS,
  });
  return (
    <>
      <ThisBrowser />
      {isGone ? <SetUp /> : <Problem message={error} />}
      {data && !isGone && <Invite list={data} />}
      {data && !isGone && data.devices.length > 0 && (
        <Panel title="Paired">{data.devices.map((device) => <Row key={device.id} device={device} />)}</Panel>
      )}
    </>
  );
}

function Row({ device }: { device: DeviceSummary }): JSX.Element {
  const { error, run } = useAction();
  const revoke = (): unknown => run(() => fetchJson(DASHBOARD, "DELETE", `devices/${device.id}`));
  return (
    <>
      <p class="row wrap">
        <b>{device.name}</b>
        <span>{describeRights(device)}</span>
        {device.push && <span class="chip">Gets pushes</span>}
        <Ago time={device.paired_at} />
        <Confirmed class="end" question={`Revoke ${device.name}?`} onClick={revoke}>Revoke</Confirmed>
      </p>
      <Problem message={error ?? device.push_error} />
    </>
  );
}

function SetUp(): JSX.Element {
  return (
    <Empty icon="phone" title="Review from your phone">
      <p>
        The dashboard is served only to this machine. Put a TLS proxy before port 8443, such as{" "}
        <code>tailscale serve --bg 8443</code>, and give its address in <code>plugins.yaml</code>:
      </p>
      <pre class="settings">{SETTINGS}</pre>
    </Empty>
  );
}
