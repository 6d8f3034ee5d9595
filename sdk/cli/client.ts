import type { Plugin } from "../plugin/define_plugin.ts";
import type { Host } from "../client/host.ts";
import type { Instance } from "../local/attach.ts";
import { userName } from "../local/home.ts";
import { LocalClient } from "../local/local_client.ts";
import { offeredEnvironment } from "../local/shared_environment.ts";
import type { Place } from "../local/workspace.ts";
import { VERSION } from "../base/version.ts";
import { agentVariable } from "./agent_shell.ts";

/** What a command registers as when it calls for an agent. */
export const AGENT_SHELL: Plugin = {
  id: "transport.cli",
  version: VERSION,
  description: "The shell commands that call tools. They count as an agent.",
  client: true,
  needs: { tools: ["*"], events: ["subscribe"], host: ["status", "reload"] },
};

/** What a command registers as when it calls for a person. */
export const PERSON_SHELL: Plugin = {
  id: "ui.terminal",
  version: VERSION,
  description: "The shell commands in which a person decides, such as `orchestra review`.",
  client: true,
  needs: { tools: ["*"], storage: ["list", "read"], paths: ["*.trust.json"], host: ["person", "status"] },
};

/** Runs `task` as an agent with no lasting connection. Commands that give the same name are the same agent. */
export async function asAgent<T>(place: Place, name: string | undefined, task: (host: Host) => Promise<T>): Promise<T> {
  const agent = name || Deno.env.get("ORCHESTRA_AGENT");
  const naming = { name: agent || "cli", sharedName: !agent };
  return await run(place, AGENT_SHELL, naming, task);
}

/** Runs `task` as the person at this terminal. */
export async function asPerson<T>(place: Place, task: (host: Host) => Promise<T>): Promise<T> {
  return await run(place, PERSON_SHELL, { name: userName() }, task);
}

/** Runs `task` as whoever typed the command: the person, or in a coding agent's shell that agent. */
export function asUser<T>(place: Place, task: (host: Host) => Promise<T>): Promise<T> {
  return agentVariable() ? asAgent(place, undefined, task) : asPerson(place, task);
}

async function run<T>(
  place: Place,
  plugin: Plugin,
  naming: Pick<Instance, "name" | "sharedName">,
  task: (host: Host) => Promise<T>,
): Promise<T> {
  const client = new LocalClient(place.root);
  try {
    // A model chooses the variables of the commands that it runs, so those never reach the host.
    const offer = agentVariable() ? {} : { environment: offeredEnvironment(), fromShell: true };
    const instance = { ...naming, ...offer, worktree: place.worktree, transient: true };
    const { host } = await client.attach(plugin, instance);
    return await task(host);
  } finally {
    await client.close();
  }
}
