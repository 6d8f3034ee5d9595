import type { Host } from "@orchestra/sdk";
import { byproductsOf, isRunningCommands, sortChanges } from "../_delivery/byproducts.ts";
import { lookUp } from "./look_up.ts";
import type { Places } from "./places.ts";
import { type BranchRecord, handedInRef, type Subject, unlessMissing } from "./records.ts";
import type { Repository } from "./repository.ts";

/** Removes what a claim made for a feature, if it has landed and this clone's base shows that. */
export async function cleanUp(host: Host, { repository, records, turn }: Places, subject: Subject): Promise<void> {
  if (!await records.branchOf(subject)) return;
  const found = await lookUp(host, subject).catch(unlessMissing);
  const { status, base, commit, landed } = found?.feature ?? {};
  if (!found || status !== "done" || !base || !commit || !landed) return;
  const { settings } = found.placed;
  const hasLanding = async (tip?: string): Promise<boolean> => !!tip && await repository.isAncestor(landed, tip);
  const isHere = await hasLanding(await repository.tipOfBase(base, settings)) ||
    await hasLanding(await repository.freshTipOfBase(base, settings));
  if (!isHere) return;

  await turn.run(async () => {
    const record = await records.branchOf(subject);
    if (!record) return;
    if (await repository.commitOf(commit)) await removePlace(repository, record, commit);
    await repository.attempt("update-ref", "-d", handedInRef(subject));
    await records.close(subject, record);
  });
}

/**
 * Removes the worktree and the branch that a claim made, if they hold nothing beyond `kept`, a commit that is safe
 * elsewhere. The user's own are never touched.
 */
export async function removePlace(repository: Repository, record: BranchRecord, kept: string): Promise<void> {
  if (!record.made) return;
  const worktree = (await repository.worktrees()).find(({ top }) => top === record.worktree);
  if (worktree && !worktree.missing) {
    const { checkout } = worktree;
    const [{ managed, uncertain }, { work, byproducts, nested }, changes] = await Promise.all([
      byproductsOf(checkout),
      sortChanges(checkout),
      repository.git("diff-tree", "-r", "--ignore-submodules=none", record.start, kept),
    ]);
    // A submodule's new commits may exist nowhere but in this worktree's copy of it.
    const holdsWork = work.length + nested.length > 0 || (uncertain && byproducts.length > 0) ||
      /^:\d+ 160000/m.test(changes);
    if (!managed || holdsWork || !await checkout.isAncestor("HEAD", kept) || await isRunningCommands(checkout)) return;
  }
  if (worktree) await repository.git("worktree", "remove", "--force", worktree.top);
  const tip = await repository.tipOf(record.made);
  if (tip && await repository.isAncestor(tip, kept) && !await repository.worktreeOf(record.made)) {
    await repository.git("update-ref", "-d", `refs/heads/${record.made}`, tip);
  }
}
