/** What `tools.tasks` offers. */
import { defineEvents, defineTools, pageInput, pageOutput, v } from "@orchestra/sdk/contract";
import { projectInput } from "../features/contract.ts";

const revealInput = {
  reveal: v.optional(v.pipe(v.boolean(), v.description("Show the patch's secrets. Only for a person"))),
};

const task = v.pipe(
  v.string(),
  v.regex(/^[a-z][a-z\d-]{0,79}$/, "it must be a name such as vulnerability-remediation"),
);

/** It becomes an argument of a build tool, so it must not read as an option. */
const word = (description: string) =>
  v.optional(v.pipe(v.string(), v.regex(/^[\w@][\w@/.:+!-]*$/, "it must be one word"), v.description(description)));

const exclude = v.optional(
  v.pipe(v.array(v.pipe(v.string(), v.nonEmpty())), v.description("Globs for paths to leave out, such as fixtures")),
);

const wait = v.optional(
  v.pipe(v.boolean(), v.description("With false, answer at once. A run goes on whether or not a call waits for it")),
  true,
);

const bundle = v.object({
  name: v.string(),
  version: v.string(),
  description: v.optional(v.string()),
  abstract: v.boolean(),
  scope: v.object({ task_class: v.string(), languages: v.array(v.string()), build_systems: v.array(v.string()) }),
  precedence: v.number(),
  extends: v.array(v.string()),
});
export type BundleView = v.InferOutput<typeof bundle>;

const buildRoot = v.object({ root: v.string(), language: v.string(), build_tool: v.string() });
const resolution = v.object({
  ...buildRoot.entries,
  candidates: v.array(v.object({ name: v.string(), specificity: v.number(), precedence: v.number() })),
  winner: v.string(),
  chain: v.array(v.string()),
  programs: v.array(v.string()),
  contributions: v.record(v.string(), v.string()),
});
export type ResolutionView = v.InferOutput<typeof resolution>;

const OUTCOMES = ["done", "nothing-to-do", "planned", "partial", "not-applicable", "declined", "failed"] as const;
const testResult = v.optional(
  v.object({ status: v.picklist(["passed", "failed", "none"]), command: v.string(), output: v.optional(v.string()) }),
);

/** A person is asked to let programs run, to let names be sent to the advisory service, or to review a feature. */
const waiting = v.object({
  kind: v.picklist(["consent", "sending", "review"]),
  question: v.string(),
  feature: v.optional(v.string()),
  project: v.optional(v.string()),
});
export type Waiting = v.InferOutput<typeof waiting>;

const run = v.object({
  id: v.string(),
  started: v.string(),
  task: v.string(),
  ...buildRoot.entries,
  plugin: v.object({ name: v.string(), version: v.string() }),
  status: v.picklist([...OUTCOMES, "running", "waiting", "interrupted"]),
  message: v.string(),
  nodes: v.array(v.string()),
  /** Where it is, or where it ended. */
  node: v.string(),
  waiting: v.optional(waiting),
  findings: v.optional(v.array(v.object({ name: v.string(), version: v.string(), advisories: v.array(v.string()) }))),
  /** How many findings no recipe could fix, and `delegate_task` would make features of. */
  unfixed: v.optional(v.number()),
  /** The build root's manifests and lock files, and those of them that were not read. */
  manifests: v.optional(v.array(v.string())),
  gaps: v.optional(v.array(v.object({ path: v.string(), reason: v.string() }))),
  ...v.entriesFromList(["not_scanned", "changes", "refusals", "notes"], v.optional(v.array(v.string()))),
  tests: v.optional(v.object({ before: testResult, after: testResult })),
  branch: v.optional(v.string()),
  diff_stat: v.optional(v.string()),
});
export type RunView = v.InferOutput<typeof run>;

/** `excluded` are the manifests and lock files that were left out on request. */
const started = v.object({ runs: v.array(run), excluded: v.array(v.string()) });
export type Started = v.InferOutput<typeof started>;
const delegated = v.object({ finding: v.string(), project: v.string(), feature: v.string() });
export type Delegated = v.InferOutput<typeof delegated>;

/** A line of a run's audit log. `ms` and `tokens` are what the step cost. */
const runEvent = v.object({
  ...v.entriesFromList(["time", "event", "message", "node", "plugin", "version", "task"], v.string()),
  language: v.string(),
  build_tool: v.string(),
  ms: v.optional(v.number()),
  tokens: v.optional(v.number()),
});
export type RunEvent = v.InferOutput<typeof runEvent>;
const cost = v.object({
  node_ms: v.record(v.string(), v.number()),
  programs: v.number(),
  program_ms: v.number(),
  context_tokens: v.number(),
});
export type RunCost = v.InferOutput<typeof cost>;

export const tasks = defineTools({
  list_task_plugins: {
    description: "The task bundles, with their scopes and what each extends.",
    effect: "read",
    input: v.object(pageInput),
    output: v.object({ plugins: v.array(bundle), ...pageOutput }),
  },
  resolve_task: {
    description: "For each build root: the bundles that match a task, the winner, its chain, and each part's origin.",
    effect: "read",
    input: v.object({ task, exclude }),
    output: v.object({ resolutions: v.array(resolution) }),
  },
  run_task: {
    description:
      "Run a task on the last commit, once for each build root. Each run leaves a tested branch, or says why not.",
    effect: "write",
    openWorld: true,
    input: v.object({
      task,
      advisories: v.optional(
        v.pipe(v.string(), v.description("OSV records: a folder, a zip file or an API's address")),
      ),
      package: word("Only this package"),
      to: word("The version to upgrade to, or the image to migrate to"),
      exclude,
      dry_run: v.optional(v.boolean()),
      confirm: v.optional(v.pipe(v.boolean(), v.description("Lets the build run. It counts only from a person"))),
      wait,
      ...projectInput,
    }),
    output: started,
  },
  get_task_run: {
    description: "A run with a page of its audit log, its cost and, if asked, its diff. Without id, the runs.",
    effect: "read",
    input: v.object({ id: v.optional(v.string()), diff: v.optional(v.boolean()), ...revealInput, ...pageInput }),
    output: v.union([
      v.object({ runs: v.array(run), ...pageOutput }),
      v.object({ run, cost, diff: v.optional(v.string()), log: v.array(runEvent), ...pageOutput }),
    ]),
  },
  resume_task: {
    description: "Wait for a run, or go on with one that was cut short or reviewed. A person may answer with approve.",
    effect: "write",
    openWorld: true,
    input: v.object({ id: v.string(), approve: v.optional(v.boolean()), note: v.optional(v.string()), wait }),
    output: v.object({ run }),
  },
  delegate_task: {
    description:
      "Make a feature of each finding that a run could not fix, with its context. Only a person can approve one.",
    effect: "write",
    input: v.object({ id: v.string(), ...projectInput }),
    output: v.object({ delegated: v.array(delegated) }),
  },
  stop_task: {
    description: "Stop a run that is under way, or without id all of them. resume_task goes on from its checkpoint.",
    effect: "write",
    input: v.object({ id: v.optional(v.string()) }),
    output: v.object({ stopped: v.array(v.string()) }),
  },
});

const runNews = v.object({
  run: v.string(),
  task: v.string(),
  ...buildRoot.entries,
  status: run.entries.status,
  message: v.string(),
});

export const taskEvents = defineEvents({
  "task.progressed": v.object({ run: v.string(), node: v.string() }),
  "task.finished": runNews,
  "task.requires_human_review": runNews,
});
