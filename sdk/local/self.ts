import { fileURLToPath } from "node:url";

/**
 * A young generation of 1 MB halves a process's memory under load, and collecting sooner takes off another 40%. With
 * so little to collect each time, sharing that among threads costs more than it saves.
 */
export const V8_FLAGS = "--v8-flags=--max-semi-space-size=1,--optimize-for-size,--no-parallel-scavenge";

/** What every Deno process of Orchestra's starts with. */
export const DENO_RUN = ["run", "--quiet", "--no-prompt", "--unstable-net", V8_FLAGS];

/** The program and arguments that run this very Orchestra again, be it the source, the bundle or a binary. */
export function selfCommand(permissionFlags: string[], args: string[]): [string, ...string[]] {
  if (Deno.build.standalone) return [Deno.execPath(), ...args];
  const main = Deno.mainModule;
  // The bundle must never pick up the deno.json or package.json of the user's repository.
  const config = main.endsWith(".ts") ? ["--config", fileURLToPath(new URL("../deno.json", main))] : BUNDLE_FLAGS;
  return [Deno.execPath(), ...DENO_RUN, ...config, ...permissionFlags, fileURLToPath(main), ...args];
}

/** The folder that a built-in plugin must be able to read, in order to load its own code from the bundle. */
export const OWN_CODE: string[] = Deno.mainModule.endsWith(".js") && !Deno.build.standalone
  ? [fileURLToPath(new URL(".", Deno.mainModule))]
  : [];

export const BUNDLE_FLAGS = ["--no-config", "--no-lock", "--no-npm"];
