import { type ArgsOf, hasCode, OrchestraError, type ResultOf, type ToolContext } from "@orchestra/sdk";
import { sortChanges } from "../_delivery/byproducts.ts";
import { PLAN } from "../_delivery/checkout.ts";
import { removePlace } from "./clean_up.ts";
import { type git, gitEvents } from "./contract.ts";
import { lookUp } from "./look_up.ts";
import { scratchCommit, withPlanOf } from "./merge.ts";
import type { Place, Placed, Places } from "./places.ts";
import type { BranchRecord } from "./records.ts";
import { nameChanges, unmet, type Worktree } from "./repository.ts";
import type { GitState } from "./state.ts";

type Args = ArgsOf<typeof git.create_branch>;

export async function createBranch(
  args: Args,
  context: ToolContext<GitState>,
): Promise<ResultOf<typeof git.create_branch>> {
  const { host, state: { places } } = context;
  const { placed } = await lookUp(host, args);
  return await places.turn.run(async () => {
    const existing = await existingBranch(places, placed, args.base);
    const { record: { branch, base }, worktree } = await placeFor(context, placed, existing, args).catch((error) => {
      if (!hasCode(error, "failed_precondition")) throw error;
      throw unmet(`Cannot make a branch for ${placed.id}: ${error.message}`);
    });
    if (!existing) {
      host.publish(gitEvents["git.branch_created"], { project: placed.project, feature: { id: placed.id }, branch });
    }
    return { branch, base, worktree: worktree.checkout.folder, created: !existing };
  });
}

/** The branch that the feature has. One that a claim gave it makes way for another base, while it has no work. */
async function existingBranch(
  places: Places,
  feature: Placed,
  base: string | undefined,
): Promise<BranchRecord | undefined> {
  const { repository, records } = places;
  const record = await places.recordOf(feature);
  if (!record || base === undefined || base === record.base) return record;
  const worktree = await repository.worktreeOf(record.branch);
  const isEmpty = await repository.tipOf(record.branch) === record.start &&
    worktree?.linked && (await sortChanges(worktree.checkout)).work.length === 0;
  if (!isEmpty || !await repository.tipOfBase(base, feature.settings)) {
    throw new OrchestraError("conflict", `${feature.id} already has ${record.branch}, whose base is ${record.base}`);
  }
  await removePlace(repository, record, record.start);
  await records.close(feature);
  return undefined;
}

async function placeFor(
  { caller, state: { places } }: ToolContext<GitState>,
  feature: Placed,
  existing: BranchRecord | undefined,
  { worktree: separate, base }: Args,
): Promise<Place> {
  const { repository, records } = places;
  const own = await repository.worktreeAt(caller.worktree);
  const isShelved = existing && await repository.tipOf(existing.branch) &&
    !await repository.worktreeOf(existing.branch);
  if (existing && (separate || !isShelved || own?.top === existing.worktree && own?.linked)) {
    return await places.locate(feature, existing, caller.worktree);
  }
  if (!existing && own?.linked && await places.isFree(feature, own)) return await places.adopt(feature, own, base);
  const record = existing ?? await places.planBranch(feature, base);
  if (separate || !own) return await places.make(feature, record);

  // Another agent's next commit would land on the wrong branch.
  const { assignee = caller.name, status = "" } = await records.ownerOf(own, feature) ?? {};
  if (assignee !== caller.name && ["in-progress", "in-testing", "needs-edits"].includes(status)) {
    const problem = `${assignee} is working on ${own.branch} in ${own.top}`;
    throw new OrchestraError(
      "conflict",
      `Cannot switch to a branch for ${feature.id}: ${problem}. Pass worktree: true`,
    );
  }
  const { work } = await sortChanges(own.checkout);
  if (work.length > 0) {
    throw unmet(`${own.top} has uncommitted changes: ${nameChanges(work)}. Commit them first`);
  }
  await records.save(feature, record);
  if (!existing) await repository.git("branch", "--no-track", "--", record.branch, record.start);
  await switchCode(places, own, record.branch);
  return await places.locate(feature, record, caller.worktree);
}

/** Switches a checkout's code and leaves its plan as it is, since the branch's own copy would rewind the board. */
async function switchCode({ repository }: Places, { checkout }: Worktree, branch: string): Promise<void> {
  const [head, tree] = await Promise.all([
    checkout.commitOf("HEAD"),
    repository.git("rev-parse", `refs/heads/${branch}^{tree}`),
  ]);
  const kept = await withPlanOf(repository, tree, head!);
  if (kept === tree) return void await checkout.git("checkout", "--quiet", "--no-overwrite-ignore", branch, "--");
  const stop = await scratchCommit(checkout, kept, head!);
  await checkout.git("checkout", "--quiet", "--no-overwrite-ignore", "--detach", stop);
  await checkout.git("symbolic-ref", "HEAD", `refs/heads/${branch}`);
  await checkout.git("reset", "--quiet", "--", PLAN);
}
