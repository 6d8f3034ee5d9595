/** How an integration reads features and brings in what changed in its tracker. */
import { named, OrchestraError, pageOf } from "@orchestra/sdk";
import { commit, type Context } from "../changes.ts";
import type { ExportedFeature, Status } from "../contract.ts";
import { questionOf } from "../gate_questions.ts";
import { milestoneField } from "../milestones.ts";
import { descriptionOf } from "../model/body.ts";
import type { Edit } from "../model/edit.ts";
import type { Feature } from "../model/feature.ts";
import { withNewIds } from "../numbering.ts";
import { moveTo } from "../model/move.ts";
import { type Handlers, reading } from "./handlers.ts";
import { ensureFirstProject } from "./projects.ts";

export const syncHandlers = {
  export_features: reading((project, page) => {
    // What a broken file was linked to cannot be known, and would be brought in a second time.
    const [, warning] = project.fileWarnings.find(([path]) => !project.featureAt(path)) ?? [];
    if (warning) throw new OrchestraError("failed_precondition", `Cannot export until this is mended: ${warning}`);
    return named("features", pageOf(project.features, page, exported));
  }),

  async sync_feature(args, context) {
    const { id, if_revision, imported_from, title, description, labels, moved_by = "" } = args;
    const { caller, state: board } = context;
    // A tracker names no commit, so its approval only asks for a review.
    const needsReview = args.status === "approved" ||
      (id !== undefined && args.status === "done" && !await mayClose(context, args.project, id));
    const status = needsReview ? "in-review" : args.status;
    return board.write(caller, args.project, async (project) => {
      const { slug } = project;
      const grouping = args.milestone === undefined ? {} : { milestone: milestoneField(project, args.milestone) };
      if (id === undefined) {
        const draft = { title: title ?? "Untitled", description, labels, status, imported_from, ...grouping };
        const operations = ensureFirstProject(context, project);
        const [made] = await withNewIds(context, slug, 1, ([id], draw) => {
          return commit(context, slug, { creations: [[id!, draft]], operations, draw });
        });
        return { feature: exported(board.get(slug).get(made!)) };
      }
      const feature = project.get(id);
      if (feature.revision !== if_revision) {
        throw new OrchestraError("conflict", `${feature.id} changed during the sync`);
      }
      const move = status ? moveFromOutside(feature, status, moved_by) : {};
      const edit = { ...move, title, description, fields: { ...move.fields, ...grouping, ...labels && { labels } } };
      await commit(context, slug, { edits: [[feature, edit]] });
      return { feature: exported(project.get(id)) };
    });
  },
} satisfies Handlers;

function exported(feature: Feature): ExportedFeature {
  const { id, title, labels, status, milestone, revision, importedFrom: imported_from } = feature;
  return { id, title, description: descriptionOf(feature), labels, status, milestone, revision, imported_from };
}

/** An agent can close a ticket itself, so where the project has a reviewer or a gate, that only asks for a review. */
function mayClose(context: Context, name: string | undefined, id: string): Promise<boolean> {
  return context.state.read(context.caller, name, async (project) => {
    if (project.rules.review !== "any") return false;
    const question = questionOf(context, { project, feature: project.get(id), plan: { unmet: [], edit: {} } });
    return (await context.state.gates.ask(context, "close", question)).unmet.length === 0;
  });
}

function moveFromOutside(feature: Feature, to: Status, by: string): Edit {
  // Approved work is done when it lands, whatever its ticket says.
  if (to === feature.status || (feature.status === "approved" && (to === "in-review" || to === "done"))) {
    return { log: [{ summary: by }] };
  }
  const released = to === "done" || to === "in-review" ? {} : { assignee: undefined, claimed_by: undefined };
  return moveTo(feature, to, { remark: `${by}, not through the gates`, fields: released });
}
