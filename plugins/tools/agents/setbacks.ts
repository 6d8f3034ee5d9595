import { abridge, messageOf } from "@orchestra/sdk";
import { features } from "../features/contract.ts";
import type { Agent } from "./agent.ts";
import type { Site } from "./job.ts";
import { JobFailure } from "./job_failure.ts";
import type { Progress } from "./run_record.ts";
import type { Team } from "./team.ts";
import { PARKED } from "./terms.ts";

/** A rate limit lasts longer than a crash does. */
const RATE_LIMIT_FACTOR = 12;
/** A budget can be raised, and another machine can die, with no change on the board. */
const ASK_AGAIN_MS = 5000;

export interface Setback {
  /** A run does not end while a feature is only `delayed`. */
  kind: "delayed" | "refused" | "stopped" | "failed";
  reason: string;
  until: number;
}

/** The features that a run is not trying at present, and why. */
export class Setbacks extends Map<string, Setback> {
  constructor(private readonly site: Site, private readonly project: string, private readonly team: Team) {
    super();
  }

  /** Forgets those whose time is up. A refusal's is up only with `askAgain`, so that a run can come to an end. */
  expire({ askAgain }: { askAgain: boolean }): void {
    for (const [id, { kind, until }] of this) {
      if (until <= Date.now() && (askAgain || kind !== "refused")) this.delete(id);
    }
  }

  /** A step on the board may have freed a WIP limit or a file. A refused landing is the queue's to try again. */
  liftRefusals(isLanding: (id: string) => boolean): void {
    for (const [id, { kind }] of this) if (kind === "refused" && !isLanding(id)) this.delete(id);
  }

  /** Decides what comes of a job that went wrong. Returns what a person should be told, if anything. */
  async note(id: string, error: unknown, progress: Progress, agent?: Agent): Promise<string | undefined> {
    const { max_attempts, retry_seconds } = this.site.settings;
    const { kind, message: reason } = error instanceof JobFailure ? error : new JobFailure("crash", messageOf(error));
    if (kind === "sign-in") return this.team.dismissed.has(agent!.name) ? undefined : this.team.dismiss(agent!, reason);
    if (kind === "refused" || kind === "taken") {
      return void this.set(id, { kind: kind === "taken" ? "delayed" : kind, reason, until: Date.now() + ASK_AGAIN_MS });
    }
    if (kind === "fatal" || ++progress.attempts >= max_attempts) {
      await this.#park(id, kind === "fatal" ? reason : `${reason} (${max_attempts} attempts)`, progress);
      return undefined;
    }
    const seconds = retry_seconds * 3 ** (progress.attempts - 1) * (kind === "rate-limit" ? RATE_LIMIT_FACTOR : 1);
    const until = Date.now() + seconds * 1000;
    if (kind === "rate-limit") this.team.rest(agent!, until);
    else this.set(id, { kind: "delayed", reason, until });
    return undefined;
  }

  async #park(id: string, reason: string, progress: Progress): Promise<void> {
    const { site: { host }, project } = this;
    Object.assign(progress, { turns: 0, attempts: 0 });
    const question = `${PARKED}${abridge(reason.trim(), 3000)}. Any work is kept. Answer to have it tried again`;
    try {
      await host.call(features.ask_question, { project, id, question });
    } catch {
      // A feature in review takes no question, and neither does a full disk.
      this.set(id, { kind: "failed", reason, until: Infinity });
    }
  }
}
