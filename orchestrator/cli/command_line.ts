import { messageOf } from "../../sdk/base/errors.ts";
import { didYouMean } from "../../sdk/base/spelling.ts";
import { VERSION } from "../../sdk/base/version.ts";
import { UsageError } from "../../sdk/cli/command.ts";
import { plain, print } from "../../sdk/cli/terminal.ts";
import { warmUpTls } from "../../sdk/plugin/warm_up.ts";
import type { BuiltIns } from "../catalogue.ts";
import { HOST_COMMANDS } from "./commands.ts";
import { helpOf, overview, usageOf } from "./help.ts";
import { parseInvocation, splitName } from "./invocation.ts";

/** Runs one command and returns its exit code, if not 0: 1 if it failed, 2 if it was mistyped. */
export async function runCommandLine(argv: string[], builtIns: BuiltIns): Promise<number | void> {
  const commands = { ...builtIns.commands, ...HOST_COMMANDS };
  const { name: first = "", args: rest } = splitName(argv);
  try {
    if (first === "--version" || first === "-V") return print(`orchestra ${VERSION}`);
    const topic = first === "help" ? splitName(rest).name : undefined;
    if (topic) return await runCommandLine([topic, "--help"], builtIns);
    if (["help", "--help", "-h"].includes(first)) return print(overview(commands));
    // With flags alone, it is the command that has no name.
    const [name, args] = first.startsWith("-") ? ["", argv] : [first, rest];
    if (!Object.hasOwn(commands, name)) {
      const known = Object.keys(commands).filter((each) => commands[each]!.help);
      throw new UsageError(`There is no command "${name}".${didYouMean(name, known)} See "orchestra --help".`);
    }
    if (!commands[name]!.mostlyLocal) warmUpTls();
    const { default: command } = await commands[name]!.load();
    const invocation = parseInvocation(name, command, args, { builtIns, commands });
    if (invocation.has("help") && !(command.takesExtra && invocation.positionals.length > 0)) {
      return print(helpOf(name, command, commands[name]!));
    }
    const [least, most] = command.arity ?? [0, 0];
    const unexpected = invocation.positionals[most];
    if (unexpected !== undefined) {
      const advice = name ? usageOf(name, command) : "A command comes before its flags.";
      throw new UsageError(`Did not expect "${unexpected}". ${advice}`);
    }
    if (invocation.positionals.length < least) throw new UsageError(usageOf(name, command));
    return await command.run(invocation);
  } catch (error) {
    console.error("%s", `orchestra: ${plain(messageOf(error))}`);
    return error instanceof UsageError ? 2 : 1;
  }
}
