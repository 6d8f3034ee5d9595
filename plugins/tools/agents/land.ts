import { hasCode, type Host, messageOf } from "@orchestra/sdk";
import { features, type FeatureSummary } from "../features/contract.ts";
import { git } from "../git/contract.ts";
import { JobFailure } from "./job_failure.ts";

/** Sees a feature onto the base, with no agent. One that is in review is approved first, as `review: any` allows. */
export async function land(host: Host, project: string, feature: FeatureSummary, signal: AbortSignal): Promise<void> {
  const { id, status, commit } = feature;
  try {
    if (status === "in-review") {
      await host.call(features.submit_review, { project, id, commit, verdict: "approved" }, { signal });
    } else await host.call(git.merge_feature, { project, id }, { signal });
  } catch (error) {
    if (!hasCode(error, "failed_precondition") && !hasCode(error, "conflict")) throw error;
    // One that was sent back has simply become work again.
    const { feature: now } = await host.call(features.get_feature, { project, id });
    if (now.status === status && now.commit === commit) throw new JobFailure("refused", messageOf(error));
  }
}
