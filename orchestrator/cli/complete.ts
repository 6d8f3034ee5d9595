/** What the scripts of `orchestra completion` call, with the line up to the cursor. */
import type { Candidate, Completer, Flag } from "../../sdk/cli/command.ts";
import { plainLine, print } from "../../sdk/cli/terminal.ts";
import { flagsOf } from "./help.ts";
import type { HostCommand, HostInvocation } from "./host_command.ts";
import { isFlag, parseInvocation, splitName } from "./invocation.ts";

/** The exit code that has the shell complete file names by itself. */
const COMPLETE_FILES = 3;

export default {
  usage: "SHELL LINE [WORD]",
  arity: [2, 3],
  async run(invocation) {
    const [shell, line = "", replaced = ""] = invocation.positionals;
    const { words: [, ...words], quoted } = splitLine(line);
    const current = words.pop() ?? "";
    const candidates = await candidatesFor(words, current, invocation);
    if (candidates === "files") return COMPLETE_FILES;
    // Bash replaces only what follows the last colon, equals sign or open quote, and inserts it as it is given.
    const kept = splitLine(line.slice(0, line.length - replaced.length)).words.at(-1)!.length;
    const lines = candidates
      .filter(({ value }) => value.toLowerCase().startsWith(current.toLowerCase()) && value === plainLine(value))
      .map(({ value, help = "" }) => {
        if (shell === "bash") return escapeForBash(value.slice(kept), quoted);
        const [name, mark] = shell === "zsh" ? [value.replace(/[\\:]/g, "\\$&"), ":"] : [value, "\t"];
        return help ? name + mark + plainLine(help) : name;
      });
    return print(lines.join("\n"));
  },
} satisfies HostCommand;

async function candidatesFor(words: string[], current: string, given: HostInvocation): Promise<Candidate[] | "files"> {
  const { commands } = given;
  const { name, args } = splitName(words);
  if (name === undefined && words.at(-1) === "--workspace") return "files";
  if (name === undefined || name === "help") {
    return Object.entries(commands).flatMap(([value, { help }]) => help ? { value, help: help.summary } : []);
  }
  if (!Object.hasOwn(commands, name)) return [];
  const { default: command } = await commands[name]!.load();
  const flags = Object.entries(flagsOf(command));
  const takingValue = (word: string | undefined): Flag | undefined =>
    flags.find(([key, { short, value }]) => value && (word === `--${key}` || word === `-${short}`))?.[1];

  async function ask(completer: Completer | undefined, before: string[], lead = ""): Promise<Candidate[] | "files"> {
    if (completer === "files") return completer;
    const found = typeof completer === "function"
      ? await completer(parseInvocation(name!, command, before, given), current.slice(lead.length))
      : completer?.map((value) => ({ value })) ?? [];
    return found === "files" ? found : found.map((each) => ({ ...each, value: lead + each.value }));
  }
  const completerOf = ({ complete, value }: Flag): Completer | undefined =>
    complete ?? (value === "FILE" || value === "DIR" ? "files" : undefined);

  const pending = takingValue(args.at(-1));
  if (pending) return await ask(completerOf(pending), args.slice(0, -1));
  const [typed] = current.split("=");
  const attached = isFlag(current) && current.includes("=") && takingValue(typed);
  if (attached) return await ask(completerOf(attached), args, `${typed}=`);
  if (current.startsWith("-")) return flags.map(([key, { help }]) => ({ value: `--${key}`, help }));
  return await ask(command.complete, args);
}

/** The words of a line as a shell reads them. The last is the one at the cursor, and may be empty or in open quotes. */
function splitLine(line: string): { words: string[]; quoted?: string } {
  const words = [""];
  let quoted: string | undefined;
  let begun = false;
  for (let index = 0; index < line.length; index++) {
    const char = line[index]!;
    const separates = !quoted && /\s/.test(char);
    if (separates && begun) words.push("");
    begun = !separates;
    if (separates) continue;
    if (char === quoted || (!quoted && /["']/.test(char))) quoted = quoted ? undefined : char;
    else words[words.length - 1] += char === "\\" && quoted !== "'" ? line[++index] ?? "" : char;
  }
  return { words, quoted };
}

function escapeForBash(text: string, quoted: string | undefined): string {
  if (quoted === "'") return text.replaceAll("'", "'\\''");
  if (quoted) return text.replace(/["$`\\]/g, "\\$&").replaceAll("!", `"\\!"`);
  return text.replace(/[^\p{L}\p{N}_.,/:=@%+-]/gu, "\\$&");
}
