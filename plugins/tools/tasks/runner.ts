/** Takes a run through its subgraph, with a checkpoint after each node. */
import { join } from "node:path";
import { type Host, OrchestraError } from "@orchestra/sdk";
import { loadSecretFilter, secretsIn } from "@orchestra/sdk/secrets";
import {
  cannot,
  type ContextBundle,
  END,
  type ExecOptions,
  type Execution,
  Interruption,
  notScannedBy,
  type Run,
  type Site,
  tailOf,
  type Toolchain,
} from "../../tasks/_kit/mod.ts";
import { Checkout } from "../_delivery/checkout.ts";
import type { Programs } from "../_delivery/programs.ts";
import type { AdvisoryConsent } from "./advisory_consent.ts";
import { ContextBuilder } from "./context_bundle.ts";
import { type RunEvent, taskEvents } from "./contract.ts";
import type { Checkpoint, Journal } from "./journal.ts";
import { gather } from "./probes.ts";
import type { Resolution } from "./registry.ts";
import { settingsFiles } from "./settings_files.ts";
import type { Worktree } from "./worktree.ts";

export interface Dependencies {
  journal: Journal;
  programs: Programs;
  advisoryConsent: AdvisoryConsent;
  cacheDir: string;
  /** The workspace's folder, which is what other plugins read. */
  root: string;
  worktree: Worktree;
  host: Host | undefined;
  /** Aborts when the run is stopped. */
  signal: AbortSignal;
  /** Tells whoever waits for the run what it is doing. */
  say(message: string): void;
}

const PROGRAM_TIMEOUT_MS = 20 * 60_000;
/** Of each of a program's outputs, only so many characters from the end are kept. */
const MAX_OUTPUT = 64_000_000;

export class Runner {
  #asked = 0;
  /** What `site.cached` has computed since the files last changed. */
  readonly #cache = new Map<(site: Site) => unknown, unknown>();

  constructor(
    private readonly record: Checkpoint,
    private readonly resolution: Resolution,
    private readonly dependencies: Dependencies,
  ) {}

  /** Ends with the outcome in the state, or throws, as an interruption does. */
  async advance(): Promise<void> {
    const { record, resolution, dependencies: { journal, worktree, signal } } = this;
    const { nodes, edges } = resolution.primary.subgraph!;
    const run = await this.#prepare();
    await run.focus({});
    while (!record.state.outcome && record.node !== END) {
      signal.throwIfAborted();
      const start = performance.now();
      this.#asked = 0;
      this.#log({ event: "node.started", message: record.node }, true);
      record.state = { ...record.state, ...await nodes[record.node]!(record.state, run) };
      record.state.not_scanned = notScannedBy(run) ?? record.state.not_scanned;
      this.#log({ event: "node.finished", message: record.node, ms: Math.round(performance.now() - start) });
      Object.assign(record, { tree: worktree.tree, replies: [] });
      if (!record.state.outcome) record.node = edges[record.node]!;
      journal.save(record);
    }
    record.state.outcome ??= { status: "done", message: "Every step has run." };
  }

  /** The Context Bundle for each of these packages, as of what the run has saved. */
  async contextsFor(packages: string[]): Promise<Map<string, ContextBundle>> {
    const run = await this.#prepare();
    const contexts = new Map<string, ContextBundle>();
    for (const name of new Set(packages)) {
      await run.focus({ packages: [name] });
      contexts.set(name, run.context);
    }
    return contexts;
  }

  async #prepare(): Promise<Run> {
    const { resolution: { chain, probes }, dependencies } = this;
    // The built-in bundles touch the folder only after a program has run there, so a scan needs no checkout.
    if (!chain.every(({ builtIn }) => builtIn)) await dependencies.worktree.checkOut();
    const run = this.#createRun();
    await gather(probes, run, dependencies);
    return run;
  }

  #createRun(): Run {
    const { record, resolution, dependencies: { worktree, advisoryConsent, signal } } = this;
    const run: Run = {
      id: record.id,
      request: record.request,
      scope: record.scope,
      site: this.#site(),
      signal,
      slices: {},
      context: { included: [], deferred: [] },
      recipes: [...resolution.recipes.values()],
      get toolchain(): Toolchain {
        const toolchain = resolution.toolchain.get("toolchain");
        if (!toolchain) throw cannot(`run ${record.plugin.name}: no bundle in its chain has a toolchain`);
        return toolchain;
      },
      focus: async (variables) => {
        for (const [name, values] of Object.entries(variables)) builder.variables.set(name, values);
        const { included, deferred } = run.context = await builder.build();
        const [read, unread] = [included, deferred].map((items) =>
          items.map(({ name }) => name).join(", ") || "nothing"
        );
        const tokens = included.reduce((sum, item) => sum + item.tokens, 0);
        this.#log({ event: "context", message: `Included ${read}; deferred ${unread}`, tokens });
      },
      consult: async (name) => resolution.tccm.has(name) ? await builder.read(resolution.tccm.get(name)!) : undefined,
      skill: (name) => resolution.skills.get(name)?.body,
      log: (event, message) => this.#log({ event, message }),
      interrupt: ({ title, description }) => {
        const reply = record.replies[this.#asked++];
        if (!reply) throw new Interruption("review", title, description);
        return reply;
      },
      demandConsentToSend: () => {
        if (advisoryConsent.covers(record)) return;
        const service = record.request.advisories;
        throw new Interruption("sending", `Let scans of this workspace send its public packages' names to ${service}?`);
      },
      save: () => worktree.save(),
      discard: () => worktree.discard().finally(() => this.#cache.clear()),
      writeBranch: (subject, body) => worktree.writeBranch(record.request.task, record.base, `${subject}\n\n${body}`),
    };
    const builder = new ContextBuilder(resolution, run);
    return run;
  }

  #site(): Site {
    const { worktree, root, host, signal } = this.dependencies;
    const site: Site = {
      folder: worktree.folder,
      files: worktree.files,
      manifests: this.record.manifests ?? [],
      read: (path) => worktree.read(path),
      remove: (path) => {
        this.#cache.clear();
        worktree.remove(path);
      },
      write: (path, text) => {
        this.#cache.clear();
        worktree.write(path, text);
      },
      cached: <Value>(compute: (site: Site) => Value) =>
        this.#cache.getOrInsertComputed(compute, () => compute(site)) as Value,
      settings: (name) => [
        ...worktree.committedAbove(name),
        ...settingsFiles(name, join(this.record.checkout, this.record.scope.root)),
      ],
      attempt: (argv, options) => this.#attempt(argv, options),
      exec: async (argv, options) => {
        const { code, stdout, output } = await this.#attempt(argv, options);
        if (code !== 0) throw cannot(`run ${argv.join(" ")}: it exited with ${code}:\n${tailOf(output)}`);
        return stdout;
      },
      unsaved: async () => {
        const { scope, base } = this.record;
        // A folder of tracked files can be laid out as a bare repository, whose settings name programs.
        const diff = ["-c", "safe.bareRepository=explicit", "diff", "--name-only", "--relative", "-z", base];
        return (await new Checkout(join(root, scope.root)).ask(...diff))?.split("\0") ?? worktree.files;
      },
      call: (tool, args) =>
        host?.call(tool, args, { signal }) ?? Promise.reject(cannot(`call ${tool.name}: no host is running`)),
    };
    return site;
  }

  /** Every program of a run starts here, so none can start without consent. */
  async #attempt(
    argv: [string, ...string[]],
    { env, timeoutMs = PROGRAM_TIMEOUT_MS }: ExecOptions = {},
  ): Promise<Execution> {
    const { programs, worktree, signal, say } = this.dependencies;
    if (!this.record.consent) {
      throw new Interruption("consent", `Let ${argv[0]} run this repository's build and tests?`);
    }
    await worktree.checkOut();
    const message = argv.join(" ");
    say(`  ${message}`);
    const start = performance.now();
    const heard = { stdout: "", output: "" };
    function onOutput(text: string, stream: "stdout" | "stderr"): void {
      for (const key of stream === "stdout" ? ["stdout", "output"] as const : ["output"] as const) {
        heard[key] += text;
        if (heard[key].length > 2 * MAX_OUTPUT) heard[key] = heard[key].slice(-MAX_OUTPUT);
      }
    }
    const options = { cwd: worktree.folder, env, timeoutMs, signal, onOutput };
    const { code, timedOut } = await programs.run(argv, options).catch((error) => {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      throw new OrchestraError("not_found", `Cannot run ${argv[0]}: it is not on the PATH of Orchestra's host`);
    });
    signal.throwIfAborted();
    this.#cache.clear();
    this.#log({ event: "program", message: `${message}: exit ${code}`, ms: Math.round(performance.now() - start) });
    if (timedOut) throw new OrchestraError("deadline_exceeded", `${message} took over ${timeoutMs / 1000} s`);
    const filter = await loadSecretFilter(secretsIn(Deno.env.toObject()));
    return { code, stdout: heard.stdout, output: filter.mask(heard.output) };
  }

  #log(what: Pick<RunEvent, "event" | "message" | "ms" | "tokens">, announce = false): void {
    const { journal, host, say } = this.dependencies;
    journal.append(this.record, what);
    if (!announce) return;
    say(`${this.record.scope.root}: ${what.message}`);
    host?.publish(taskEvents["task.progressed"], { run: this.record.id, node: this.record.node });
  }
}
