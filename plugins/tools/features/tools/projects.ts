import { abridge, ABSENT, named, type Operation, OrchestraError, pageOf, type ResultOf } from "@orchestra/sdk";
import { slugify } from "@orchestra/sdk/documents";
import { commit, type Context } from "../changes.ts";
import { featureEvents, type features, REVIEW_POLICIES } from "../contract.ts";
import { holderOf, holdersIn } from "../claims.ts";
import { underWay } from "../conflicts.ts";
import { projectPath, trashPath } from "../model/paths.ts";
import { newProjectText, type Settings, withSettings } from "../model/settings.ts";
import { retireNumbers } from "../numbering.ts";
import type { Project } from "../project.ts";
import { gatesOf, inheritRules, LANDING_SETTINGS } from "../project_rules.ts";
import { countsOf, settingsOf } from "../summary.ts";
import { type Handlers, reading, writing } from "./handlers.ts";

type ProjectStatus = ResultOf<typeof features.update_project>;

export const projectHandlers = {
  async create_project({ name, description }, context) {
    const { caller, host, state: board } = context;
    const slug = slugify(name);
    if (!slug || /^[\\/~]|(^|[\\/])\.\.([\\/]|$)/.test(name)) {
      const rule = "it needs a letter or a digit, and cannot be a path";
      throw new OrchestraError("invalid_argument", `Cannot name a project ${JSON.stringify(name)}: ${rule}`);
    }
    const demandNew = (): void => {
      const existing = board.find(slug);
      if (existing) throw new OrchestraError("conflict", `The project ${existing.slug} already exists`);
    };
    await board.mirror.ready();
    demandNew();
    const inherited = caller.kind === "person" ? {} : await inheritRules(context, slug);
    await board.mirror.transact(async () => {
      demandNew();
      const write = withSettings(newProjectText(slug, { name, description }), inherited);
      await commit(context, slug, { operations: [{ path: projectPath(slug), expected: ABSENT, write }] });
    });
    host.publish(featureEvents["project.created"], { project: slug, actor: caller.name });
    return { project: { slug, name } };
  },

  list_projects: async (page, { state: board }) => {
    await board.ready();
    const warnings = board.projects.flatMap((project) => project.warnings ?? []).slice(0, 11);
    const projects = pageOf(board.projects, page, (project) => ({ ...describe(project), features: project.size }));
    return { ...named("projects", projects), warnings: warnings.length > 0 ? warnings : undefined };
  },

  get_project_status: reading(async (project, _, { caller, state: board }) => {
    // Other plugins ask this only for the slug and the settings.
    const absent = caller.relayed ? undefined : await board.claims.absentAmong(project, holdersIn(project));
    const left = absent?.size ? underWay(project).filter((feature) => absent.has(holderOf(feature) ?? "")) : undefined;
    return {
      ...statusOf(project),
      total: project.size,
      counts: countsOf(project),
      gone: left && [...new Set(left.map(({ assignee }) => assignee!))],
      warnings: project.warnings,
    };
  }),

  update_project: writing(async (project, args, context) => {
    const { project: _, ...changes } = args;
    const { rules } = project;
    if (REVIEW_POLICIES.indexOf(changes.review ?? rules.review) < REVIEW_POLICIES.indexOf(rules.review)) {
      demandPerson(context, `relax review from ${rules.review} to ${changes.review}`);
    }
    if ((changes.context_budget ?? 0) > rules.context_budget) demandPerson(context, "raise context_budget");
    for (const key of LANDING_SETTINGS) {
      if (changes[key] !== undefined && changes[key] !== rules[key]) demandPerson(context, `change ${key}`);
    }
    return statusOf(await saveSettings(context, project, changes));
  }),

  async delete_project({ project: name, confirm }, context) {
    const { caller, host, state: board } = context;
    // Making it again would put its features under looser rules.
    const [gate] = caller.kind === "person"
      ? []
      : await board.read(caller, name, (project) => gatesOf(context, project));
    return board.write(caller, name, async ({ slug }) => {
      const project = board.get(slug);
      const files = [...project.versions].filter(([path]) => path.includes("/features/")).length;
      if (files > 0 && !confirm) {
        throw new OrchestraError(
          "failed_precondition",
          `Cannot delete ${slug}: it has ${files} features. Pass confirm: true`,
        );
      }
      if (gate) demandPerson(context, `delete ${slug}, as ${gate}`);
      const { name } = project.settings;
      await retireNumbers(context, project);
      const operations = [...project.versions].map(([path, expected]) => ({ path, expected, moveTo: trashPath(path) }));
      await commit(context, slug, { operations, guarded: true });
      host.publish(featureEvents["project.deleted"], { project: slug, actor: caller.name });
      return { project: { slug, name }, deleted_features: files };
    });
  },
} satisfies Handlers;

export async function saveSettings(context: Context, project: Project, changes: Partial<Settings>): Promise<Project> {
  const { slug, rules } = project;
  const path = projectPath(slug);
  const write = withSettings(project.text ?? newProjectText(slug, rules), changes);
  if (write !== project.text) {
    await commit(context, slug, { operations: [{ path, expected: project.versions.get(path) ?? ABSENT, write }] });
    context.host.publish(featureEvents["project.updated"], { project: slug, actor: context.caller.name });
  }
  return context.state.get(slug);
}

/** The write that gives a project a document of its own, if it has none, so that it exists without features. */
export function ensureDocument(project: Project, name = project.slug): Operation<string>[] {
  if (project.versions.keys().some((path) => /^projects\/[^/]+\/project\./.test(path))) return [];
  return [{ path: projectPath(project.slug), expected: ABSENT, write: newProjectText(project.slug, { name }) }];
}

/** The write that makes the workspace's first project, if this one only stands in for that so far. */
export function ensureFirstProject({ state: board }: Context, project: Project): Operation<string>[] {
  return project.versions.size === 0 ? ensureDocument(project, board.workspaceName) : [];
}

function describe({ slug, settings: { name, description } }: Project): ProjectStatus["project"] {
  return { slug, name, description: description && abridge(description, 1000) };
}

function statusOf(project: Project): ProjectStatus {
  return { project: describe(project), settings: settingsOf(project) };
}

function demandPerson({ caller }: Context, action: string): void {
  if (caller.kind === "person") return;
  throw new OrchestraError("permission_denied", `Only a person can ${action}, in the dashboard or in project.md`);
}
