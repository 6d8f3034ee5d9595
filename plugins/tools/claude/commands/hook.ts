import { join } from "node:path";
import { AGENT_SHELL, type Command } from "@orchestra/sdk/cli";
import {
  type Attachment,
  findWorkspace,
  leaveOrigin,
  loadAttach,
  LocalClient,
  type Place,
  readAddress,
  removeOldOrigins,
  statIfAny,
} from "@orchestra/sdk/local";
import { type HookInput, ownNameOf } from "../identity.ts";

const PATIENCE_MS = 8000;

/** What Claude Code's hooks run. It prints only a session's briefing, and always succeeds. */
export default {
  async run(invocation) {
    setTimeout(() => Deno.exit(0), PATIENCE_MS);
    await new Response(Deno.stdin.readable).json().then((input) => handle(input, invocation.place)).catch(() => {});
  },
} satisfies Command;

async function handle(input: HookInput, place: Place): Promise<void> {
  // "orchestra work" names its agents, briefs them and records their usage itself.
  const isManaged = Boolean(Deno.env.get("ORCHESTRA_WORK"));
  if (input.hook_event_name === "PreToolUse") return isManaged ? undefined : noteOrigin(input, place);
  const briefs = input.hook_event_name === "SessionStart" && !isManaged;
  const attachment = await reachHost(place, briefs);
  if (!attachment) return;
  const [{ claude }, { toHookEvent }] = await Promise.all([import("../contract.ts"), import("../hook_input.ts")]);
  const event = await toHookEvent(input, Deno.env.get("ORCHESTRA_AGENT") || undefined, !isManaged);
  const { event: { agent }, departed = [] } = await attachment.host.call(claude.receive_hook_event, event);
  if (!briefs) return;
  const { sessionBriefing } = await import("../session_briefing.ts");
  const briefing = await sessionBriefing(attachment.host, agent, departed);
  if (briefing) console.log(briefing);
  removeOldOrigins(place.root);
}

function noteOrigin(input: HookInput, { root, worktree }: Place): void {
  const { tool_use_id: callId, session_id: session, agent_id, cwd } = input;
  const subagent = ownNameOf(input);
  if (!callId || (agent_id && !subagent)) return;
  if (!subagent) return leaveOrigin(root, callId, { session });
  // A subagent may have a worktree of its own.
  const own = cwd === undefined ? undefined : findWorkspace(undefined, cwd);
  leaveOrigin(root, callId, { subagent, worktree: own?.root === root ? own.worktree : worktree });
}

/** Only a briefing starts a host, which the session's MCP server is about to do anyway. */
async function reachHost(place: Place, mayStart: boolean): Promise<Attachment | undefined> {
  const instance = { name: "claude-hook", worktree: place.worktree, transient: true };
  if (mayStart && statIfAny(join(place.root, ".projects"))) {
    return await new LocalClient(place.root).attach(AGENT_SHELL, instance);
  }
  const address = readAddress(place.root);
  return address && await (await loadAttach()).attach(address, AGENT_SHELL, instance);
}
