import { MAX_PAGE_ITEMS, OrchestraError } from "@orchestra/sdk";
import { pagesOf } from "@orchestra/sdk/base";
import { features, type FeatureSummary } from "../../tools/features/contract.ts";
import { pullRequestProjects } from "./feature_pull.ts";
import type { Pull } from "./shapes.ts";
import type { Context } from "./tool_parts.ts";

/**
 * Merging a feature's pull request finishes the feature, so an agent may merge only what was approved. Returns that
 * commit, or undefined for a pull request that is no feature's.
 */
export async function approvedHead(context: Context, pull: Pull): Promise<string | undefined> {
  const { features: handedIn } = await context.host.call(features.list_handed_in, {});
  const approved = handedIn.some(({ status, confirmed, commit, base }) =>
    status === "approved" && confirmed && commit === pull.head.sha && base === pull.base.ref
  );
  if (approved) return pull.head.sha;
  const feature = await featureOf(context, pull);
  if (!feature) return undefined;
  throw new OrchestraError(
    "failed_precondition",
    `Cannot merge pull request #${pull.number}: ${feature.id} is not approved at ${pull.head.sha} for ${pull.base.ref}. ` +
      "Have it reviewed, or ask a person to merge it",
  );
}

/** A feature that was never handed in has no branch on record, and is known by the ID in the branch's name. */
async function featureOf({ host }: Context, { head }: Pull): Promise<FeatureSummary | undefined> {
  const isOwner = ({ id, branch, commit }: FeatureSummary): boolean =>
    branch === head.ref || commit === head.sha || new RegExp(String.raw`\b${RegExp.escape(id)}\b`, "i").test(head.ref);
  for await (const project of pullRequestProjects(host)) {
    const pages = pagesOf((cursor) => host.call(features.list_features, { project, cursor, limit: MAX_PAGE_ITEMS }));
    for await (const page of pages) {
      const found = page.features.find(isOwner);
      if (found) return found;
    }
  }
  return undefined;
}
