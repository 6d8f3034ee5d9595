import {
  type ArgsOf,
  type Caller,
  type ErrorCode,
  OrchestraError,
  type ResultOf,
  type ToolContext,
} from "@orchestra/sdk";
import { Work } from "../_delivery/work.ts";
import { type FeatureDetails, features, type HandedIn } from "../features/contract.ts";
import type { git } from "./contract.ts";
import { lookUp } from "./look_up.ts";
import { mergeTrees } from "./merge.ts";
import type { Placed, Places } from "./places.ts";
import { keyOf } from "./records.ts";
import type { GitState } from "./state.ts";

type Args = ArgsOf<typeof git.merge_feature>;
type Result = ResultOf<typeof git.merge_feature>;

/** The features whose caller was told to ask again. Their next answer is that they were merged, not that they had been. */
const awaited = new Set<string>();

export async function mergeFeature(args: Args, context: ToolContext<GitState>): Promise<Result> {
  const { host, caller, state: { places, watcher } } = context;
  const handedIn = await watcher.look();
  const { feature, placed } = await lookUp(host, args);
  const { id, status, landed, rewound } = feature;
  if (rewound) throw refusal(id, rewound);
  const key = keyOf(placed);
  if (status === "done" && landed) {
    const [branch, base] = [feature.branch!, feature.base!];
    await watcher.cleanUp(placed);
    const merged = awaited.delete(key);
    return {
      merged,
      branch,
      base,
      commit: landed,
      reason: merged ? undefined : `${base} already has the code of ${branch}`,
    };
  }
  awaited.delete(key);

  const older = status === "done" ? await unmergedDone(places, placed, feature, args, caller) : undefined;
  const entry = older ?? handedIn.find((each) => keyOf(each) === key && each.status === "approved");
  if (!entry) {
    const why = status === "needs-edits" || status === "in-testing"
      ? feature.log?.findLast(({ summary }) => summary.includes("→"))?.text
      : "";
    throw refusal(id, `it is ${status}, and only approved work is merged${why ? `. ${why}` : ""}`);
  }
  const { branch, base, commit } = entry;
  if (args.commit && !commit.startsWith(args.commit)) {
    throw refusal(id, `the approved commit is ${commit}, not ${args.commit}`, "conflict");
  }
  const { state, reason } = watcher.queue.landingOf(entry);
  if (state === "unconfirmed" || entry.settings.land === "pull-request" || entry.blocked_by.length > 0) {
    throw refusal(id, reason!);
  }

  const fate =
    (await new Work(`Landing on ${base}`, () => watcher.queue.request(entry, caller.name, older)).waitFor(context))
      ?.value;
  if (!fate) {
    awaited.add(key);
    return {
      merged: false,
      branch,
      base,
      pending: "Its landing is still under way. Make the same call again to collect the result",
    };
  }
  if (fate.kind === "landed") {
    if (older && fate.byQueue) {
      await host.call(features.save_note, {
        project: placed.project,
        id,
        note: `Merged ${branch} into ${base} as ${fate.commit}`,
      });
    }
    await watcher.cleanUp(placed);
    const merged = fate.byQueue || !older;
    return {
      merged,
      branch,
      base,
      commit: fate.commit,
      reason: merged ? undefined : `${base} already has the code of ${branch}`,
    };
  }
  const consequence = {
    "blocked": older ? "" : "\nIt stays approved.",
    "sent-back": older
      ? `\nMerge ${base} into ${branch}, and put that right.`
      : "\nIt is sent back. set_current_feature takes it up again, with the base merged in.",
    "moved": older ? "" : " It must be handed in again.",
  }[fate.kind];
  throw refusal(
    id,
    `${fate.reason[0]!.toLowerCase()}${fate.reason.slice(1)}${consequence}`,
    fate.kind === "sent-back" && fate.conflict ? "conflict" : undefined,
  );
}

function refusal(id: string, reason: string, code: ErrorCode = "failed_precondition"): OrchestraError {
  return new OrchestraError(code, `Cannot merge ${id}: ${reason}`);
}

/**
 * Version 0.1.0 called a feature done at its approval, and noted the approved code in its log. Such a branch lands if a
 * person names the commit that they have read. Anyone can type or push a line of the log, so that line is enough only
 * where anyone may approve.
 */
async function unmergedDone(
  { repository, records }: Places,
  placed: Placed,
  { id, title, branch: handedInOn, log = [] }: FeatureDetails,
  { commit: named }: Args,
  caller: Caller,
): Promise<HandedIn> {
  const record = await records.branchOf(placed);
  const tip = record && await repository.tipOf(record.branch);
  if (!tip) throw refusal(id, "it has no branch");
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
    throw refusal(id, `the code on ${branch} ${problem}. ${advice}`);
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
