import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { renderSVG } from "uqr";
import type { DeviceList, Invitation, Role } from "../../../plugins/transport/team/contract.ts";
import { Checkbox, Form, SelectField, TextField } from "../../components/form.tsx";
import { Panel, Problem } from "../../components/page.tsx";
import { connection } from "../../state/connection.ts";
import { DASHBOARD, fetchJson } from "../../state/endpoint.ts";
import { useAction } from "../../state/hooks.ts";
import { describeRights } from "./rights.ts";

const ROLES: Role[] = ["viewer", "agent", "reviewer", "admin"];

/** Makes a pairing code, and shows it until it has been used or has expired. */
export function Invite({ list: { members, devices, public_url } }: { list: DeviceList }): JSX.Element {
  const [name, setName] = useState(connection.value.user ?? "");
  const [role, setRole] = useState<Role>("reviewer");
  const [commands, setCommands] = useState(false);
  const [invitation, setInvitation] = useState<Invitation>();
  const { busy, error, run } = useAction();
  const member = name.trim().toLowerCase();
  const known = members.find((each) => each.member === member);
  const isOver = ({ device, expires_at }: Invitation): boolean =>
    devices.some(({ id }) => id === device) || Date.parse(expires_at) < Date.now();
  if (invitation && isOver(invitation)) setInvitation(undefined);
  const ask = async (): Promise<void> =>
    setInvitation(await fetchJson<Invitation>(DASHBOARD, "POST", "devices", known ?? { member, role, commands }));

  return (
    <Panel title="Pair a device" aside={<span class="muted">{public_url}</span>}>
      <Form onSubmit={() => run(ask)}>
        <TextField label="Member" hint="The log gives this name" value={name} onInput={setName} required />
        {known ? <p class="muted">The device will be {describeRights(known)}.</p> : (
          <>
            <SelectField<Role> label="Role" value={role} options={ROLES} onChange={setRole} />
            <Checkbox label="Let them run commands on this machine" checked={commands} onChange={setCommands} />
          </>
        )}
        <Problem message={error} />
        <div class="row">
          <button type="submit" class="primary" disabled={busy}>Show a code</button>
        </div>
      </Form>
      {invitation && <Code invitation={invitation} />}
    </Panel>
  );
}

function Code({ invitation }: { invitation: Invitation }): JSX.Element {
  const { link, code, expires_at } = invitation;
  const until = new Date(expires_at).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <figure class="pairing-code">
      <img alt="QR code" src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 4 }))}`} />
      <code>{code}</code>
      <figcaption class="muted">It lets one device in as {describeRights(invitation)}, until {until}.</figcaption>
    </figure>
  );
}
