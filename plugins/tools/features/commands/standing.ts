import type { Host } from "@orchestra/sdk/client";
import type { ResultOf } from "@orchestra/sdk/contract";
import { git, type Landing } from "../../git/contract.ts";
import { features } from "../contract.ts";

/** What a project's features do not say themselves. */
export interface Standing {
  /** How the landing of each approved feature stands, by its ID. */
  landings: Map<string, Landing>;
  /** The assignees of work under way who are no longer there. */
  gone: string[];
}

/** A caller that has the project's status already passes it as `known`. */
export async function standingOf(
  host: Host,
  project: string,
  known?: ResultOf<typeof features.get_project_status>,
): Promise<Standing> {
  const { project: { slug }, counts, gone = [] } = known ?? await host.call(features.get_project_status, { project });
  // `tools.git` may be off, and starts only if there is something to ask it.
  const queue = counts.approved > 0 ? await host.call(git.get_landing_queue, {}).catch(() => undefined) : undefined;
  const own = queue?.features.filter((each) => each.project === slug) ?? [];
  return { landings: new Map(own.map(({ id, state, reason }) => [id, { state, reason }])), gone };
}
