/** What an agent's tool call acts on. Each agent reports that in a form of its own. */
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";

const PATH_FIELDS = ["path", "file_path", "filePath", "filepath", "notebook_path", "cwd", "workdir", "dir_path"];

/** Each update of a call has only what is new, and null for what has not changed. */
export function withUpdate(call: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate {
  const given = Object.entries(update).filter(([, value]) => value !== null);
  return { ...call, ...Object.fromEntries(given), toolCallId: update.toolCallId };
}

export function isEdit({ kind }: ToolCallUpdate): boolean {
  return kind === "edit" || kind === "delete" || kind === "move";
}

/** The whole of what a call would do, for the person who decides. */
export function describe(call: ToolCallUpdate): string {
  const [command, paths] = [commandOf(call), [...new Set(pathsOf(call))].join(", ")];
  if (command !== undefined) return `run ${command}${paths && ` (in ${paths})`}`;
  if (paths) return `${call.kind ?? "use"} ${paths}`;
  return `${call.title ?? "use a tool"}${call.rawInput ? ` ${JSON.stringify(call.rawInput)}` : ""}`;
}

/** The command or the file that a call's details name, or nothing while they have not come. */
export function targetOf(call: ToolCallUpdate): string {
  return commandOf({ ...call, title: "" }) ?? pathsOf(call)[0] ?? "";
}

/** Gemini CLI, Codex and Claude Code each name a tool's server in a place of their own. */
export function isOrchestrasTool({ _meta, kind, rawInput, title }: ToolCallUpdate): boolean {
  const server = Object(_meta)["gemini-cli"]?.mcp?.server_name ??
    (kind === "execute" ? Object(rawInput).server : undefined);
  return server === undefined ? /^mcp__orchestra__\w+$/.test(title ?? "") : server === "orchestra";
}

/** A title counts as the command only where nothing else names one. Codex calls its MCP tools `execute` too. */
export function commandOf({ kind, title, rawInput }: ToolCallUpdate): string | undefined {
  const { command, server } = Object(rawInput);
  if (kind !== "execute" || (server !== undefined && command === undefined)) return undefined;
  if (!Array.isArray(command)) return String(command ?? title).trim();
  const isShell = command.length === 3 && /^(\/usr)?(\/bin\/)?(ba|z)?sh$/.test(command[0]) && /^-l?c$/.test(command[1]);
  return isShell
    ? String(command[2])
    : command.map((word) => /^[\w./=-]+$/.test(word) ? word : JSON.stringify(word)).join(" ");
}

export function pathsOf({ locations, content, rawInput }: ToolCallUpdate): string[] {
  return [
    ...locations?.map(({ path }) => path) ?? [],
    ...content?.flatMap((part) => part.type === "diff" ? part.path : []) ?? [],
    ...PATH_FIELDS.map((field) => Object(rawInput)[field]).filter((path) => typeof path === "string"),
  ];
}
