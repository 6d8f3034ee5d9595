import { join } from "node:path";
import { messageOf } from "@orchestra/sdk";
import { readJsonIfAny, writePrivateJson } from "@orchestra/sdk/local";
import type { RunStatus, WorkOptions } from "./contract.ts";

/** What a run knows of one feature that the board does not. */
export interface Progress {
  /** The agent that builds it, and that agent's session. */
  agent?: string;
  session?: string;
  turns: number;
  attempts: number;
  seconds: number;
  cost_usd: number;
}

export function newProgress(): Progress {
  return { turns: 0, attempts: 0, seconds: 0, cost_usd: 0 };
}

export interface RunRecord {
  project: string;
  options: WorkOptions;
  /** The host's process. A run carries on by itself only under the host that it was started on. */
  hostPid: number;
  paused: boolean;
  seconds: number;
  cost_usd: number;
  /** A model whose tokens are not in the cost. */
  unpriced?: string;
  features: Record<string, Progress>;
  /** How it stood when it ended. */
  final?: RunStatus;
}

/** The latest run. It is kept in the Orchestra home, since nothing that came with a repository may start an agent. */
export class RunFile {
  readonly #path: string;

  constructor(folder: string) {
    this.#path = join(folder, "run.json");
  }

  read(): RunRecord | undefined {
    return readJsonIfAny(this.#path);
  }

  /** The board and the worktrees hold the work itself, so a run goes on even if this fails. */
  save(record: RunRecord): void {
    try {
      writePrivateJson(this.#path, record);
    } catch (error) {
      console.error("%s", `Cannot store the run: ${messageOf(error)}`);
    }
  }
}
