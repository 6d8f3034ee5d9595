/** What `tools.agents` offers. */
import { defineEvents, defineTools, MIB, v } from "@orchestra/sdk/contract";
import { featureId, inProject } from "../features/contract.ts";

const MAX_AGENTS = 64;
const text = v.optional(v.string());
const agentName = v.pipe(v.string(), v.maxLength(40));
const environment = v.optional(
  v.pipe(v.record(v.string(), v.string()), v.description("The agents' environment, which is never stored")),
);

const options = {
  ids: v.optional(v.pipe(v.array(featureId), v.maxLength(1000), v.description("Only these features, and their parts"))),
  label: text,
  milestone: text,
  agents: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_AGENTS))),
  with: v.optional(v.array(agentName)),
  review_with: v.optional(agentName),
  max_usd: v.optional(v.pipe(v.number(), v.minValue(0))),
  until: v.optional(v.pipe(v.string(), v.isoTimestamp(), v.description("No turn starts after this time"))),
  watch: v.optional(v.boolean()),
};
const workOptions = v.object(options);
export type WorkOptions = v.InferOutput<typeof workOptions>;

const about = { id: v.string(), title: v.string(), agent: text, seconds: v.number(), cost_usd: v.number() };
const unfinished = v.array(v.object({ ...about, reason: v.string() }));

/** What an agent wants to do, and may not without a person. */
const permissionRequest = v.object({ number: v.number(), id: v.string(), agent: v.string(), action: v.string() });
export type PermissionRequest = v.InferOutput<typeof permissionRequest>;

const runStatus = v.object({
  project: v.string(),
  /** `finishing` lets the turns under way end. `interrupted` means that its host stopped, and a new start carries on. */
  state: v.picklist(["running", "paused", "finishing", "ended", "interrupted"]),
  /** Why it ended early, if it did. */
  reason: text,
  seconds: v.number(),
  cost_usd: v.number(),
  /** A model that has no price, so that the true cost is higher. */
  unpriced: text,
  working: v.array(v.object({ ...about, job: v.picklist(["build", "review", "land"]), doing: v.string() })),
  requests: v.array(permissionRequest),
  done: v.array(v.object(about)),
  /** While it runs, only what waits for a person. At the end, everything that is left. */
  waiting: unfinished,
  failed: unfinished,
  /** Grows with every change. */
  version: v.number(),
});
export type RunStatus = v.InferOutput<typeof runStatus>;

const oneRun = v.object({ run: runStatus });

export const agents = defineTools({
  start_work: {
    description: "Start coding agents on a project's features, or carry on with an interrupted run. Only for a person.",
    effect: "write",
    openWorld: true,
    input: inProject({ ...options, environment }),
    output: oneRun,
  },
  get_work: {
    description: "How the run of coding agents stands. With after, waits a moment for a version later than that.",
    effect: "read",
    role: "viewer",
    input: v.object({ after: v.optional(v.number()) }),
    output: v.object({ run: v.nullable(runStatus) }),
  },
  steer_work: {
    description:
      "Pause, resume, finish or stop the run. With id, stop or take up only that feature. Only for a person.",
    effect: "write",
    input: v.object({ action: v.picklist(["pause", "resume", "finish", "stop"]), id: v.optional(featureId) }),
    output: oneRun,
  },
  answer_permission: {
    description: "Allow or refuse what a running agent has asked to do. Only for a person.",
    effect: "write",
    input: v.object({ number: v.number(), allow: v.boolean() }),
    output: v.object({ request: permissionRequest }),
  },
  get_work_log: {
    description: "What agents were told, said and did for a feature. It continues at next_cursor, until text is empty.",
    effect: "read",
    input: inProject({
      id: featureId,
      cursor: v.optional(v.pipe(v.string(), v.regex(/^([^:]+:\d+)?$/, "it must be a next_cursor"))),
      max_bytes: v.optional(v.pipe(v.number(), v.integer(), v.minValue(16_000), v.maxValue(2 * MIB))),
    }),
    output: v.object({ text: v.string(), next_cursor: v.string() }),
  },
  list_coding_agents: {
    description: "The coding agents that the host can start, the default one first.",
    effect: "read",
    input: v.object({}),
    output: v.object({ agents: v.array(v.string()) }),
  },
  plan_work: {
    description: "Have a coding agent read the repository and propose features, in the backlog. Only for a person.",
    effect: "write",
    openWorld: true,
    input: inProject({
      idea: v.pipe(v.string(), v.trim(), v.nonEmpty("it must not be empty"), v.maxLength(200_000)),
      with: v.optional(agentName),
      environment,
    }),
    /** The proposed features have this label. */
    output: v.object({ project: v.string(), label: v.string(), cost_usd: v.number() }),
  },
});

const news = v.object({ project: v.string(), message: v.string() });
export const agentEvents = defineEvents({
  /** At most a few times a second. `get_work` has the rest. */
  "work.changed": v.object({ project: v.string(), state: runStatus.entries.state }),
  "work.needs_person": news,
  "work.ended": news,
});
