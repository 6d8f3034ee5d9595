/** Finding an imported feature by the ID that it had in another tracker. */
import type { Feature } from "./model/feature.ts";
import { Groups } from "./views/groups.ts";
import { byId } from "./views/sorted_list.ts";
import type { Project } from "./project.ts";

/** Letter case and leading zeros do not matter: `task-007` is `TASK-7`. */
export function oldIdKey(id: string): string {
  return id.trim().toLowerCase().replace(/(?<![^-.:/])0+(?=\d+(?:\.|$))/g, "");
}

/** The features that had this ID, with or without their tracker's name or their tag. One whose own ID it was is first. */
export function withOldId(project: Pick<Project, "view" | "features">, reference: string): Feature[] {
  const { byKey } = project.view("old IDs", () => new Groups(project.features, keysOf));
  const closeness = (feature: Feature): number =>
    Number(ownIdsOf(feature).includes(reference)) +
    Number(ownIdsOf(feature).map(oldIdKey).includes(oldIdKey(reference)));
  return [...byKey.get(oldIdKey(reference)) ?? []].sort((a, b) => closeness(b) - closeness(a) || byId(a, b));
}

/** The one feature that an old ID means. Where several had it, only one whose own ID it was is meant. */
export function meantByOldId(found: Feature[], reference: string): Feature | undefined {
  const [own, other] = found.filter((feature) => ownIdsOf(feature).map(oldIdKey).includes(oldIdKey(reference)));
  if (found.length === 1 || !other) return found.length === 1 ? found[0] : own;
  return ownIdsOf(own!).includes(reference) && !ownIdsOf(other).includes(reference) ? own : undefined;
}

function ownIdsOf({ importedFrom }: Feature): string[] {
  return importedFrom ? [importedFrom, importedFrom.slice(importedFrom.indexOf(":") + 1)] : [];
}

function keysOf(feature: Feature): string[] {
  if (!feature.importedFrom && !feature.aliases) return [];
  const own = ownIdsOf(feature);
  return [...own, ...own.slice(1).map((id) => id.slice(id.lastIndexOf("/") + 1)), ...feature.aliases ?? []].map(
    oldIdKey,
  );
}
