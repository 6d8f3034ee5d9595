import { abridge, OrchestraError } from "@orchestra/sdk";
import { commit, type Context } from "../changes.ts";
import { featureEvents, type FeatureSummary, type PlannedFeature } from "../contract.ts";
import { milestoneField } from "../milestones.ts";
import type { Draft } from "../model/edit.ts";
import { milestoneKey } from "../model/milestone.ts";
import { withNewIds } from "../numbering.ts";
import { editsToGrow } from "../parts.ts";
import type { Project } from "../project.ts";
import { Proposal } from "../proposal.ts";
import { summarize } from "../summary.ts";
import { type Handlers, writing } from "./handlers.ts";
import { ensureFirstProject } from "./projects.ts";

export const createHandlers = {
  create_feature: writing(async (project, { project: _, ...planned }, context) => {
    const [feature] = await create(context, project, [planned]);
    return { feature: feature! };
  }),

  create_features: writing(async (project, { features }, context) => ({
    features: await create(context, project, features),
  })),
} satisfies Handlers;

async function create(context: Context, project: Project, plan: PlannedFeature[]): Promise<FeatureSummary[]> {
  const { slug } = project;
  const operations = ensureFirstProject(context, project);
  const ids = await withNewIds(context, slug, plan.length, (ids, draw) => {
    const drafts = draftsOf(project, plan, ids);
    const parents = new Set(drafts.values().flatMap(({ parent }) => parent && !drafts.has(parent) ? [parent] : []));
    // A lone feature that nothing names can close no cycle.
    if (plan.length > 1 || parents.size > 0 || plan[0]!.key !== undefined) demandNoCycle(project, drafts);
    const edits = editsToGrow(project, [...parents].map((id) => project.get(id)));
    return commit(context, slug, { creations: [...drafts], edits, operations, draw, guarded: parents.size > 0 });
  });
  if (operations.length > 0) {
    context.host.publish(featureEvents["project.created"], { project: slug, actor: context.caller.name });
  }
  const created = context.state.get(slug);
  return ids.map((id) => summarize(created, created.get(id)));
}

/** By new ID. A key of the plan wins over an ID that is spelled the same. */
function draftsOf(project: Project, plan: PlannedFeature[], ids: string[]): Map<string, Draft> {
  const byKey = new Map<string, string>();
  for (const [index, { key }] of plan.entries()) {
    if (key === undefined) continue;
    if (byKey.has(key)) throw new OrchestraError("invalid_argument", `Two features have the key "${key}"`);
    byKey.set(key, ids[index]!);
  }
  // Where the keys are numbers, a mistyped one would otherwise name some older feature.
  const hasNumbers = byKey.keys().some((key) => /^\d+$/.test(key));
  function idOf(reference: string): string {
    if (byKey.has(reference)) return byKey.get(reference)!;
    if (!hasNumbers || !/^\d+$/.test(reference)) return project.get(reference).id;
    throw new OrchestraError("not_found", `No feature of the plan has the key "${reference}". Write an ID in full`);
  }
  const spellings = new Map<string, string | undefined>();
  const spelled = (name: string): string | undefined =>
    spellings.getOrInsertComputed(milestoneKey(name), () => milestoneField(project, name));

  const drafts = new Map(
    plan.map(({ key: _, labels, criteria = [], depends_on = [], parent, milestone, ...rest }, at) => {
      const draft: Draft = {
        ...rest,
        labels: [...new Set(labels)],
        criteria: criteria.map((text) => ({ text, done: false })),
        depends_on: [...new Set(depends_on.map(idOf))],
        parent: parent ? idOf(parent) : undefined,
        milestone: milestone ? spelled(milestone) : undefined,
      };
      return [ids[at]!, draft];
    }),
  );
  for (const [id, draft] of drafts) inherit(project, drafts, id, draft);
  return drafts;
}

/** As in a split, a part has its parent's priority and milestone unless it names its own, and shares its backlog. */
function inherit(project: Project, drafts: Map<string, Draft>, id: string, draft: Draft): void {
  const line = new Set([id]);
  for (let above = draft.parent; above !== undefined && !line.has(above); above = drafts.get(above)?.parent) {
    line.add(above);
    const { priority, milestone, status } = drafts.get(above) ?? project.get(above);
    draft.priority ??= priority;
    draft.milestone ??= milestone;
    if (status !== undefined) draft.status ??= status === "backlog" ? "backlog" : "todo";
  }
}

function demandNoCycle(project: Project, drafts: Map<string, Draft>): void {
  const proposal = new Proposal(project);
  for (const [id, draft] of drafts) proposal.putDraft(id, draft);
  const action = drafts.size === 1 ? "create the feature" : "create the features";
  proposal.demandNoCycle(action, ({ id, title }) => drafts.has(id) ? `"${abridge(title, 60)}"` : id);
}
