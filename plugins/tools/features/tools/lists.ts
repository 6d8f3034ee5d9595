import { named, pageOf } from "@orchestra/sdk";
import type { FeatureFilter } from "../contract.ts";
import { fieldTest, linkTest } from "../filter.ts";
import { getMilestone } from "../milestones.ts";
import type { Feature } from "../model/feature.ts";
import { byPriority } from "../order.ts";
import type { Project } from "../project.ts";
import { summarize } from "../summary.ts";
import { Groups } from "../views/groups.ts";
import { byId, type Order } from "../views/sorted_list.ts";
import { type Handlers, reading } from "./handlers.ts";
import { matchesOf } from "./search.ts";

/** So few are filtered afresh: a selection kept for each agent and state would crowd out the costly ones. */
const FEW = 100;

export const listHandlers = {
  list_features: reading((project, { status, priority, assignee, label, milestone, ...page }, { caller }) => {
    if (milestone) getMilestone(project, milestone);
    const labels = label ? [label] : undefined;
    const filter = { status: status && [status], priority: priority && [priority], assignee, labels, milestone };
    const features = select(project, filter, caller.name, byId);
    return {
      ...named("features", pageOf(features, page, (each) => summarize(project, each))),
      warnings: project.warnings,
    };
  }),

  query_features: reading(async (project, args, { caller, state }) => {
    const { query, id_prefix, label_prefix, limit, cursor, ...filter } = args;
    if (filter.milestone) getMilestone(project, filter.milestone);
    const candidates = query === undefined
      ? select(project, filter, caller.name, byPriority)
      : (await matchesOf(project, state.saved, query, project.size)).hits.filter(
        fieldTest(filter, caller.name),
      );
    const passes = linkTest(project, filter);
    const hasPrefix = (texts: readonly string[], prefix?: string): boolean =>
      !prefix || texts.some((text) => text.toLowerCase().startsWith(prefix.toLowerCase()));
    const features = (filter.ready ?? filter.blocked ?? id_prefix ?? label_prefix) === undefined
      ? candidates
      : candidates.filter((each) =>
        hasPrefix([each.id], id_prefix) && hasPrefix(each.labels, label_prefix) && passes(each)
      );
    return {
      ...named("features", pageOf(features, { limit, cursor }, (each) => summarize(project, each))),
      warnings: project.warnings,
    };
  }),

  list_labels: reading((project, page) => {
    const { byKey } = project.view("labels", () => new Groups(project.features, ({ labels }) => labels));
    const labels = [...byKey].map(([name, { size }]) => ({ name, features: size }))
      .sort((a, b) => b.features - a.features || a.name.localeCompare(b.name));
    return named("labels", pageOf(labels, page, (label) => label));
  }),
} satisfies Handlers;

function select(project: Project, filter: FeatureFilter, caller: string, order: Order<Feature>): readonly Feature[] {
  const { status, priority, labels, assignee, milestone } = filter;
  const wanted = fieldTest(filter, caller);
  const inStatus = status && [...new Set(status)].map((each) => project.byStatus[each]);
  if (inStatus?.every(({ size }) => size <= FEW)) return inStatus.flatMap((set) => [...set]).filter(wanted).sort(order);
  const name = [order === byId, status, priority, labels, assignee, assignee === "me" && caller, milestone];
  return project.select(JSON.stringify(name), wanted, order);
}
