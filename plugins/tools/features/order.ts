/** The order of work. Within a priority, the features that have a `rank` come first, and the rest follow by age. */
import { PRIORITIES } from "./contract.ts";
import { descendantsOf, isOpen } from "./dependencies.ts";
import type { Edit } from "./model/edit.ts";
import type { Feature } from "./model/feature.ts";
import type { Project } from "./project.ts";
import { byId } from "./views/sorted_list.ts";

/** Ranks that are closer than this are spread out again, so that none grows too long to read. */
const MIN_GAP = 1 / 256;

export function byPriority(a: Feature, b: Feature): number {
  return (a.priority === b.priority ? 0 : PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority)) ||
    (a.rank === b.rank ? 0 : (a.rank ?? Infinity) - (b.rank ?? Infinity)) || a.createdAt - b.createdAt || byId(a, b);
}

/** The edits that put a feature next to another, or else first in its priority. As few others are touched as can be. */
export function editsToPlace(
  project: Project,
  feature: Feature,
  place?: { anchor: Feature; side: "before" | "after" },
): [Feature, Edit][] {
  const { priority, status } = place?.anchor ?? feature;
  // An epic is not work itself, so moving it means moving the parts that stood with it.
  const followers = new Set(
    descendantsOf(project, feature).filter((part) =>
      isOpen(part) && part !== place?.anchor && part.priority === feature.priority && part.rank === feature.rank
    ),
  );
  const peers = project.select("by priority", () => true, byPriority).filter((each) =>
    each !== feature && !followers.has(each) && each.priority === priority &&
    (each.status === status || (each.rank !== undefined && isOpen(each)))
  );
  const index = place ? peers.indexOf(place.anchor) + Number(place.side === "after") : 0;
  const [previous, next] = [peers[index - 1]?.rank, peers[index]?.rank];
  const ranks = new Map<Feature, number>();
  if (index === 0) ranks.set(feature, Math.ceil(next ?? 2) - 1);
  else if (next === undefined) {
    // Whatever stands above it needs a rank too, to stay there.
    let last = Math.floor(peers.findLast(({ rank }) => rank !== undefined)?.rank ?? 0);
    for (const each of peers.slice(0, index)) if (each.rank === undefined) ranks.set(each, ++last);
    ranks.set(feature, last + 1);
  } else if (next - previous! > MIN_GAP) ranks.set(feature, (previous! + next) / 2);
  else {
    const ranked = peers.filter(({ rank }) => rank !== undefined).toSpliced(index, 0, feature);
    for (const [position, each] of ranked.entries()) ranks.set(each, position + 1);
  }
  for (const part of followers) ranks.set(part, ranks.get(feature)!);
  return [...ranks].map(([each, rank]) => [each, { fields: { ...each.priority !== priority && { priority }, rank } }]);
}
