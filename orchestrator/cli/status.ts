import type { StatusResponse } from "../../proto/mod.ts";
import { hasCode } from "../../sdk/base/errors.ts";
import { sleep } from "../../sdk/base/sleep.ts";
import { AGENT_SHELL, type Command, JSON_FLAG } from "../../sdk/cli/mod.ts";
import { bold, dim, green, plain, plainLine, print, printJson, red, table, yellow } from "../../sdk/cli/terminal.ts";
import { type Address, readAddress } from "../../sdk/local/address.ts";
import type { Place } from "../../sdk/local/workspace.ts";

/** A host that is ending closes its ports a moment before it frees its lock. */
const ENDING_MS = 250;

export default {
  flags: JSON_FLAG,
  async run({ place, has }) {
    const workspace = place.root;
    const answer = await askHost(place);
    if (!answer) {
      if (has("json")) return printJson({ running: false, pid: null, workspace, url: null, token: null, plugins: [] });
      print(`No host is running for ${workspace}.`);
      return print(dim(`An agent's first call starts one, and so does "orchestra start".`));
    }
    const { address, ownName, status: { warnings, ...status } } = answer;
    const plugins = status.plugins
      .map(({ id, state, pid = null, restarts, error }) => ({ id, state, pid, restarts, error: error || undefined }));
    const clients = status.clients.filter(({ name }) => name !== ownName)
      .map(({ name, plugin, worktree }) => ({ name, plugin, worktree }));
    const { pid, background, url, tokens: { agent: token } } = address;
    const { version } = address.install ?? address;
    if (has("json")) {
      return printJson({ running: true, pid, workspace, url, token, version, plugins, clients, warnings });
    }

    const where = dim(`(process ${pid}${background ? ", in the background" : ""})`);
    print(`${bold(`Orchestra ${version}`)} is serving ${workspace} ${where}\n`);
    print(`  MCP over HTTP is at ${url}/mcp. "orchestra open" opens the dashboard.\n`);
    const rows = plugins.map((
      { id, state, pid, error = "" },
    ) => [id, paintState(state), dim(`${pid ?? ""}`), plainLine(error)]);
    print(table(rows, { indent: "  ", flexible: 3 }));
    if (clients.length > 0) print(`\nConnected: ${clients.map(({ name }) => plainLine(name)).join(", ")}`);
    for (const warning of warnings) print(yellow(`\n${plain(warning)}`));
  },
} satisfies Command;

/** What the running host says of itself. Undefined if there is none, or it ends before it answers. */
async function askHost(
  place: Place,
): Promise<{ address: Address; ownName: string; status: StatusResponse } | undefined> {
  const address = readAddress(place.root);
  if (!address) return undefined;
  const { attach } = await import("../../sdk/local/attach.ts");
  try {
    const own = await attach(address, AGENT_SHELL, { name: "status", worktree: place.worktree, transient: true });
    return { address, ownName: own.name, status: await own.host.request("status", {}).finally(own.close) };
  } catch (error) {
    if (!hasCode(error, "unavailable")) throw error;
    await sleep(ENDING_MS);
    if (readAddress(place.root)?.pid === address.pid) throw error;
    return await askHost(place);
  }
}

export function paintState(state: string): string {
  return (state === "running" ? green : state === "failed" ? red : dim)(state);
}
