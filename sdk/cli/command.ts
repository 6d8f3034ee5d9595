import { ifAny } from "../local/files.ts";
import type { Place } from "../local/workspace.ts";
import type { ToolInfo } from "../plugin/manifest.ts";

export interface Flag {
  /** The name of its value, as in `--tools SET`. A flag without one is a switch. */
  value?: string;
  short?: string;
  help: string;
  /** What the shell offers for its value. A `FILE` or a `DIR` needs none. */
  complete?: Completer;
}

export interface Candidate {
  value: string;
  help?: string;
}

/** Fixed words, file names, or a function of what stands before the cursor's word and of that word so far. */
export type Completer =
  | readonly string[]
  | "files"
  | ((before: Invocation, word: string) => Candidate[] | "files" | Promise<Candidate[]>);

/** One run of a command: what was typed, and where. */
export interface Invocation {
  positionals: string[];
  /** What follows `--name` for flags that the command does not declare, if it takes such. */
  extra: [name: string, value: string | true][];
  /** The workspace. Looking for it can fail, so it is done only when asked. */
  readonly place: Place;
  /** The folder that the user ran the command in. */
  cwd: string;
  text(flag: string): string | undefined;
  texts(flag: string): string[];
  has(flag: string): boolean;
  /** The workspace's settings. The code that reads them loads only now, so that other commands start quickly. */
  settings(): Promise<Settings>;
  /** The tools that a new host would have, there or by default. Undefined if it must start a plugin to find out. */
  knownTools(place?: Place): Promise<ToolInfo[] | undefined>;
}

/** A workspace's `plugins.yaml` files, read as its host would read them. */
export interface Settings {
  readonly place: Place;
  /** Reads the files again. A mistake in one throws. */
  load(): {
    entries: {
      id: string;
      enabled: boolean;
      builtIn?: string;
      env: Record<string, string>;
      config: Record<string, unknown>;
    }[];
    /** The store that the files choose, which counts unless the workspace was migrated to another. */
    unmarkedStore?: string;
  };
  /** Throws while the workspace's own file holds what its user has not approved. */
  demandTrusted(): void;
  /** Approves a document of a plugin's, by its path in storage, as `orchestra trust` does. */
  trustDocument(path: string, text: string): void;
  /** Whether state from before a `git init` waits for the next host to move it. */
  hasEarlierState(): boolean;
  /** The checks of what a host needs in order to start, by the kind of problem that each finds. */
  hostChecks(): Record<string, () => Iterable<Problem>>;
}

/** Something wrong with a workspace's set-up. Where there is one right answer, `fix` says it and `repair` does it. */
export interface Problem {
  kind: string;
  message: string;
  fix?: string;
  repair?(): void;
}

/**
 * A command of `orchestra`. It is the default export of its file, which `plugins/commands.ts` lists.
 *
 * @example
 * ```ts
 * export default {
 *   usage: "NAME",
 *   arity: [1, 1],
 *   async run({ place, positionals: [name] }) {
 *     print((await asPerson(place, (host) => host.call(greeter.greet, { name: name! }))).greeting);
 *   },
 * } satisfies Command;
 * ```
 */
export interface Command<Given = Invocation> {
  /** What follows the command's name, such as "ID" or "[ID]". */
  usage?: string;
  /** The least and the most positional arguments. None by default. */
  arity?: [number, number];
  flags?: Record<string, Flag>;
  /** What the shell offers for a positional argument. */
  complete?: Completer;
  /** Flags that it does not declare are passed on, not refused. */
  takesExtra?: boolean;
  /** Returns the exit code; nothing means 0. */
  run(invocation: Given): number | void | Promise<number | void>;
}

/** The headings of `--help`, in order. */
export const COMMAND_GROUPS = ["Every day", "Planning", "Agents", "Setting up", "The host"] as const;

/** Commands by name, where "" is plain `orchestra`. Each loads only when it runs. */
export type CommandTable<Given = Invocation> = Record<string, {
  /** Without this, it is left out of `--help`. The example is what follows its name. */
  help?: { group: typeof COMMAND_GROUPS[number]; summary: string; example?: string };
  /** It runs often and mostly needs no host, so it is spared the set-up of TLS until it reaches for one. */
  mostlyLocal?: boolean;
  load(): Promise<{ default: Command<Given> }>;
}>;

/** A mistake in how a command was typed. It exits with code 2. */
export class UsageError extends Error {}

export const JSON_FLAG = { json: { help: "Print JSON" } };
export const YES_FLAG = { yes: { short: "y", help: "Do not ask" } };
export const PROJECT_FLAG = {
  project: { value: "NAME", help: "The project, if there are several", complete: projectFolders },
};

function projectFolders({ place }: Invocation): Candidate[] {
  const entries = ifAny(() => [...Deno.readDirSync(`${place.root}/.projects`)]) ?? [];
  return entries.filter(({ isDirectory, name }) => isDirectory && name[0] !== ".").map(({ name }) => ({ value: name }));
}
