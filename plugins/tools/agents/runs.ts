import { messageOf, OrchestraError } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { Checkout } from "../_delivery/checkout.ts";
import { UNTRUSTED_CHECKS } from "../_delivery/checks_file.ts";
import { idOf } from "../_delivery/projects.ts";
import { features } from "../features/contract.ts";
import { quality } from "../quality/contract.ts";
import type { Environment } from "./agent.ts";
import type { RunStatus, WorkOptions } from "./contract.ts";
import type { Site } from "./job.ts";
import { Run } from "./run.ts";
import { newProgress, type RunFile, type RunRecord } from "./run_record.ts";
import { idleStatusOf } from "./status.ts";
import { Team } from "./team.ts";

/** A workspace has one run at a time. This is the plugin's state. */
export class Runs {
  #latest: Run | undefined;
  readonly #turn = new Mutex();

  constructor(readonly site: Site, private readonly file: RunFile) {}

  get current(): Run | undefined {
    return this.#latest?.state === "ended" ? undefined : this.#latest;
  }

  demandCurrent(): Run {
    if (this.current) return this.current;
    throw new OrchestraError("failed_precondition", `No run is under way. "orchestra work" starts one`);
  }

  status(): Promise<RunStatus | null> {
    return this.#turn.run(() => {
      if (this.#latest) return this.#latest.status;
      const record = this.file.read();
      return record ? record.final ?? idleStatusOf(record, "interrupted") : null;
    });
  }

  /** Carries on after this plugin alone was killed. The environment of the person's shell is lost by then. */
  recover(): void {
    const record = this.file.read();
    if (!record || record.final || record.hostPid !== Deno.ppid) return;
    this.#turn.run(() => this.#begin(record, Deno.env.toObject())).catch((error) =>
      console.error("%s", messageOf(error))
    );
  }

  /** With no options, an interrupted run keeps its own. */
  start(name: string | undefined, given: WorkOptions, environment: Environment): Promise<Run> {
    return this.#turn.run(async () => {
      if (this.current) {
        const advice = `See it with "orchestra work status", or end it with "orchestra work stop"`;
        throw new OrchestraError(
          "conflict",
          `A run is under way already, on ${this.current.record.project}. ${advice}`,
        );
      }
      const last = this.file.read();
      const unfinished = last?.final ? undefined : last;
      const project = await this.#demandReady(name ?? unfinished?.project, given);
      const earlier = last?.project === project ? last : undefined;
      const carried = earlier && unfinished;
      const ids = given.ids && await Promise.all(given.ids.map((id) => idOf(this.site.host, id, project)));
      const isBare = Object.values(given).every((value) => value === undefined);
      const options = carried && isBare ? carried.options : { ...given, ids };
      const totals = carried ?? { seconds: 0, cost_usd: 0, features: sessionsOf(earlier) };
      const fresh = { project, options, hostPid: Deno.ppid, paused: false, unpriced: undefined };
      return await this.#begin({ ...totals, ...fresh }, environment);
    });
  }

  async #begin(record: RunRecord, environment: Environment): Promise<Run> {
    const run = new Run(this.site, record, new Team(this.site.settings, environment, record.options), this.file);
    await run.start();
    return this.#latest = run;
  }

  /** Refuses what would fail for every feature, before any money is spent. Returns the project's slug. */
  async #demandReady(name: string | undefined, { review_with, milestone }: WorkOptions): Promise<string> {
    const { host, root } = this.site;
    const { project: { slug }, settings } = await host.call(features.get_project_status, { project: name });
    // A milestone that does not exist is refused here, and not taken for one that is finished.
    if (milestone) await host.call(features.list_features, { project: slug, milestone, limit: 1 });
    const problem = [
      !await new Checkout(root).commitOf("HEAD") &&
      "each feature needs a worktree, so this must be a git repository with a commit",
      !(await host.call(quality.get_quality_config, { project: slug })).trusted && UNTRUSTED_CHECKS,
      review_with && settings.review === "person" && `only a person reviews in ${slug}, so ${review_with} cannot`,
    ].find(Boolean);
    if (problem) throw new OrchestraError("failed_precondition", `Cannot start work: ${problem}`);
    return slug;
  }
}

/** What a new run keeps of the last: the sessions of the features that were left unfinished. */
function sessionsOf(last: RunRecord | undefined): RunRecord["features"] {
  const left = [...last?.final?.waiting ?? [], ...last?.final?.failed ?? []].filter(({ agent }) => agent);
  return Object.fromEntries(left.map(({ id, agent }) => [
    id,
    { ...newProgress(), agent, session: last!.features[id]?.session },
  ]));
}
