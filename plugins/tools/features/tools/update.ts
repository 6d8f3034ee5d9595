import { abridge, OrchestraError } from "@orchestra/sdk";
import { commit, type Context } from "../changes.ts";
import type { Criterion, FeatureUpdate } from "../contract.ts";
import { descendantsOf, isOpen, parentOf } from "../dependencies.ts";
import { hasLabel } from "../filter.ts";
import { isInMilestone, milestoneField } from "../milestones.ts";
import { criteriaOf } from "../model/body.ts";
import { type Edit, type HeaderFields, joinEdits } from "../model/edit.ts";
import type { Feature } from "../model/feature.ts";
import { parseId } from "../model/ids.ts";
import { moveTo } from "../model/move.ts";
import { editsToPlace } from "../order.ts";
import { completionOf, editsToGrow } from "../parts.ts";
import type { Project } from "../project.ts";
import { Proposal } from "../proposal.ts";
import { refusal } from "../steps.ts";
import { summarize } from "../summary.ts";
import { editing, type Handlers, writing } from "./handlers.ts";

export const updateHandlers = {
  update_feature: editing((_, args, project, context) => update(context, project, [args])),

  update_features: writing(async (project, { features }, context) => {
    await update(context, project, features);
    return { features: features.map(({ id }) => summarize(project, project.get(id))) };
  }),

  order_feature: editing(async (feature, { before, after }, project, context) => {
    if (before !== undefined && after !== undefined) {
      throw refusal("invalid_argument", "place", feature, ["give before or after, and not both"]);
    }
    const other = before ?? after;
    const anchor = other === undefined ? undefined : project.get(other);
    if (anchor === feature) return;
    const edits = editsToPlace(project, feature, anchor && { anchor, side: before === undefined ? "after" : "before" });
    await commit(context, project.slug, { edits });
  }),
} satisfies Handlers;

async function update(context: Context, project: Project, updates: FeatureUpdate[]): Promise<void> {
  const { caller, state: board } = context;
  const own = new Map<Feature, Edit>();
  for (const args of updates) {
    const feature = project.get(args.id);
    if (own.has(feature)) throw refusal("invalid_argument", "update", feature, ["it is named twice"]);
    if (args.if_revision === undefined) board.reads.demandCurrent(caller, feature, args);
    else if (args.if_revision !== feature.revision) {
      throw new OrchestraError("conflict", `${feature.id} has changed since that revision. Get it again`);
    }
    own.set(feature, editOf(context, project, feature, args));
  }
  const relinked = [...own].filter(([, { fields = {} }]) => "parent" in fields || "depends_on" in fields);
  const edits = new Map<Feature, Edit>();
  for (const [feature, edit] of [...editsOfParts(project, own), ...editsOfParents(project, relinked), ...own]) {
    edits.set(feature, joinEdits(edits.get(feature), edit));
  }
  await commit(context, project.slug, { edits: [...edits], guarded: relinked.length > 0 });
  for (const feature of own.keys()) board.reads.noteOwnEdit(caller, feature, project.get(feature.id));
}

function editOf({ caller }: Context, project: Project, feature: Feature, args: FeatureUpdate): Edit {
  const { title, description, priority, files, estimate, milestone, status = feature.status } = args;
  const fields: HeaderFields = { ...files && { files }, ...estimate && { estimate } };
  // A place among the features of one priority means nothing in another.
  if (priority) Object.assign(fields, { priority }, priority !== feature.priority && { rank: undefined });
  if (milestone !== undefined) fields.milestone = milestoneField(project, milestone);
  if (args.add_labels ?? args.remove_labels) fields.labels = labelsAfter(feature, args);
  if (args.add_dependencies ?? args.remove_dependencies) fields.depends_on = dependenciesAfter(project, feature, args);
  const parent = args.parent ? project.get(args.parent).id : undefined;
  if (args.parent !== undefined && parent !== (parentOf(project, feature)?.id ?? feature.parent)) {
    if (feature.parent !== undefined && caller.kind !== "person") {
      const reason = `only a person can take it out of ${feature.parent}, whose budget and dependencies bind it`;
      throw refusal("permission_denied", "move", feature, [reason]);
    }
    if (["approved", "done"].includes(feature.status) && caller.kind !== "person") {
      const reason =
        `it is ${feature.status}, so it could finish ${parent} with no review. Only a person can make it a part`;
      throw refusal("permission_denied", "move", feature, [reason]);
    }
    fields.parent = parent;
  }
  const touched = args.criteria || [args.add_criteria, args.check, args.uncheck].some((list) => list?.length);
  const edit = { title, description, fields, criteria: touched ? criteriaAfter(feature, args) : undefined };
  if (status === feature.status) return edit;
  if (!["todo", "backlog", "rejected"].includes(feature.status)) {
    throw refusal("failed_precondition", `set the status ${status} on`, feature, [`it is ${feature.status}`]);
  }
  return joinEdits(edit, moveTo(feature, status));
}

/** A feature takes its parts along, to another milestone and into or out of the backlog, unless they had their own. */
function* editsOfParts(project: Project, own: Map<Feature, Edit>): Generator<[Feature, Edit]> {
  const moved = new Set<Feature>();
  for (const [feature, { fields = {} }] of own) {
    if (!("milestone" in fields) && !fields.status) continue;
    for (const part of descendantsOf(project, feature)) {
      if ("milestone" in fields && isInMilestone(part, feature.milestone ?? "")) {
        yield [part, { fields: { milestone: fields.milestone } }];
      }
      const follows = fields.status && isOpen(part) && part.status === feature.status;
      if (!follows || own.get(part)?.fields?.status || moved.has(part)) continue;
      moved.add(part);
      yield [part, moveTo(part, fields.status!, { remark: `with ${feature.id}` })];
    }
  }
}

/** What new links mean for the features that gain or lose a part. Links that close a cycle are refused. */
function editsOfParents(project: Project, relinked: [Feature, Edit][]): [Feature, Edit][] {
  const proposal = new Proposal(project);
  const [gaining, losing] = [new Set<Feature>(), new Set<Feature>()];
  for (const [feature, { fields = {} }] of relinked) {
    const former = parentOf(project, feature);
    const parent = "parent" in fields ? fields.parent : former?.id;
    proposal.put({ ...feature, dependsOn: fields.depends_on ?? feature.dependsOn, parent });
    if (parent === former?.id) continue;
    if (former) losing.add(former);
    if (parent && isOpen(feature)) gaining.add(project.get(parent));
  }
  proposal.demandNoCycle(relinked.length === 1 ? `update ${relinked[0]![0].id}` : "update the features");
  const completions = [...losing].flatMap((parent): [Feature, Edit][] => {
    const completion = completionOf(parent, proposal.childrenOf(parent));
    return completion ? [[parent, completion]] : [];
  });
  return [...editsToGrow(project, [...gaining]), ...completions];
}

export function labelsAfter(
  { labels }: Feature,
  { add_labels = [], remove_labels = [] }: Pick<FeatureUpdate, "add_labels" | "remove_labels">,
): string[] {
  const kept = labels.filter((label) => !hasLabel({ labels: remove_labels }, label));
  for (const label of add_labels) if (!hasLabel({ labels: kept }, label)) kept.push(label);
  return kept;
}

export function dependenciesAfter(
  project: Project,
  { dependsOn }: Feature,
  args: Pick<FeatureUpdate, "add_dependencies" | "remove_dependencies">,
): string[] {
  const idOf = (reference: string): string => project.find(reference)?.id ?? parseId(reference)?.id ?? reference;
  const unwanted = new Set(args.remove_dependencies?.map(idOf));
  const kept = dependsOn.filter((reference) => !unwanted.has(idOf(reference)));
  const added = new Set(args.add_dependencies?.map((reference) => project.get(reference).id));
  return [...kept, ...added.difference(new Set(kept.map(idOf)))];
}

function criteriaAfter(feature: Feature, change: FeatureUpdate): Criterion[] {
  const before = criteriaOf(feature);
  const isNumbers = (text: string): boolean =>
    /^#?\d[\d\s,#-]*$/.test(text) && !before.some((box) => box.text === text);
  if (change.criteria?.length && change.criteria.every(isNumbers)) {
    const given = abridge(change.criteria.join(", "), 100);
    throw new OrchestraError(
      "invalid_argument",
      `Cannot replace the criteria of ${feature.id} with "${given}": criteria takes their wording. To tick by number, use check`,
    );
  }
  const ticked = new Set(before.filter(({ done }) => done).map(({ text }) => text));
  const criteria: Criterion[] = change.criteria?.map((text) => ({ text, done: ticked.has(text) })) ??
    before.map(({ text, done }) => ({ text, done }));
  for (const [numbers, done] of [[change.check, true], [change.uncheck, false]] as const) {
    for (const number of numbers ?? []) {
      const criterion = criteria[number - 1];
      const range = criteria.length > 0 ? `they are numbered 1 to ${criteria.length}` : "it has none";
      if (!criterion) {
        throw new OrchestraError("invalid_argument", `${feature.id} has no criterion ${number}: ${range}`);
      }
      criterion.done = done;
    }
  }
  const present = new Set(criteria.map(({ text }) => text));
  return [...criteria, ...[...new Set(change.add_criteria).difference(present)].map((text) => ({ text, done: false }))];
}
