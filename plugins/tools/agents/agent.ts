/** Finds the coding agents that the user has. Orchestra bundles none. */
import { OrchestraError } from "@orchestra/sdk";
import { didYouMean } from "@orchestra/sdk/base";
import { findProgram } from "@orchestra/sdk/cli";
import type { AgentEntry, Settings } from "./settings.ts";

export type Environment = Record<string, string>;

export interface Agent extends AgentEntry {
  name: string;
  command: string;
  env: Environment;
  /** What to run when it is not signed in. */
  signIn?: string;
  /** The `_meta` of a new session, which has what only this agent understands. */
  sessionMeta?: Record<string, unknown>;
}

/** Each is put in the mode in which it asks before it acts, so that Orchestra's rules decide. */
const BUILT_IN: Record<string, Partial<Agent> & { command: string; install: string; signIn: string }> = {
  claude: {
    command: "claude-agent-acp",
    mode: "default",
    install: "@agentclientprotocol/claude-agent-acp",
    signIn: "claude auth login",
  },
  codex: {
    command: "codex-acp",
    mode: "workspace-write",
    // Without this, its first turn starts before it has Orchestra's tools.
    sessionMeta: { mcpStartupAwaitTimeoutMs: 60_000 },
    install: "@agentclientprotocol/codex-acp",
    signIn: "codex login",
  },
  gemini: { command: "gemini", args: ["--acp"], mode: "default", install: "@google/gemini-cli", signIn: "gemini" },
  opencode: {
    command: "opencode",
    args: ["acp"],
    env: {
      OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask", webfetch: "ask", external_directory: "ask" }),
    },
    install: "opencode-ai",
    signIn: "opencode auth login",
  },
};

/** The names of the agents that are installed. The user's own come first. */
export function installedAgents({ agents }: Settings, environment: Environment): string[] {
  return namesOf(agents).filter((name) => installedAgent(name, agents[name], environment));
}

function namesOf(own: Settings["agents"]): string[] {
  return [...new Set([...Object.keys(own), ...Object.keys(BUILT_IN)])];
}

/** The agent of that name or, with none, the first that is installed. */
export function findAgent({ agents }: Settings, environment: Environment, name?: string): Agent {
  const known = namesOf(agents);
  if (name !== undefined && !known.includes(name)) {
    const hint = `${didYouMean(name, known)} Known: ${known.join(", ")}`;
    throw new OrchestraError("invalid_argument", `There is no agent "${name}".${hint}`);
  }
  const candidates = name === undefined ? known : [name];
  const agent = candidates.values().map((each) => installedAgent(each, agents[each], environment)).find(Boolean);
  if (agent) return agent;
  const advice = candidates.map((each) => `${each}: ${installAdvice(each, agents[each])}`);
  const problem = name === undefined ? "No coding agent is installed" : "That agent is not installed";
  throw new OrchestraError("failed_precondition", `${problem}. For ${advice.join("; for ")}`);
}

/** The user's `own` entry goes over the built-in one of the same name. */
function installedAgent(name: string, own: AgentEntry | undefined, environment: Environment): Agent | undefined {
  const entry = { ...BUILT_IN[name], ...own };
  const env = { ...environment, ...BUILT_IN[name]?.env, ...own?.env };
  const command = findProgram(entry.command ?? name, env.PATH ?? env.Path);
  return command ? { ...entry, name, command, env } : undefined;
}

function installAdvice(name: string, own: AgentEntry | undefined): string {
  const install = own?.command ? undefined : BUILT_IN[name]?.install;
  return install ? `run "npm install -g ${install}"` : `${own?.command ?? name} was not found`;
}
