import { type Operation, OrchestraError } from "@orchestra/sdk";
import { commit } from "../changes.ts";
import type { ImportedMilestone } from "../contract.ts";
import { ImportPlan } from "../import_plan.ts";
import { documentOf, milestoneField, milestoneWrites } from "../milestones.ts";
import { milestoneKey } from "../model/milestone.ts";
import { withNewIds } from "../numbering.ts";
import type { Project } from "../project.ts";
import { type Handlers, writing } from "./handlers.ts";
import { ensureFirstProject } from "./projects.ts";

export const importHandlers = {
  import_features: writing(async (project, { source, tasks, milestones = [], dry_run }, context) => {
    if (context.caller.kind !== "person") {
      throw new OrchestraError(
        "permission_denied",
        `Only a person can import, as it passes no gate: run "orchestra import"`,
      );
    }
    const { slug } = project;
    const plan = new ImportPlan(project, source, tasks);
    await plan.breakCycles();
    const imported = plan.fresh.map(({ old_id, title }) => ({ id: undefined as string | undefined, old_id, title }));
    const writes = newMilestones(project, plan, milestones);
    if (!dry_run && imported.length > 0) {
      const document = ensureFirstProject(context, project);
      const ids = await withNewIds(context, slug, imported.length, (ids, draw) => {
        return commit(context, slug, { creations: plan.drafts(ids), operations: [...document, ...writes], draw });
      });
      for (const [index, id] of ids.entries()) imported[index]!.id = id;
    }
    return { project: slug, imported, skipped: plan.skipped, unmapped: plan.unmapped };
  }),
} satisfies Handlers;

/** A second run brings only the milestones of its new tasks, so that one removed here meanwhile stays away. */
function newMilestones(project: Project, plan: ImportPlan, milestones: ImportedMilestone[]): Operation<string>[] {
  const named = new Set(plan.fresh.map(({ milestone = "" }) => milestoneKey(milestone)));
  const wanted = new Map<string, ImportedMilestone>();
  for (const milestone of milestones) {
    const key = milestoneKey(milestone.name);
    if (plan.skipped > 0 && !named.has(key)) continue;
    if (!wanted.has(key) && !documentOf(project, key)) {
      wanted.set(key, { ...milestone, name: milestoneField(project, milestone.name)! });
    } else if (plan.skipped === 0) plan.unmapped.push(`The milestone ${milestone.name} was joined to one of that name`);
  }
  return milestoneWrites(project, [...wanted.values()]);
}
