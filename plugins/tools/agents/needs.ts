/** What a run should do about each feature. */
import type { FeatureSummary } from "../features/contract.ts";
import { TASK_FIX_LABEL } from "../tasks/terms.ts";
import { type BoardView, isOpen } from "./board_view.ts";
import { isBuilder } from "./job.ts";
import type { RunRecord } from "./run_record.ts";
import { PARKED } from "./terms.ts";

export type Need =
  | { job: "build" | "review" | "land" }
  /** `failed` and `person` are news for a person. `other` is anything else that it waits for. */
  | { job?: undefined; wait: "failed" | "person" | "other"; reason: string };

/** The open features that a run is about, each with what it needs. */
export function needsOf(board: BoardView, { options, features: own }: RunRecord): [FeatureSummary, Need][] {
  const split = board.splitFeatureIds();
  const label = options.label?.toLowerCase();
  const named = new Set(options.ids);
  const isNamed = (feature: FeatureSummary): boolean => board.withAncestors(feature).some(({ id }) => named.has(id));
  const isInScope = (feature: FeatureSummary): boolean =>
    isOpen(feature) && !split.has(feature.id) && (named.size > 0 ? isNamed(feature) : feature.status !== "backlog") &&
    (options.milestone === undefined || feature.milestone?.toLowerCase() === options.milestone.toLowerCase()) &&
    (label === undefined || feature.labels.some((each) => each.toLowerCase() === label));

  function needOf(feature: FeatureSummary): Need {
    const { id, status, assignee, question } = feature;
    if (question?.startsWith(PARKED)) return { wait: "failed", reason: question };
    if (question) return { wait: "person", reason: `It asks: ${question}` };
    if (status === "backlog") return { wait: "other", reason: "It is in the backlog" };
    const isOurs = id in own || isBuilder(assignee) || isNamed(feature);
    if (status === "approved") {
      return isOurs ? { job: "land" } : { wait: "other", reason: "It is approved, and has not landed" };
    }
    if (status === "in-review") {
      const { review } = board.settings;
      const isTaskFix = board.withAncestors(feature).some(({ labels }) => labels.includes(TASK_FIX_LABEL));
      if (review === "person" || isTaskFix || (review === "any" && !isOurs)) {
        return { wait: "person", reason: "It awaits your review" };
      }
      return { job: review === "other" || options.review_with ? "review" : "land" };
    }
    if (assignee && !isOurs && status !== "needs-edits") return { wait: "other", reason: `It is ${assignee}'s` };
    const blockers = status === "todo" ? board.blockersOf(feature) : [];
    return blockers.length > 0 ? { wait: "other", reason: `It waits on ${blockers.join(", ")}` } : { job: "build" };
  }

  return [
    ...board.features.values().filter(isInScope).map((feature): [FeatureSummary, Need] => [feature, needOf(feature)]),
  ];
}
