import { type ArgsOf, type ErrorCode, OrchestraError, type ResultOf, type ToolContext } from "@orchestra/sdk";
import { Work } from "../_delivery/work.ts";
import { features } from "../features/contract.ts";
import type { git } from "./contract.ts";
import { lookUp } from "./look_up.ts";
import { olderApproval } from "./older_approval.ts";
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
    await watcher.cleanUp(placed);
    return landedResult({ merged: awaited.delete(key), branch: feature.branch!, base: feature.base!, commit: landed });
  }
  awaited.delete(key);

  const older = status === "done" ? await olderApproval(places, placed, feature, args.commit, caller) : undefined;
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
    return landedResult({ merged: fate.byQueue || !older, branch, base, commit: fate.commit });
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

function landedResult(result: Result): Result {
  return result.merged ? result : { ...result, reason: `${result.base} already has the code of ${result.branch}` };
}

function refusal(id: string, reason: string, code: ErrorCode = "failed_precondition"): OrchestraError {
  return new OrchestraError(code, `Cannot merge ${id}: ${reason}`);
}
