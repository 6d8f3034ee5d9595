/** How a run stands, as people see it. */
import type { FeatureSummary } from "../features/contract.ts";
import type { RunStatus } from "./contract.ts";
import { needsOf } from "./needs.ts";
import type { Run } from "./run.ts";
import type { RunRecord } from "./run_record.ts";

export interface ActiveJob {
  kind: "build" | "review" | "land";
  agent?: string;
  doing: string;
  controller: AbortController;
}

export function statusOf(run: Run, { atEnd = false } = {}): RunStatus {
  const { board, jobs, record, setbacks, team } = run;
  const about = ({ id, title }: Pick<FeatureSummary, "id" | "title">): RunStatus["done"][number] => {
    const { agent, seconds = 0, cost_usd = 0 } = record.features[id] ?? {};
    return { id, title, agent, seconds: Math.round(seconds), cost_usd };
  };
  const status: RunStatus = {
    ...idleStatusOf(record, atEnd ? "ended" : run.state),
    reason: run.ending,
    working: [...jobs].map(([id, { kind, agent, doing }]) => ({
      ...about(board.features.get(id) ?? { id, title: "" }),
      ...{ job: kind, agent, doing },
    })),
    requests: run.requests.open,
    done: Object.keys(record.features).flatMap((id) => board.features.get(id) ?? [])
      .filter(({ status }) => status === "done").map(about),
    version: run.reporter.version + Number(atEnd),
  };

  for (const [feature, need] of needsOf(board, record)) {
    if (jobs.has(feature.id)) continue;
    const setback = setbacks.get(feature.id);
    const noAgent = need.job && need.job !== "land" ? team.whyNoAgentFor(need.job) : undefined;
    const reason = need.job ? setback?.reason ?? noAgent ?? run.ending ?? "It is ready" : need.reason;
    const hasFailed = need.job ? setback?.kind === "failed" || (atEnd && noAgent) : need.wait === "failed";
    const needsPerson = need.job ? need.job === "land" && setback : need.wait === "person";
    if (hasFailed) status.failed.push({ ...about(feature), reason });
    else if (atEnd || needsPerson) status.waiting.push({ ...about(feature), reason });
  }
  return status;
}

/** What the record alone says. */
export function idleStatusOf(record: RunRecord, state: RunStatus["state"]): RunStatus {
  const { project, seconds, cost_usd, unpriced } = record;
  const lists = { working: [], requests: [], done: [], waiting: [], failed: [] };
  return { project, state, seconds: Math.round(seconds), cost_usd, unpriced, ...lists, version: 0 };
}
