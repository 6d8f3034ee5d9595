/** Resolves tasks, and owns the life of each run. */
import { join, posix, resolve } from "node:path";
import { type Caller, type Host, messageOf, OrchestraError, type StartContext } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { loadSecretFilter } from "@orchestra/sdk/secrets";
import { cannot, END, Interruption, isService, type Reply, type Request } from "../../tasks/_kit/mod.ts";
import { Checkout } from "../_delivery/checkout.ts";
import { Programs } from "../_delivery/programs.ts";
import { Work } from "../_delivery/work.ts";
import { AdvisoryConsent } from "./advisory_consent.ts";
import { taskEvents } from "./contract.ts";
import type { BuildRoot } from "./inventory.ts";
import { type Checkpoint, Journal } from "./journal.ts";
import type { Registry } from "./registry.ts";
import { escalate, isPending, replyTo } from "./review.ts";
import { type Dependencies, Runner } from "./runner.ts";
import type { Settings } from "./settings.ts";
import { Snapshot } from "./snapshot.ts";
import { type Survey, survey } from "./survey.ts";
import { Worktree } from "./worktree.ts";

/** How a run is stopped and heard. `snapshot` is its tree's, if that has been read already. */
type Controls = Pick<Dependencies, "signal" | "say"> & { snapshot?: Snapshot };

export class TaskRuns {
  readonly programs = new Programs();
  /** Two calls must not both make a feature of one finding. */
  readonly delegating = new Mutex();
  readonly journal: Journal;
  readonly advisoryConsent: AdvisoryConsent;
  readonly repository: Checkout;
  /** The runs that this process is working on. Any other that says "running" was cut short. */
  readonly active = new Map<string, { work: Work<void>; stop: AbortController }>();

  /** `host` is the plugin's own, so a run outlives the call that started it. A dry run can do without one. */
  constructor(
    private readonly host: Host | undefined,
    readonly registry: Registry,
    readonly workspace: Pick<StartContext<unknown>["workspace"], "root" | "stateDir" | "cacheDir">,
    private readonly settings: Settings,
  ) {
    this.journal = new Journal(join(workspace.stateDir, "tasks"), join(workspace.cacheDir, "consents"));
    this.advisoryConsent = new AdvisoryConsent(workspace.root);
    this.repository = new Checkout(workspace.root);
  }

  get #host(): Host {
    if (this.host) return this.host;
    throw new OrchestraError("unavailable", "Cannot ask for a review: no host is running");
  }

  /** `folder` is the caller's checkout, if it has one. */
  survey(folder: string, exclude: string[] = []): Promise<Survey> {
    return survey(folder || this.workspace.root, this.registry.bundles, [...this.settings.exclude, ...exclude]);
  }

  /** Starts a run for each build root. `consent` says who lets them run programs. */
  start(
    { task, advisories: given = this.settings.advisories, package: only, to, dry_run }: Request,
    survey: Survey,
    starter: Caller["kind"],
    consent: string | undefined,
  ): { records: Checkpoint[]; work: Work<void> } {
    const advisories = isService(given) ? given : resolve(survey.checkout, given);
    const records = survey.roots.map((root) =>
      this.#create({ task, advisories, package: only, to, dry_run }, survey, root, consent)
    );
    if (starter === "person") records.forEach(({ id }) => this.advisoryConsent.allowRun(id));
    return { records, work: this.#launch(records, survey.snapshot) };
  }

  #create(
    request: Request,
    { base, tree, prefix, checkout, edited }: Survey,
    { scope, manifests }: BuildRoot,
    consent: string | undefined,
  ): Checkpoint {
    const { primary: { name, version, subgraph }, chain } = this.registry.resolve(request.task, scope);
    const nodes = [];
    for (let node = subgraph!.start; node !== END; node = subgraph!.edges[node]!) nodes.push(node);
    const root = posix.join(prefix, scope.root);
    const record: Checkpoint = {
      id: `run-${crypto.randomUUID().slice(0, 8)}`,
      started: new Date().toISOString(),
      request,
      scope,
      manifests,
      consent,
      plugin: { name, version },
      nodes,
      node: subgraph!.start,
      state: {},
      status: "running",
      replies: [],
      base,
      tree,
      checkout,
      prefix: root,
      uncommitted: edited.filter((path) => root === "." || path.startsWith(`${root}/`)),
    };
    this.journal.save(record);
    this.journal.append(record, {
      event: "resolved",
      message: chain.map((each) => `${each.name} ${each.version}`).join(", "),
    });
    if (consent) this.journal.append(record, { event: "consent", message: consent });
    return record;
  }

  /**
   * Goes on from the last checkpoint. `given` is a person's answer; a reviewed feature is one too. A run that is under
   * way is joined, so a second click does no harm.
   */
  async resume(id: string, given?: Reply): Promise<Work<void> | undefined> {
    const { waiting } = this.journal.load(id);
    // Any repository can hold a feature that says "done", so that never answers a question of consent.
    const reply = waiting && (given ?? (waiting.kind === "review" ? await replyTo(this.#host, waiting) : undefined));
    // Read again, since another call may have taken it up meanwhile.
    const record = this.journal.load(id);
    if (this.active.has(id)) return this.active.get(id)!.work;
    if (record.status !== "running" && !(record.waiting && reply)) return undefined;
    const { primary } = this.registry.resolve(record.request.task, record.scope);
    if (primary.name !== record.plugin.name || primary.version !== record.plugin.version) {
      throw cannot(
        `resume ${id}: ${record.plugin.name} ${record.plugin.version} no longer handles it. Run the task again`,
      );
    }
    const answer = reply &&
      `${reply.by} ${reply.approved ? "approved" : "declined"}${reply.note ? `: ${reply.note}` : ""}`;
    this.journal.append(record, { event: "resumed", message: answer ?? "It had been cut short" });
    if (reply && waiting.kind === "review") record.replies.push(reply);
    else if (reply?.approved && waiting?.kind === "sending") {
      this.advisoryConsent.allowService(record.request.advisories);
    } else if (reply?.approved) record.consent = answer;
    else if (reply) {
      const refused = waiting.kind === "sending" ? "the names be sent" : "the build run";
      record.state.outcome = { status: "declined", message: `${reply.by} did not let ${refused}.` };
    }
    this.journal.save(Object.assign(record, { status: "running", waiting: undefined }));
    return this.#launch([record]);
  }

  /** Drives these runs one after another, whether or not any call waits for them. */
  #launch(records: Checkpoint[], snapshot?: Snapshot): Work<void> {
    const stops = records.map(() => new AbortController());
    const work = new Work<void>("Starting", async (say) => {
      // `active` must have them before the first one ends.
      await Promise.resolve();
      try {
        for (const [index, record] of records.entries()) {
          await this.#drive(record, { signal: stops[index]!.signal, say, snapshot });
        }
      } finally {
        for (const { id } of records) if (this.active.get(id)?.work === work) this.active.delete(id);
      }
    });
    for (const [index, { id }] of records.entries()) this.active.set(id, { work, stop: stops[index]! });
    return work;
  }

  /** Stops one run, or all, and returns their IDs. Each keeps its checkpoint, and can be resumed. */
  stop(id?: string): string[] {
    const ids = [...this.active.keys()].filter((each) => id === undefined || each === id);
    for (const each of ids) this.active.get(each)!.stop.abort(new OrchestraError("cancelled", "The run was stopped"));
    return ids;
  }

  async close(): Promise<void> {
    const works = [...this.active.values()].map(({ work }) => work.result);
    this.stop();
    await this.programs.close();
    await Promise.allSettled(works);
  }

  /** Resumes each waiting run when its feature is reviewed. */
  async watchReviews(): Promise<void> {
    await this.#host.subscribe({ topics: ["review.submitted"], wake: true, listener: () => this.#resumeReviewed() });
  }

  async #resumeReviewed(): Promise<void> {
    for (const { id, waiting } of this.journal.all()) {
      if (waiting?.feature) await this.resume(id).catch((error) => console.error(messageOf(error)));
    }
  }

  /** A question that is open already is not asked twice: one answer resumes both runs. */
  async #askReview({ id, prefix }: Checkpoint, question: Interruption): Promise<Checkpoint["waiting"]> {
    const host = this.#host;
    const twin = this.journal.all().find((other) =>
      other.prefix === prefix && other.waiting?.feature && other.waiting.question === question.title
    );
    return twin && await isPending(host, twin.waiting!) ? twin.waiting : await escalate(host, id, question);
  }

  /** Lends a runner for a run, and removes its worktree afterwards. */
  async withRunner<T>(
    record: Checkpoint,
    { snapshot, ...controls }: Controls,
    use: (runner: Runner) => Promise<T>,
  ): Promise<T> {
    const { host, journal, programs, advisoryConsent, repository, workspace: { cacheDir, root } } = this;
    controls.signal.throwIfAborted();
    const top = join(cacheDir, "worktrees", record.id);
    const worktree = new Worktree(repository, top, record, snapshot ?? await Snapshot.of(repository, record.tree));
    const resolution = this.registry.resolve(record.request.task, record.scope);
    const dependencies = { journal, programs, advisoryConsent, cacheDir, root, worktree, host, ...controls };
    return await use(new Runner(record, resolution, dependencies)).finally(() => worktree.close());
  }

  async #drive(record: Checkpoint, controls: Controls): Promise<void> {
    const { host, journal } = this;
    try {
      await this.withRunner(record, controls, (runner) => runner.advance()).catch(
        async (error) => {
          if (!(error instanceof Interruption)) throw error;
          record.waiting = error.kind === "review"
            ? await this.#askReview(record, error)
            : { kind: error.kind, question: error.title };
        },
      );
    } catch (error) {
      // A parser's error may quote the file.
      record.state.outcome = { status: "failed", message: (await loadSecretFilter()).mask(messageOf(error)) };
    } finally {
      this.active.delete(record.id);
    }
    if (controls.signal.aborted && record.state.outcome?.status === "failed") {
      // A stopped run keeps its checkpoint, like one that crashed.
      journal.append(record, { event: "stopped", message: record.node });
      return host?.publish(taskEvents["task.progressed"], { run: record.id, node: record.node });
    }
    record.status = record.state.outcome?.status ?? "waiting";
    const event = record.waiting ? "requires_human_review" : "finished";
    const message = record.waiting?.question ?? record.state.outcome!.message;
    journal.append(record, { event, message });
    journal.save(record);
    host?.publish(taskEvents[`task.${event}`], {
      run: record.id,
      task: record.request.task,
      ...record.scope,
      status: record.status,
      message,
    });
  }
}
