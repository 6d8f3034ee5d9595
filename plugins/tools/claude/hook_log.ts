import { type ArgsOf, type CallContext, type Host, messageOf, type ResultOf } from "@orchestra/sdk";
import { timestamp } from "@orchestra/sdk/documents";
import type { Document } from "@orchestra/sdk/storage";
import { updateFrom } from "../_delivery/documents.ts";
import { usage } from "../usage/contract.ts";
import { type Activity, type claude, claudeEvents } from "./contract.ts";
import { countMessages } from "./count_messages.ts";
import { defaultNameOf, isDefaultName, isNamed } from "./identity.ts";

const LOG = "state/tools.claude/hooks.json";
const MAX_EVENTS = 200;
const MAX_SESSIONS = 100;

interface Session {
  /** Its ID, and for a subagent that is an agent of its own, a slash and that one's name. */
  session: string;
  worktree?: string;
  agent?: string;
  project?: string;
}

/** Newest first. */
interface Log {
  events: Activity[];
  sessions: Session[];
}

export async function readActivity(host: Host): Promise<Activity[]> {
  return parseLog((await host.storage.read(LOG))?.text).events;
}

/** Events take turns. `memory.log` is the log as this process last wrote it. */
export async function receive(
  input: ArgsOf<typeof claude.receive_hook_event>,
  context: CallContext,
  memory: { log?: Document },
): Promise<ResultOf<typeof claude.receive_hook_event>> {
  const { hook_event_name: event, session_id, tool_name: tool, subagent, transcripts = [], usage: totals = [] } = input;
  const { host, caller: { worktree } } = context;
  memory.log ??= await host.storage.read(LOG);
  const keyOf = (subagent?: string): string => subagent ? `${session_id}/${subagent}` : session_id;
  const recall = (key: string): Session | undefined =>
    parseLog(memory.log?.text).sessions.find(({ session }) => session === key);
  const isStart = event === "SessionStart";
  /** At its start, a session's own MCP server may not have connected, and another agent would be taken for it. */
  const nameOf = async (subagent?: string): Promise<string> =>
    recall(keyOf(subagent))?.agent ??
      await connectedName(context, subagent ?? defaultNameOf(session_id), !subagent && !isStart);

  const session = keyOf(subagent);
  const known = recall(session);
  const own = { session, worktree, agent: input.agent ?? known?.agent, project: input.project ?? known?.project };
  const activity = { time: timestamp(), event, session: session_id, agent: own.agent ?? await nameOf(subagent), tool };
  memory.log = await updateFrom(host, LOG, memory.log, (text) => {
    const { events, sessions } = parseLog(text);
    return JSON.stringify({
      events: [activity, ...events].slice(0, MAX_EVENTS),
      sessions: [own, ...sessions.filter((each) => each.session !== session)].slice(0, MAX_SESSIONS),
    });
  });
  host.publish(claudeEvents["agent.activity"], activity);

  const warnings: string[] = [];
  for (const { subagent, messages } of transcripts) {
    const owner = { agent: await nameOf(subagent), session: keyOf(subagent), project: own.project };
    warnings.push(...await countMessages(host, owner, messages));
  }
  for (const model of totals) {
    const record = { ...model, agent: activity.agent, project: own.project, session, cumulative: true };
    await host.call(usage.record_usage, record).catch((error) => warnings.push(messageOf(error)));
  }
  return {
    event: activity,
    departed: isStart ? await departedFrom(context, parseLog(memory.log.text).sessions) : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/**
 * The host's name for the agent that would be `expected`. A hook cannot see a name that `--agent` gave, so with `guess`,
 * a checkout's only agent is taken for it.
 */
async function connectedName(context: CallContext, expected: string, guess: boolean): Promise<string> {
  const agents = await connectedAgents(context);
  const exact = agents.find(({ name }) => isNamed(name, expected));
  const [only, other] = agents.filter(({ worktree }) => worktree === context.caller.worktree);
  return exact?.name ?? (guess && only && !other && !isDefaultName(only.name) ? only.name : expected);
}

/** The agents of this checkout's earlier sessions that are no longer connected. */
async function departedFrom(context: CallContext, sessions: Session[]): Promise<string[]> {
  const agents = await connectedAgents(context);
  return sessions.filter(({ worktree }) => worktree === context.caller.worktree)
    .map(({ session, agent }) => agent ?? session.split("/")[1] ?? defaultNameOf(session))
    .filter((earlier) => !agents.some(({ name }) => isNamed(name, earlier)));
}

async function connectedAgents({ host }: CallContext): Promise<{ name: string; worktree: string }[]> {
  const { clients } = await host.request("status", {});
  return clients.filter(({ person, transient }) => !person && !transient);
}

function parseLog(text: string | undefined): Log {
  return text === undefined ? { events: [], sessions: [] } : JSON.parse(text);
}
