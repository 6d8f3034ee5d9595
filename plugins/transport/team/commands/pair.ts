import { renderUnicodeCompact } from "uqr";
import { type ErrorCode, OrchestraError, sleep } from "@orchestra/sdk/base";
import {
  asPerson,
  type Command,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  refuseAgentShell,
  UsageError,
} from "@orchestra/sdk/cli";
import { type Address, readAddress, userName } from "@orchestra/sdk/local";
import { type Invitation, type Invitee, ROLES } from "../contract.ts";
import { readDevices } from "../devices/registry.ts";

const POLL_MS = 250;
/** White on black, whatever the terminal's theme, since a camera needs the light modules to be light. */
const QR_COLOURS = "\x1b[97;40m$&\x1b[0m";

export default {
  usage: "[MEMBER]",
  arity: [0, 1],
  flags: {
    role: { value: ROLES.join("|"), help: "What a new member may do; by default, reviewer" },
    commands: { help: "Let a new member's calls run programs on this machine" },
    ...JSON_FLAG,
  },
  run({ place, positionals: [member = ownName()], text, has }) {
    refuseAgentShell("pair");
    const role = ROLES.find((each) => each === text("role"));
    if (!role && text("role") !== undefined) throw new UsageError(`The role must be one of ${ROLES.join(", ")}`);
    // This session keeps a background host running while the code is on the screen.
    return asPerson(place, async () => {
      const address = readAddress(place.root);
      if (!address) throw new OrchestraError("unavailable", `The host has stopped. See "orchestra logs"`);
      const invitation = await askForCode(address, { member, role, commands: has("commands") || undefined });
      if (has("json")) return printJson(invitation);
      show(invitation);
      print(`Paired ${plainLine(await pairedName(place.root, invitation))}.`);
      if (!address.stays) {
        print(`This host stops when it is idle. "orchestra start" keeps it within the device's reach.`);
      }
    });
  },
} satisfies Command;

function ownName(): string {
  return userName().toLowerCase().replace(/[^a-z0-9_.-]+/g, "-");
}

async function askForCode({ url, tokens }: Address, invitee: Invitee): Promise<Invitation> {
  const headers = { authorization: `Bearer ${tokens.person}` };
  const response = await fetch(`${url}/api/devices`, { method: "POST", headers, body: JSON.stringify(invitee) });
  const answer: Invitation & { error: { code: ErrorCode; message: string } } = await response.json();
  if (response.ok) return answer;
  if (response.status !== 404) throw new OrchestraError(answer.error.code, answer.error.message);
  throw new OrchestraError(
    "failed_precondition",
    `Cannot pair a device: the dashboard is served only to this machine. Give transport.team a "public_url" in ` +
      `plugins.yaml, as docs/phones.md shows`,
  );
}

function show({ link, code, member, role, commands, expires_at }: Invitation): void {
  const picture = renderUnicodeCompact(link, { border: 4 });
  print(Deno.stdout.isTerminal() ? picture.replace(/.+/g, QR_COLOURS) : picture);
  print(`Scan this, or open ${new URL(link).origin} and type ${code}`);
  const until = new Date(expires_at).toTimeString().slice(0, 5);
  print(`It lets one device in as ${member} (${role}${commands ? ", with commands" : ""}), until ${until}.`);
}

async function pairedName(root: string, { device: id, expires_at }: Invitation): Promise<string> {
  while (Date.now() < Date.parse(expires_at)) {
    await sleep(POLL_MS);
    const device = readDevices(root).find((each) => each.id === id);
    if (device) return device.name;
  }
  throw new OrchestraError("deadline_exceeded", `The code has expired unused. Run "orchestra pair" for another`);
}
