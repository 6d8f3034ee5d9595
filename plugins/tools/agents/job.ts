/** What building, reviewing and planning are each given. */
import type { Host } from "@orchestra/sdk";
import type { Role } from "@orchestra/sdk/cli";
import type { Agent } from "./agent.ts";
import type { Progress } from "./run_record.ts";
import type { Settings } from "./settings.ts";

/** What every job of one workspace has. */
export interface Site {
  host: Host;
  settings: Settings;
  root: string;
  stateDir: string;
}

/** One agent's job, as whoever runs it sees it. */
export interface Job extends Site {
  project: string;
  /** A feature's ID, or a plan's label. */
  id: string;
  agent: Agent;
  signal: AbortSignal;
  say(doing: string): void;
  /** `unpriced` names a model whose tokens are not in the sum, since nothing gives their price. */
  spend(usd: number, unpriced?: string): void;
  /** Asks a person whether the agent may do something. */
  ask(action: string, signal: AbortSignal): Promise<boolean>;
}

/** A job that a run gave, for one feature. */
export interface FeatureJob extends Job {
  progress: Progress;
  /** Whether another turn may start. A spent budget is thrown. */
  mayPrompt(): Promise<boolean>;
  /** Stores the progress, so that it outlasts a kill. */
  save(): void;
}

/** The name under which an agent calls Orchestra's tools. */
export function nameOf({ agent, id }: Job, role: Role): string {
  return `${agent.name}.${role}.${id.toLowerCase()}`;
}

/** Whether a name is one that a run gave, here or on another machine. */
export function isBuilder(name = ""): boolean {
  return /^[\w-]+\.build\./.test(name);
}
