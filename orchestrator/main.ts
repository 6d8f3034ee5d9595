/** The one executable: every command, the host, and each built-in plugin's process start here. */
import { COMMANDS } from "../plugins/commands.ts";
import { BUILT_INS } from "../plugins/mod.ts";
import { exitAfterWarmUp } from "../sdk/plugin/warm_up.ts";
import type { CatalogueFile } from "./catalogue.ts";
import { runCommandLine } from "./cli/command_line.ts";

const exitCode = await runCommandLine(Deno.args, {
  commands: COMMANDS,
  load: async (id) => (await BUILT_INS[id]!()).default,
  describe: async () => (await import("../plugins/catalogue.ts")).default as unknown as CatalogueFile,
});
await exitAfterWarmUp(exitCode ?? 0);
