/** What an agent may do unasked. */
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { isLink } from "@orchestra/sdk/local";
import { commandOf, isEdit, isOrchestrasTool, pathsOf } from "./tool_call.ts";

export interface Rules {
  folder: string;
  mayEdit: boolean;
  /** The trusted checks and set-up, which match only as they are written. */
  trusted: string[];
  /** Patterns, in which `*` matches plain arguments. */
  allow: string[];
}

/** No quote, operator, redirection, substitution, glob or newline. */
const PLAIN_ARGUMENTS = String.raw`[\w@%+=:,./ -]*`;
/** An edit here would change what git runs, or what an agent may do unasked. */
const GUARDED = /(^|[\\/])(\.git|\.claude|\.codex|\.gemini|\.opencode|\.mcp\.json|opencode\.jsonc?)([\\/]|$)/i;

export function isAllowed(call: ToolCallUpdate, rules: Rules): boolean {
  const paths = pathsOf(call).map((path) => pathWithin(rules.folder, path));
  const staysInside = paths.every((path) => path !== undefined);
  const command = commandOf(call);
  if (command !== undefined) return staysInside && isAllowedCommand(command, rules);
  if (isEdit(call)) {
    return rules.mayEdit && paths.length > 0 && staysInside && !paths.some((path) => GUARDED.test(path));
  }
  if (call.kind === "read" || call.kind === "search") return paths.length > 0 && staysInside;
  return call.kind === "think" || isOrchestrasTool(call);
}

function isAllowedCommand(command: string, { trusted, allow }: Rules): boolean {
  const asRegExp = (pattern: string): RegExp =>
    new RegExp(`^${pattern.split("*").map(RegExp.escape).join(PLAIN_ARGUMENTS)}$`);
  return trusted.includes(command) || allow.some((pattern) => asRegExp(pattern).test(command));
}

/** Where a path really leads, from the folder. It is undefined if that is outside, or cannot be told. */
function pathWithin(folder: string, path: string): string | undefined {
  // Programs disagree about a "~", and about a ".." that follows a link.
  if (path.startsWith("~") || path.split(/[\\/]/).includes("..")) return undefined;
  const real = realPathOf(isAbsolute(path) ? path : join(folder, path));
  const within = real && relative(Deno.realPathSync(folder), real);
  return within === undefined || within.split(sep)[0] === ".." || isAbsolute(within) ? undefined : within;
}

/** Also for a file that is yet to be made. A link that leads nowhere has none. */
function realPathOf(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound) || isLink(path) || dirname(path) === path) return undefined;
    const parent = realPathOf(dirname(path));
    return parent && join(parent, basename(path));
  }
}
