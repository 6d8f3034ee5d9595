/** How to read what `tools.agents` says and leaves on the board. */
import type { RunStatus } from "./contract.ts";

/** A feature that a run gives up on asks a person this, so it waits in the inbox until someone answers. */
export const PARKED = "Parked: ";

/** How the label begins that a planner gives to the features that it proposes. */
export const PLAN_PREFIX = "plan-";
const PLAN_LABEL = new RegExp(`^${PLAN_PREFIX}[0-9a-f]{6}$`);

export function newPlanLabel(): string {
  return PLAN_PREFIX + crypto.randomUUID().slice(0, 6);
}

/** The proposed features among these features of the backlog, by their plan's label. */
export function plansAmong<Feature extends { labels: string[] }>(backlog: Feature[]): [string, Feature[]][] {
  const byLabel = Map.groupBy(backlog, ({ labels }) => labels.find((label) => PLAN_LABEL.test(label)));
  return [...byLabel].filter((plan): plan is [string, Feature[]] => plan[0] !== undefined);
}

export function isUnderWay(
  run: RunStatus | null | undefined,
): run is RunStatus & { state: Exclude<RunStatus["state"], "ended" | "interrupted"> } {
  return !!run && run.state !== "ended" && run.state !== "interrupted";
}
