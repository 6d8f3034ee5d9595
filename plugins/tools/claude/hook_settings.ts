/** Orchestra's entries in Claude Code's settings. */
import { messageOf, OrchestraError } from "@orchestra/sdk";
import { absoluteLaunch, shellLineOf } from "@orchestra/sdk/cli";
import { readSection, withValue } from "../_clients/json_settings.ts";

/** The file that is not shared through git, since the command holds a path on this machine. */
export const SETTINGS = "settings.local.json";
/**
 * Claude Code waits for a hook unless it is `async`. It must wait for a briefing, for the note of who makes a call, and
 * for usage, since it kills a background hook when it exits.
 */
const HOOKS: Record<string, { async?: true; matcher?: string }> = {
  SessionStart: {},
  UserPromptSubmit: { async: true },
  PreToolUse: { matcher: "mcp__orchestra__.*" },
  PostToolUse: { async: true },
  Notification: { async: true },
  SubagentStop: {},
  Stop: {},
  SessionEnd: {},
};
export const HOOK_EVENTS = Object.keys(HOOKS);

/** It marks an entry as ours. Whatever goes wrong, even Orchestra's removal, the hook succeeds. */
const MARK = " || true # Orchestra";

export function hookCommand(): string {
  return `${shellLineOf(absoluteLaunch([]))} hook 2>/dev/null${MARK}`;
}

/** The settings with a hook for each event, and everything else as it was. */
export function withHooks(original: string, command: string): string {
  try {
    return addHooks(original, command);
  } catch (error) {
    throw new OrchestraError("failed_precondition", `Cannot add hooks to .claude/${SETTINGS}: ${messageOf(error)}`);
  }
}

function addHooks(original: string, command: string): string {
  const hooks = readSection(original, "hooks");
  let text = original;
  const set = (path: (string | number)[], value: unknown): void => {
    text = withValue(text, ["hooks", ...path], value);
  };
  for (const [event, { async, matcher }] of Object.entries(HOOKS)) {
    const groups = hooks[event] ?? [];
    if (!Array.isArray(groups)) throw new Error(`"hooks.${event}" must be a list`);
    const ours = groups.flatMap((group, outer) =>
      [group?.hooks].flat().flatMap((each, inner) => String(each?.command).endsWith(MARK) ? { outer, inner } : [])
    );
    for (const { outer, inner } of ours) {
      set([event, outer, "hooks", inner, "command"], command);
      if (!async) set([event, outer, "hooks", inner, "async"], undefined);
    }
    if (ours.length === 0) set([event, -1], { matcher, hooks: [{ type: "command", command, async, timeout: 10 }] });
  }
  return text;
}
