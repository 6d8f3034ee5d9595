/** Features and projects as tools, events and gates show them. */
import { pageOutput, v } from "@orchestra/sdk/contract";

export const STATUSES = [
  "backlog",
  "todo",
  "in-progress",
  "in-testing",
  "in-review",
  "needs-edits",
  "approved",
  "done",
  "rejected",
] as const;
export type Status = typeof STATUSES[number];

/** Most urgent first. */
export const PRIORITIES = ["critical", "high", "medium", "low"] as const;
export type Priority = typeof PRIORITIES[number];

export const ESTIMATES = ["S", "M", "L", "XL"] as const;
export type Estimate = typeof ESTIMATES[number];

/** Loosest first. */
export const REVIEW_POLICIES = ["any", "other", "person"] as const;

/** Who merges an approved branch: whoever asks, the queue, or GitHub. */
export const LANDING_MODES = ["manual", "auto", "pull-request"] as const;
export const MERGE_STYLES = ["merge", "squash"] as const;

/** The tool sets that list a tool. */
export const DEFAULT = ["default"];
export const LEAN = ["default", "lean"];

export const texts = v.array(v.string());
export const optionalText = v.optional(v.string());
export const status = v.picklist(STATUSES);
export const estimate = v.picklist(ESTIMATES);
/** A line for each file that needs a person's attention, and for each budget that is running out. */
export const warnings = v.optional(texts);
export const counts = v.object(v.entriesFromList(STATUSES, v.number()));

export const criterion = v.object({ text: v.string(), done: v.boolean() });
export type Criterion = v.InferOutput<typeof criterion>;

/** Its time and actor are absent if a person typed it in a form of their own. */
const logEntry = v.object({ time: optionalText, actor: optionalText, summary: v.string(), text: v.string() });

export const summary = v.object({
  id: v.string(),
  title: v.string(),
  status,
  priority: v.picklist(PRIORITIES),
  assignee: optionalText,
  labels: texts,
  depends_on: texts,
  blocked_by: texts,
  estimate: v.optional(estimate),
  parent: optionalText,
  milestone: optionalText,
  /** Its place within its priority, lowest first. Features that have none follow, oldest first. */
  rank: v.optional(v.number()),
  /** The branch that was handed in, and the commit on it that is under review, is approved, or has landed. */
  branch: optionalText,
  commit: optionalText,
  /** A question that waits for a person's answer. The feature waits with it. */
  question: optionalText,
  version: v.number(),
});
export type FeatureSummary = v.InferOutput<typeof summary>;

/** Exactly which code a feature hands in. */
export const code = v.object({ branch: v.string(), base: v.string(), commit: v.string() });
export type Code = v.InferOutput<typeof code>;

/** A note that someone else has added to a feature that the caller holds. Each is delivered once. */
export const message = v.object({ id: v.string(), project: v.string(), from: optionalText, text: v.string() });
export type Message = v.InferOutput<typeof message>;

export const oneFeature = v.object({ feature: summary });
export const featurePage = v.object({ features: v.array(summary), ...pageOutput, warnings });

/** With `full`, nothing is cut, and `description`, `files`, `log` and `dropped_criteria` are always there. */
export const details = v.object({
  ...summary.entries,
  path: v.string(),
  revision: v.string(),
  base: optionalText,
  /** The commit of the base that brought its code in. */
  landed: optionalText,
  /** What happened to its file, while that is rewound. */
  rewound: optionalText,
  /** Its parts, and theirs. */
  parts: v.optional(texts),
  /** The answers that its question offers. */
  options: v.optional(texts),
  files: v.optional(texts),
  criteria: v.array(criterion),
  criteria_total: v.optional(v.number()),
  dropped_criteria: v.optional(texts),
  description: optionalText,
  log: v.optional(v.array(logEntry)),
  body: v.string(),
  next_offset: v.optional(v.number()),
});
export type FeatureDetails = v.InferOutput<typeof details>;

/** A project's settings, by their names in `project.md`. */
export const settings = v.object({
  review: v.picklist(REVIEW_POLICIES),
  context_budget: v.number(),
  claim_minutes: v.number(),
  max_in_progress: v.optional(v.number()),
  max_per_assignee: v.optional(v.number()),
  /** Where features land. With none, the branch of the main checkout. */
  base: optionalText,
  worktrees: v.boolean(),
  land: v.picklist(LANDING_MODES),
  push: v.boolean(),
  merge_style: v.picklist(MERGE_STYLES),
});
export type ProjectSettings = v.InferOutput<typeof settings>;

export const project = v.object({ slug: v.string(), name: v.string(), description: optionalText });

/** Something that `orchestra doctor` reports. `fix` says what mending it does, where there is one right answer. */
export const finding = v.object({
  kind: v.string(),
  message: v.string(),
  fix: optionalText,
  fixed: v.optional(v.boolean()),
});
export type Finding = v.InferOutput<typeof finding>;
