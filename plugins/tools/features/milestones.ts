/** A milestone exists while a feature names it or it has a document. */
import { abridge, ABSENT, type Operation, OrchestraError } from "@orchestra/sdk";
import { didYouMean } from "@orchestra/sdk/base";
import { slugify } from "@orchestra/sdk/documents";
import { type Milestone, type Status, STATUSES } from "./contract.ts";
import { abridgeIds, blockersOf, isOpen } from "./dependencies.ts";
import type { Feature } from "./model/feature.ts";
import { type MilestoneDocument, type MilestoneFields, milestoneKey, milestoneText } from "./model/milestone.ts";
import { milestonePath } from "./model/paths.ts";
import { openPartsOf } from "./parts.ts";
import type { Project } from "./project.ts";
import { Groups } from "./views/groups.ts";
import { byId } from "./views/sorted_list.ts";

const MAX_BLOCKERS = 10;

export function isInMilestone({ milestone = "" }: Feature, name: string): boolean {
  return milestone === name || milestoneKey(milestone) === milestoneKey(name);
}

export function featuresIn(project: Project, name: string): Feature[] {
  return [...membersOf(project).get(milestoneKey(name)) ?? []].sort(byId);
}

export function documentOf(project: Project, name: string): MilestoneDocument | undefined {
  return project.milestones.values().find((each) => milestoneKey(each.name) === milestoneKey(name));
}

/** How the project spells a milestone, if it has one of that name. */
export function findMilestone(project: Project, name: string): string | undefined {
  const [member] = membersOf(project).get(milestoneKey(name)) ?? [];
  return documentOf(project, name)?.name ?? member?.milestone;
}

/** Like `findMilestone`, but says why there is none. */
export function getMilestone(project: Project, name: string): string {
  const found = findMilestone(project, name);
  if (found !== undefined) return found;
  const names = milestoneNames(project);
  const known = names.length > 0 ? `${didYouMean(name, names)} Milestones: ${abridgeIds(names)}` : "";
  throw new OrchestraError("not_found", `There is no milestone ${JSON.stringify(name)} in ${project.slug}.${known}`);
}

/** The value for a feature's header: the project's spelling, a new name as it is, and undefined for an empty one. */
export function milestoneField(project: Project, name: string): string | undefined {
  return name === "" ? undefined : findMilestone(project, name) ?? name;
}

export function milestoneNames(project: Project): string[] {
  const names = new Map(membersOf(project).entries().map(([key, [member]]) => [key, member!.milestone!]));
  for (const { name } of project.milestones.values()) names.set(milestoneKey(name), name);
  return [...names.values()];
}

/** The writes that give milestones these fields. Each is the milestone now called `was`, or else by its `name`. */
export function milestoneWrites(
  project: Project,
  changes: (MilestoneFields & { was?: string })[],
): Operation<string>[] {
  const taken = new Set<string>();
  function freePath(name: string): string {
    for (let count = 1;; count++) {
      const path = milestonePath(project.slug, `${slugify(name) || "milestone"}${count > 1 ? `-${count}` : ""}`);
      const warning = new Map(project.fileWarnings).get(path);
      if (warning) {
        throw new OrchestraError("failed_precondition", `Cannot write ${name}; mend its file first. ${warning}`);
      }
      if (project.versions.has(path) || taken.has(path)) continue;
      taken.add(path);
      return path;
    }
  }
  return changes.flatMap(({ was, ...fields }) => {
    const { path = freePath(fields.name), text } = documentOf(project, was ?? fields.name) ?? {};
    const write = milestoneText(text, fields);
    return write === text ? [] : { path, expected: project.versions.get(path) ?? ABSENT, write };
  });
}

export function reportOn(project: Project, name: string): Milestone {
  const features = featuresIn(project, name);
  const { due, description } = documentOf(project, name) ?? {};
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<Status, number>;
  for (const { status } of features) counts[status]++;
  const total = features.length - counts.rejected;
  const finished = features.length > 0 && counts.done === total;
  const blockers = blockersIn(project, name, features.filter(isOpen));
  return {
    name,
    due,
    description: description && abridge(description, 1000),
    total,
    done: counts.done,
    counts,
    finished,
    percent: total > 0 ? Math.floor(100 * counts.done / total) : 0,
    overdue: !finished && due !== undefined && Date.now() > new Date(`${due}T23:59:59.999`).getTime(),
    blockers: [...blockers].slice(0, MAX_BLOCKERS).map(([id, reason]) => {
      const title = project.find(id)?.title;
      return { id, title: title && abridge(title, 120), reason };
    }),
    blockers_total: blockers.size,
  };
}

/** What working through the milestone's own features would not clear, by ID. */
function blockersIn(project: Project, name: string, open: Feature[]): Map<string, string> {
  const blockers = new Map<string, string>();
  for (const feature of open) {
    if (feature.question) blockers.set(feature.id, "waits for an answer");
    else if (feature.status === "in-review") blockers.set(feature.id, "waits for a review");
    else if (feature.status === "approved") blockers.set(feature.id, "waits to land");
    for (const id of [...blockersOf(project, feature), ...openPartsOf(project, feature).map((part) => part.id)]) {
      const trouble = troubleWith(project.find(id), feature, name);
      if (trouble && !blockers.has(id)) blockers.set(id, `${trouble}, and ${feature.id} waits on it`);
    }
  }
  return blockers;
}

/** Why work on the milestone would not finish a feature that another of its features waits on. */
function troubleWith(awaited: Feature | undefined, waiting: Feature, milestone: string): string | undefined {
  if (!awaited) return "cannot be found";
  if (awaited.status === "rejected") return "was rejected";
  if (!isInMilestone(awaited, milestone)) return "is outside the milestone";
  return awaited.status === "backlog" && waiting.status !== "backlog" ? "is in the backlog" : undefined;
}

function membersOf(project: Project): Map<string, Set<Feature>> {
  const keysOf = ({ milestone }: Feature): string[] => milestone === undefined ? [] : [milestoneKey(milestone)];
  return project.view("milestones", () => new Groups(project.features, keysOf)).byKey;
}
