import { abridge, named, pageOf, REPLY_BYTES } from "@orchestra/sdk";
import { commit } from "../changes.ts";
import { abridgeIds, cycleThrough, prerequisitesOf } from "../dependencies.ts";
import type { Feature } from "../model/feature.ts";
import type { Project } from "../project.ts";
import { refusal } from "../steps.ts";
import { summarize } from "../summary.ts";
import { dependencyView } from "../views/dependency_view.ts";
import { editing, type Handlers, reading } from "./handlers.ts";
import { dependenciesAfter } from "./update.ts";

const MAX_PATH_IDS = 100;

export const dependencyHandlers = {
  add_dependency: editing(async (feature, { depends_on }, project, context) => {
    const dependency = project.get(depends_on);
    if (feature.dependsOn.some((reference) => project.find(reference) === dependency)) return;
    const cycle = cycleThrough(project, feature, dependency);
    if (cycle) {
      const reason = `it would close the cycle ${abridgeIds(cycle, " → ")}`;
      throw refusal("failed_precondition", `add ${dependency.id} as a dependency of`, feature, [reason]);
    }
    const edit = { fields: { depends_on: [...feature.dependsOn, dependency.id] } };
    await commit(context, project.slug, { edits: [[feature, edit]], guarded: true });
  }),

  remove_dependency: editing((feature, { depends_on }, project) => {
    const kept = dependenciesAfter(project, feature, { remove_dependencies: [depends_on] });
    if (kept.length < feature.dependsOn.length) return { fields: { depends_on: kept } };
    const reason = `its dependencies are: ${abridgeIds(feature.dependsOn) || "none"}`;
    throw refusal("not_found", `remove the dependency ${depends_on} of`, feature, [reason]);
  }),

  get_dependency_graph: reading((project, { id, ...page }) => {
    const view = dependencyView(project);
    const nearby = id === undefined ? undefined : around(project, project.get(id));
    const path = view.criticalPath(nearby);
    const { items, ...paging } = pageOf(nearby ?? view.linked, page, ({ id }) => {
      const feature = project.get(id);
      return {
        node: { id, title: abridge(feature.title, 120), status: feature.status },
        edges: edgesOf(project, feature),
      };
    }, REPLY_BYTES / 2);
    const nodes = items.map(({ node }) => node);
    const edges = items.flatMap((item) => item.edges).slice(0, page.limit === undefined ? 200 : undefined);
    const critical = { critical_path: path.slice(0, MAX_PATH_IDS), critical_path_length: path.length };
    return {
      nodes,
      edges,
      ...critical,
      mermaid: abridge(mermaidOf(nodes, edges), page.limit ? Infinity : REPLY_BYTES / 2),
      ...paging,
    };
  }),

  get_blocked_features: reading((project, page) => {
    const { blocked } = dependencyView(project);
    return {
      ...named("features", pageOf(blocked, page, ({ id }) => summarize(project, project.get(id)))),
      warnings: project.warnings,
    };
  }),
} satisfies Handlers;

function edgesOf(project: Project, feature: Feature): { from: string; to: string }[] {
  const dependencies = feature.dependsOn.map((reference) => project.find(reference)?.id ?? reference);
  return [...dependencies, ...project.childrenOf(feature).map(({ id }) => id)].map((to) => ({ from: feature.id, to }));
}

/** A feature, all that it waits on, and all that waits on it. */
function around(project: Project, centre: Feature): Feature[] {
  const before = new Set([centre]);
  for (const feature of before) for (const each of prerequisitesOf(project, feature)) before.add(each);
  const after = new Set([centre]);
  for (const feature of after) for (const each of project.dependentsOf(feature)) after.add(each);
  return [...before.union(after)];
}

/** Arrows run in the order of work. Anything but plain words is written as an entity, and so stays text. */
function mermaidOf(nodes: { id: string; title: string }[], edges: { from: string; to: string }[]): string {
  const nodeId = (id: string): string => id.replace(/[^A-Za-z0-9]/g, "_").replace(/^(?!FEAT)/, "missing_");
  const escape = (text: string): string => text.replace(/[^\p{L}\p{N} ,.-]/gu, (char) => `#${char.codePointAt(0)};`);
  return [
    "graph LR",
    ...nodes.map(({ id, title }) => `  ${nodeId(id)}["${id} ${escape([...title].slice(0, 40).join(""))}"]`),
    ...edges.map(({ from, to }) => `  ${nodeId(to)} --> ${nodeId(from)}`),
  ].join("\n");
}
