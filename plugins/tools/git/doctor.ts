import type { ToolContext } from "@orchestra/sdk";
import { features, type Finding, type ProjectQuestion } from "../features/contract.ts";
import { keyOf } from "./records.ts";
import type { GitState } from "./state.ts";

/** Where the board and git disagree: a landing that is stuck, code that never landed, and code that landed unapproved. */
export async function findingsOf(
  { project, settings }: ProjectQuestion,
  { host, state }: ToolContext<GitState>,
): Promise<Finding[]> {
  const { places, watcher } = state;
  const findings: Finding[] = [];
  for (
    const feature of (await watcher.look()).filter((each) => each.project === project && each.status === "approved")
  ) {
    const { state, reason } = watcher.queue.landingOf(feature);
    if (state === "blocked" || state === "unconfirmed") {
      findings.push({ kind: "landing", message: `${keyOf(feature)} is approved, and cannot land: ${reason}` });
    }
  }
  for (const record of (await places.records.all()).filter((each) => each.project === project)) {
    const { id, branch, base, start } = record;
    const [tip, found] = await Promise.all([
      places.repository.tipOf(branch),
      host.call(features.get_feature, { project, id }).catch(() => undefined),
    ]);
    if (!tip || tip === start || !found) continue;
    const { status, landed } = found.feature;
    const unlanded = await places.hasUnlanded(tip, base, settings);
    if (status === "done" && !landed && unlanded) {
      const advice = `Read "orchestra diff ${id}", and then run "orchestra merge ${id} --commit ${tip.slice(0, 12)}"`;
      findings.push({
        kind: "unlanded",
        message: `${keyOf(record)} is done, but ${branch} never landed on ${base}. ${advice}`,
      });
    } else if (status !== "done" && status !== "approved" && !unlanded && record.reviewed === tip) {
      findings.push({
        kind: "unapproved",
        message: `${keyOf(record)} is ${status}, but ${branch} was merged into ${base} without an approval`,
      });
    }
  }
  return findings;
}
