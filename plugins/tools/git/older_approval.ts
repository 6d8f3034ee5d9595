import type { Caller } from "@orchestra/sdk";
import type { FeatureDetails, HandedIn } from "../features/contract.ts";
import { mergeTrees } from "./merge.ts";
import type { Placed, Places } from "./places.ts";
import { unmet } from "./repository.ts";

/**
 * Version 0.1.0 called a feature done at its approval, and noted the approved code in its log. Such a branch lands if a
 * person names the commit that they have read. Anyone can type or push a line of the log, so that line is enough only
 * where anyone may approve.
 */
export async function olderApproval(
  { repository, records }: Places,
  placed: Placed,
  { id, title, branch: handedInOn, log = [] }: FeatureDetails,
  named: string | undefined,
  caller: Caller,
): Promise<HandedIn> {
  const record = await records.branchOf(placed);
  const tip = record && await repository.tipOf(record.branch);
  if (!tip) throw unmet(`Cannot merge ${id}: it has no branch`);
  const { branch, base } = record;
  const isOlder = (handedInOn ?? record.worktree ?? record.made ?? record.reviewed) === undefined;
  const entry = isOlder && placed.settings.review === "any"
    ? log.findLast(({ summary }) => summary.startsWith("approved code"))
    : undefined;
  const [, approvedCommit = "", approvedTree] = /commit (\w+),.* tree (\w+)/.exec(entry?.summary ?? "") ?? [];

  async function bringsTheSame(): Promise<boolean> {
    const baseTip = await repository.tipOf(base);
    if (!baseTip || !await repository.commitOf(approvedCommit)) return false;
    const [then, now] = await Promise.all([approvedCommit, tip!].map((each) => mergeTrees(repository, baseTip, each)));
    return then!.tree === now!.tree;
  }
  const vouched = caller.kind === "person" && named !== undefined && named.length >= 7 && tip.startsWith(named);
  if (!vouched && await repository.treeOf(tip) !== approvedTree && !await bringsTheSame()) {
    const problem = entry ? "is not the code that was approved" : "has no approval that was made here";
    const command = `orchestra merge ${id} --commit ${tip.slice(0, 12)}`;
    const advice = `A person who has read "orchestra diff ${id}" can land it in the dashboard, or with "${command}"`;
    throw unmet(`Cannot merge ${id}: the code on ${branch} ${problem}. ${advice}`);
  }
  const settings = { ...placed.settings, land: "manual" } as const;
  return {
    project: placed.project,
    settings,
    id,
    title,
    status: "approved",
    branch,
    base,
    commit: tip,
    blocked_by: [],
    confirmed: true,
  };
}
