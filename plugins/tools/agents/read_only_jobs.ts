/** Reviewing and planning. Each is done in a copy that is thrown away, so no edit of theirs can count. */
import { features, type FeatureSummary } from "../features/contract.ts";
import { git } from "../git/contract.ts";
import { Conversation } from "./conversation.ts";
import type { FeatureJob, Job } from "./job.ts";
import { JobFailure } from "./job_failure.ts";
import { planPrompt, reviewPrompt } from "./prompts.ts";

const MAX_REVIEW_TURNS = 3;

export async function review(job: FeatureJob, { commit, branch }: FeatureSummary): Promise<void> {
  const { host, project, id } = job;
  if (!await job.mayPrompt()) return;
  await using copy = await borrowCopy(job, { commit, branch });
  await using conversation = await Conversation.open(job, "review", copy.folder);
  for (let turn = 0; turn < MAX_REVIEW_TURNS; turn++) {
    await conversation.turn(turn === 0 ? reviewPrompt(id, commit) : `${id} has no verdict yet. Call submit_review.`);
    const { feature } = await host.call(features.get_feature, { project, id });
    if (feature.status !== "in-review" || feature.commit !== commit || !await job.mayPrompt()) return;
  }
  throw new JobFailure("fatal", `${job.agent.name} gave no verdict in ${MAX_REVIEW_TURNS} turns`);
}

export async function plan(job: Job, idea: string): Promise<void> {
  await using copy = await borrowCopy(job);
  await using conversation = await Conversation.open(job, "plan", copy.folder);
  const hasActed = await conversation.turn(planPrompt(idea));
  if (!hasActed) await conversation.turn("Nothing is proposed yet. Read the repository, and call create_feature.");
}

async function borrowCopy(
  { host, id }: Job,
  code?: Pick<FeatureSummary, "commit" | "branch">,
): Promise<AsyncDisposable & { folder: string }> {
  const name = id.toLowerCase().replace(/[^\w-]/g, "-");
  const { folder } = await host.call(git.lend_worktree, { name, ...code });
  return { folder, [Symbol.asyncDispose]: async () => void await host.call(git.return_worktree, { name }) };
}
