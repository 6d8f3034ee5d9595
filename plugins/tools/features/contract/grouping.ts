import { defineTools, pageInput, pageOutput, v } from "@orchestra/sdk/contract";
import * as inputs from "./inputs.ts";
import { id, inProject } from "./inputs.ts";
import { counts, estimate, featurePage, oneFeature, optionalText, status, summary, warnings } from "./shapes.ts";

const MAX_BATCH_FEATURES = 5000;

const milestone = v.object({
  name: v.string(),
  /** A day, as in 2027-03-31. */
  due: optionalText,
  description: optionalText,
  /** Rejected features do not count. */
  ...v.entriesFromList(["total", "done", "percent"], v.number()),
  counts,
  /** It has features, and none of them is open. */
  finished: v.boolean(),
  overdue: v.boolean(),
  /** The first few features that hold it up, each with a clause that follows its ID, and how many there are. */
  blockers: v.array(v.object({ id: v.string(), title: optionalText, reason: v.string() })),
  blockers_total: v.number(),
});
export type Milestone = v.InferOutput<typeof milestone>;

const plannedFeature = v.object({
  key: v.optional(v.pipe(id, v.description("What others in this call name it by, in depends_on and parent"))),
  ...inputs.newFeature,
  estimate: v.optional(estimate),
});
export type PlannedFeature = v.InferOutput<typeof plannedFeature>;

const featureUpdate = v.object({
  ...inputs.featureUpdate,
  status: v.optional(v.picklist(["todo", "backlog"])),
  estimate: v.optional(estimate),
  parent: v.optional(v.pipe(id, v.description("Empty for none"))),
  add_criteria: v.optional(inputs.criteria),
  add_labels: v.optional(inputs.labels),
  remove_labels: v.optional(inputs.labels),
  add_dependencies: v.optional(inputs.ids),
  remove_dependencies: v.optional(inputs.ids),
});
export type FeatureUpdate = v.InferOutput<typeof featureUpdate>;

const filter = v.object({
  status: v.optional(v.pipe(v.array(status), v.description("Any of these"))),
  priority: v.optional(v.pipe(v.array(inputs.priority), v.description("Any of these"))),
  labels: v.optional(v.pipe(inputs.labels, v.description("All of these"))),
  assignee: optionalText,
  milestone: v.optional(inputs.milestone),
  ready: v.optional(v.pipe(v.boolean(), v.description("In todo, and waiting for nothing"))),
  blocked: v.optional(v.boolean()),
});
export type FeatureFilter = v.InferOutput<typeof filter>;

const batchOf = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(v.array(item), v.nonEmpty("it must not be empty"), v.maxLength(MAX_BATCH_FEATURES));
const several = v.object({ features: v.array(summary) });
const edit = { effect: "write", role: "agent" } as const;

/** Whole plans, milestones, and the order of work. */
export const groupingTools = defineTools({
  create_features: {
    ...edit,
    description: "Create a whole plan, all or none. depends_on and parent take keys from this call, or feature IDs.",
    input: inProject({ features: batchOf(plannedFeature) }),
    output: several,
  },
  update_features: {
    ...edit,
    description: "Edit several features, all or none, with their labels, dependencies, parents and milestones.",
    input: inProject({ features: batchOf(featureUpdate) }),
    output: several,
  },
  query_features: {
    description: "Features that pass every filter, in the order of work; with query, the best matches first.",
    effect: "read",
    role: "viewer",
    input: inProject({
      query: v.optional(inputs.query),
      id_prefix: v.optional(id),
      label_prefix: optionalText,
      ...filter.entries,
      ...pageInput,
    }),
    output: featurePage,
  },
  order_feature: {
    ...edit,
    description: "Put a feature before or after another, whose priority it takes. With neither, first in its priority.",
    input: inProject({ id, before: v.optional(id), after: v.optional(id) }),
    output: oneFeature,
  },
  list_labels: {
    description: "The labels in use, with how many features have each.",
    effect: "read",
    role: "viewer",
    input: inProject(pageInput),
    output: v.object({ labels: v.array(v.object({ name: v.string(), features: v.number() })), ...pageOutput }),
  },
  list_milestones: {
    description: "Milestones with their progress and what blocks them: the unfinished first, by due date.",
    effect: "read",
    role: "viewer",
    input: inProject({ name: v.optional(inputs.milestoneName), ...pageInput }),
    output: v.object({ milestones: v.array(milestone), ...pageOutput, warnings }),
  },
  set_milestone: {
    ...edit,
    description: "Create a milestone, or change its due date (YYYY-MM-DD, empty for none), description or name.",
    input: inProject({
      name: inputs.milestoneName,
      due: v.optional(inputs.day),
      description: v.optional(v.pipe(inputs.text, v.maxLength(100_000))),
      rename: v.optional(inputs.milestoneName),
    }),
    output: v.object({ milestone }),
  },
  delete_milestone: {
    ...edit,
    description: "Remove a milestone. Its features stay, with none.",
    effect: "delete",
    input: inProject({ name: inputs.milestoneName }),
    output: v.object({ milestone }),
  },
});
