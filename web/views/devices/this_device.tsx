import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DeviceTicket } from "../../../plugins/transport/team/contract.ts";
import { Confirmed } from "../../components/decision.tsx";
import { Panel, Problem } from "../../components/page.tsx";
import { DASHBOARD, fetchJson } from "../../state/endpoint.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { NOTIFY_KEY } from "../../state/installed_app.ts";
import { describeRights } from "./rights.ts";

/** A paired device's own settings. */
export function ThisDevice(): JSX.Element {
  const { data, error } = useLive("device", () => fetchJson<DeviceTicket>(DASHBOARD, "POST", "ticket"), {
    topics: ["device.changed"],
  });
  const { error: refusal, run } = useAction();
  if (!data) return <Problem message={error} />;
  const { device, pushKey, workspace } = data;
  return (
    <>
      <Panel title="This device">
        <p class="row wrap">
          <span>
            <b>{device.name}</b> is paired with {workspace} as {describeRights(device)}.
          </span>
          <Confirmed
            class="end"
            question="Unpair it?"
            onClick={() => run(() => fetchJson(DASHBOARD, "DELETE", "device"))}
          >
            Unpair
          </Confirmed>
        </p>
        <Problem message={refusal ?? device.push_error} />
      </Panel>
      <NotificationSwitch
        isOn={device.push}
        turn={(on) => on ? subscribe(pushKey) : unsubscribe()}
        unavailable={!("PushManager" in globalThis) &&
          "This browser takes no pushes. On an iPhone, add the app to the Home Screen and pair it there."}
      >
        A push tells you of what your role can decide, and of the end of a run. It holds a title and no code.
      </NotificationSwitch>
    </>
  );
}

/** The host's own browser needs no push service, since it is connected whenever it is open. */
export function ThisBrowser(): JSX.Element {
  const [isOn, setOn] = useState(localStorage.getItem(NOTIFY_KEY) === "on");
  async function turn(on: boolean): Promise<void> {
    if (on) await demandPermission();
    localStorage.setItem(NOTIFY_KEY, on ? "on" : "off");
    setOn(on);
  }
  const unavailable = !("Notification" in globalThis) && "This browser shows no notifications.";
  return (
    <NotificationSwitch isOn={isOn} turn={turn} unavailable={unavailable}>
      While the dashboard is open in the background here, it tells you of each new item in the inbox.
    </NotificationSwitch>
  );
}

interface SwitchProps {
  isOn: boolean;
  turn(on: boolean): Promise<void>;
  /** Why they cannot be turned on. */
  unavailable: string | false;
  children: string;
}

function NotificationSwitch({ isOn, turn, unavailable, children }: SwitchProps): JSX.Element {
  const { busy, error, run } = useAction();
  return (
    <Panel title="Notifications">
      <p class="row wrap">
        <span>{unavailable || children}</span>
        {!unavailable && (
          <button type="button" class="end" disabled={busy} onClick={() => run(() => turn(!isOn))}>
            {isOn ? "Turn off" : "Turn on"}
          </button>
        )}
      </p>
      <Problem message={error} />
    </Panel>
  );
}

async function demandPermission(): Promise<void> {
  if (await Notification.requestPermission() === "granted") return;
  throw new Error("The browser does not allow notifications from this address. Allow them in its settings");
}

async function subscribe(applicationServerKey: string): Promise<void> {
  await demandPermission();
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may be bound to another host's key, or belong to a pairing that has ended.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  await fetchJson(DASHBOARD, "PUT", "device/push", subscription.toJSON());
}

async function unsubscribe(): Promise<void> {
  await fetchJson(DASHBOARD, "DELETE", "device/push");
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}
