import { type Agent, type Environment, findAgent } from "./agent.ts";
import type { WorkOptions } from "./contract.ts";
import type { Settings } from "./settings.ts";

/** The agents of one run, and which of them takes the next job. */
export class Team {
  readonly #builders: Agent[];
  readonly #reviewer: Agent | undefined;
  /** By name, why an agent has left the run. */
  readonly dismissed = new Map<string, string>();
  /** By name, until when an agent is rate-limited. */
  readonly #resting = new Map<string, number>();
  #turn = 0;

  /** Throws if an agent is not installed. */
  constructor(settings: Settings, environment: Environment, options: WorkOptions) {
    const names = options.with?.length ? options.with : [undefined];
    this.#builders = names.map((name) => findAgent(settings, environment, name));
    this.#reviewer = options.review_with ? findAgent(settings, environment, options.review_with) : undefined;
  }

  /** Why nobody is left for a kind of job, if that is so. */
  whyNoAgentFor(job: "build" | "review"): string | undefined {
    const reasons = this.#poolFor(job).map(({ name }) => this.dismissed.get(name));
    return reasons.every(Boolean) ? [...new Set(reasons)].join(". ") : undefined;
  }

  /** A feature stays with its builder, and is reviewed by another agent if there is one. The rest go round. */
  pick(job: "build" | "review", builder: string | undefined): Agent | undefined {
    const free = this.#poolFor(job)
      .filter(({ name }) => !this.dismissed.has(name) && (this.#resting.get(name) ?? 0) <= Date.now());
    const preferred = builder && free.find(({ name }) => (name === builder) === (job === "build"));
    return preferred || free[this.#turn++ % free.length];
  }

  rest({ name }: Agent, until: number): void {
    this.#resting.set(name, until);
  }

  dismiss({ name, signIn }: Agent, reason: string): string {
    return this.dismissed.getOrInsert(name, signIn ? `${reason}. Run "${signIn}"` : reason);
  }

  #poolFor(job: "build" | "review"): Agent[] {
    return job === "review" && this.#reviewer ? [this.#reviewer] : this.#builders;
  }
}
