/** Keeps agents fed until nothing more can be done. */
import { type Event, messageOf, OrchestraError } from "@orchestra/sdk";
import type { FeatureSummary } from "../features/contract.ts";
import { usage } from "../usage/contract.ts";
import type { Agent } from "./agent.ts";
import { BoardView, isOpen } from "./board_view.ts";
import { build } from "./build.ts";
import type { RunStatus } from "./contract.ts";
import { EditWatcher } from "./edit_watcher.ts";
import { type FeatureJob, isBuilder, type Site } from "./job.ts";
import { JobFailure } from "./job_failure.ts";
import { land } from "./land.ts";
import { type Need, needsOf } from "./needs.ts";
import { review } from "./read_only_jobs.ts";
import { Reporter } from "./reporter.ts";
import { Requests } from "./requests.ts";
import { newProgress, type Progress, type RunFile, type RunRecord } from "./run_record.ts";
import { Setbacks } from "./setbacks.ts";
import { type ActiveJob, statusOf } from "./status.ts";
import type { Team } from "./team.ts";

const DEFAULT_AGENTS = 2;
const TICK_MS = 500;
/** A gate that has refused this many features will most likely refuse the rest, until the work under way moves on. */
const MAX_REFUSALS = 20;
/** What another machine's run has built is left this long for that run to review. */
const OTHERS_REVIEW_MS = 10 * 60_000;

export class Run {
  readonly board: BoardView;
  readonly jobs = new Map<string, ActiveJob>();
  readonly requests: Requests;
  readonly setbacks: Setbacks;
  readonly reporter: Reporter;
  /** Why no new turn starts, once that is so. */
  ending: string | undefined;
  ended: Promise<void> = Promise.resolve();
  readonly #edits: EditWatcher;
  readonly #leftToOthers = new Set<string>();
  #wake = Promise.withResolvers<boolean>();
  #isStale = false;
  #countedTo = performance.now();
  #stopped = false;
  #interrupted = false;

  constructor(readonly site: Site, readonly record: RunRecord, readonly team: Team, private readonly file: RunFile) {
    const { host, settings } = site;
    this.board = new BoardView(host, record.project);
    this.reporter = new Reporter(host, record.project, () => this.state);
    this.setbacks = new Setbacks(site, record.project, team);
    this.#edits = new EditWatcher(host, record.project);
    this.requests = new Requests(settings.permission_seconds, (added) => {
      if (added) this.reporter.needsPerson(`${added.id}: ${added.agent} asks to ${added.action}`);
      this.reporter.changed();
    });
  }

  get state(): RunStatus["state"] {
    if (this.record.final) return "ended";
    return this.ending ? "finishing" : this.record.paused ? "paused" : "running";
  }

  get status(): RunStatus {
    this.#countTime();
    return this.record.final ?? statusOf(this);
  }

  async start(): Promise<void> {
    const listener = (events: Event[]): void => events.forEach((event) => this.#onEvent(event));
    const unsubscribe = await this.site.host.subscribe({ topics: ["feature.*", "project.*", "question.*"], listener });
    await this.board.load().catch((error) => unsubscribe().then(() => Promise.reject(error)));
    this.#save();
    this.ended = this.#loop().finally(unsubscribe).catch(logError);
  }

  pause(paused: boolean): void {
    this.record.paused = paused;
    this.#save();
  }

  /** Lets the turns under way end, and starts no more. */
  finish(reason: string): void {
    if (this.ending) return;
    this.ending = reason;
    this.#changed();
  }

  stop(reason: string): void {
    this.#stopped = true;
    this.finish(reason);
    for (const { controller } of this.jobs.values()) controller.abort();
  }

  stopFeature(id: string): void {
    this.setbacks.set(id, { kind: "stopped", reason: "It was stopped", until: Infinity });
    this.jobs.get(id)?.controller.abort();
    this.#changed();
  }

  /** Undoes `stopFeature`, and adds the feature to a run of named ones. */
  takeUp(id: string): void {
    const { options } = this.record;
    const widened = options.ids?.length ? { ...options, ids: [...new Set([...options.ids, id])] } : options;
    const isInScope = needsOf(this.board, { ...this.record, options: widened }).some(([each]) => each.id === id);
    const obstacle = this.ending ? "the run is ending" : !isInScope && "it is not among the work that this run takes";
    if (obstacle) throw new OrchestraError("failed_precondition", `Cannot take up ${id}: ${obstacle}`);
    this.record.options = widened;
    this.setbacks.delete(id);
    this.#save();
  }

  /** Stops without ending, so that the next start carries on. */
  interrupt(): Promise<void> {
    this.#interrupted = true;
    this.stop("The host is stopping");
    return this.ended;
  }

  async #loop(): Promise<void> {
    for (let isFresh = true;;) {
      this.#wake = Promise.withResolvers();
      const { until, watch } = this.record.options;
      if (until && Date.now() >= Date.parse(until)) this.finish("Its time is up");
      const hasMore = (this.#dispatch() || this.record.paused || watch) && !this.ending;
      // An event may be late or lost, so the board is read once more before the end.
      if (!hasMore && this.jobs.size === 0 && (isFresh || this.ending)) break;
      isFresh = this.#isStale || (!hasMore && this.jobs.size === 0);
      if (isFresh) {
        this.#isStale = false;
        await this.board.load().catch(logError);
        continue;
      }
      const timer = setTimeout(this.#wake.resolve, TICK_MS, true);
      this.setbacks.expire({ askAgain: await this.#wake.promise });
      clearTimeout(timer);
    }
    if (!this.#interrupted) this.record.final = { ...this.status, ...statusOf(this, { atEnd: true }) };
    this.#save();
    await this.reporter.close(this.record.final);
  }

  /** Starts what can be started. Returns whether anything is left that needs only time. */
  #dispatch(): boolean {
    const { board, jobs, setbacks, team, record } = this;
    const wanted = new Map<FeatureSummary, NonNullable<Need["job"]>>();
    let isDelayed = false;
    for (const [feature, need] of needsOf(board, record)) {
      const { id } = feature;
      if (need.job === "review") this.#leaveToOthers(feature);
      const setback = setbacks.get(id);
      isDelayed ||= need.job !== undefined && setback?.kind === "delayed";
      const isNews = !need.job ? need.wait !== "other" : setback?.kind === "failed" || (need.job === "land" && setback);
      if (isNews && id in record.features) {
        this.reporter.needsPerson(`${id}: ${need.job ? setback!.reason : need.reason}`, feature);
      }
      if (!need.job || setback || jobs.has(id)) continue;
      // Landing needs no agent, so it goes on while the run is paused or finishing.
      if (need.job === "land" && !this.#stopped) this.#begin(feature, "land");
      else if (need.job !== "land" && this.state === "running" && !team.whyNoAgentFor(need.job)) {
        wanted.set(feature, need.job);
      }
    }

    let free = (record.options.agents ?? DEFAULT_AGENTS) - [...jobs.values().filter(({ agent }) => agent)].length;
    const refusals = [...setbacks.values().filter(({ kind }) => kind === "refused")].length;
    const isBlocked = refusals >= MAX_REFUSALS && jobs.size > 0;
    for (const feature of free > 0 ? board.inOrder([...wanted.keys()]) : []) {
      if (free === 0 || (isBlocked && feature.status === "todo")) break;
      const kind = wanted.get(feature) as "build" | "review";
      const agent = team.pick(kind, record.features[feature.id]?.agent);
      if (agent) {
        this.#begin(feature, kind, agent);
        free--;
      }
    }
    return isDelayed || wanted.size > 0;
  }

  #leaveToOthers({ id, assignee, commit }: FeatureSummary): void {
    const isOthers = isBuilder(assignee) && assignee!.includes("@") && !this.record.features[id]?.agent;
    if (!isOthers || this.#leftToOthers.has(`${id} ${commit}`)) return;
    this.#leftToOthers.add(`${id} ${commit}`);
    this.setbacks.set(id, { kind: "delayed", reason: "Another run reviews it", until: Date.now() + OTHERS_REVIEW_MS });
  }

  async #begin(feature: FeatureSummary, kind: ActiveJob["kind"], agent?: Agent): Promise<void> {
    const { id } = feature;
    const { site, record } = this;
    const active: ActiveJob = { kind, agent: agent?.name, doing: "Landing", controller: new AbortController() };
    const { signal } = active.controller;
    const isNew = !(id in record.features);
    const progress = record.features[id] ??= newProgress();
    this.#countTime();
    this.jobs.set(id, active);
    this.reporter.changed();
    try {
      if (!agent) await land(site.host, record.project, feature, signal);
      else if (kind === "review") await review(this.#jobFor(id, agent, progress, active), feature);
      else {
        using _ = this.#edits.watch(id);
        await build(this.#jobFor(id, agent, progress, active));
      }
    } catch (error) {
      const news = signal.aborted ? undefined : await this.setbacks.note(id, error, progress, agent);
      if (news) this.reporter.needsPerson(news);
      // A feature that could not be claimed is no part of the run yet.
      const isUnclaimed = error instanceof JobFailure && (error.kind === "taken" || error.kind === "refused");
      if (isNew && isUnclaimed && !progress.agent) delete record.features[id];
    }
    await this.board.refresh(id).catch(() => this.#isStale = true);
    this.#countTime();
    this.jobs.delete(id);
    this.#save();
  }

  #jobFor(id: string, agent: Agent, progress: Progress, active: ActiveJob): FeatureJob {
    const { site, record, reporter } = this;
    const { project, options: { max_usd = Infinity } } = record;
    return {
      ...{ ...site, project, id, agent, progress, signal: active.controller.signal },
      save: () => this.#save(),
      ask: (action, signal) => this.requests.ask({ id, agent: agent.name, action }, signal),
      say(doing) {
        active.doing = doing;
        reporter.changed();
      },
      spend(usd, unpriced) {
        progress.cost_usd += usd;
        record.cost_usd += usd;
        record.unpriced ??= unpriced;
      },
      mayPrompt: async () => {
        if (record.cost_usd >= max_usd) this.finish(`It has spent its $${max_usd}`);
        else if (record.unpriced && max_usd < Infinity) {
          this.finish(`It cannot keep to $${max_usd}, since tools.usage has no price for "${record.unpriced}"`);
        }
        if (this.ending || record.paused) return false;
        const { budgets } = await site.host.call(usage.get_project_cost, { project, limit: 1 });
        const spent = budgets.find(({ state, agent: name = agent.name, feature = id, parts }) =>
          state === "exceeded" && name === agent.name && (feature === id || parts?.includes(id))
        );
        if (spent) throw new JobFailure("refused", spent.message);
        return true;
      },
    };
  }

  #onEvent({ topic, data }: Event): void {
    const { project, feature, actor } = data as { project?: string; feature?: FeatureSummary; actor?: string };
    if (project !== this.record.project) return;
    if (topic === "project.deleted") return this.stop("Its project was deleted");
    if (!feature) this.#isStale = true;
    else if (topic === "feature.deleted") {
      this.board.features.delete(feature.id);
      this.jobs.get(feature.id)?.controller.abort();
    } else {
      const before = this.board.features.get(feature.id);
      this.board.put(feature);
      const now = this.board.features.get(feature.id)!;
      if (before && now.status !== before.status) this.#onStatusChange(now, before);
      if (!isBuilder(actor)) this.#edits.check(feature.id).catch(logError);
    }
    this.#changed();
  }

  #onStatusChange(feature: FeatureSummary, before: FeatureSummary): void {
    const { id, status } = feature;
    // It was rejected, or taken from its agent.
    const isWithdrawn = status === "rejected" || status === "backlog" ||
      (status === "todo" && before.status !== "backlog");
    if (isWithdrawn) this.jobs.get(id)?.controller.abort();
    if (status === "todo" && isWithdrawn && this.jobs.has(id)) this.stopFeature(id);
    else if (this.setbacks.get(id)?.kind !== "stopped" && !this.jobs.has(id)) this.setbacks.delete(id);
    if (status !== "in-progress") {
      this.setbacks.liftRefusals((each) => this.board.features.get(each)?.status === "approved");
    }
    if (!isOpen(feature)) this.reporter.forget(id);
  }

  /** Adds the time since the last count to the run, and to each feature that has a job. */
  #countTime(): void {
    const seconds = (performance.now() - this.#countedTo) / 1000;
    this.#countedTo += seconds * 1000;
    this.record.seconds += seconds;
    for (const id of this.jobs.keys()) if (this.record.features[id]) this.record.features[id].seconds += seconds;
  }

  #save(): void {
    this.#countTime();
    this.file.save(this.record);
    this.#changed();
  }

  #changed(): void {
    this.#wake.resolve(false);
    this.reporter.changed();
  }
}

function logError(error: unknown): void {
  console.error("%s", messageOf(error));
}
