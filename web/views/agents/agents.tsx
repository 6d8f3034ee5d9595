import type { JSX } from "preact";
import { isUnderWay } from "../../../plugins/tools/agents/terms.ts";
import { Page, Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { may } from "../../state/connection.ts";
import { useLive } from "../../state/hooks.ts";
import { plan } from "../../state/plan.ts";
import { readWork, work } from "../../state/work.ts";
import { Clients } from "./clients.tsx";
import { HookEvents } from "./hook_events.tsx";
import { Planner } from "./planner.tsx";
import { Run, RunControls } from "./run.tsx";
import { Session } from "./session.tsx";
import { Timeline } from "./timeline.tsx";

/** A run's clock moves with no event. */
const TICK_MS = 1000;

export function Agents({ subject }: { subject: string }): JSX.Element {
  const [run, { project }] = [useCell(work), useCell(plan)];
  const everyMs = isUnderWay(run) ? TICK_MS : undefined;
  const { error } = useLive("work", readWork, { topics: [], everyMs, again: everyMs });
  if (subject) return <Session key={`${project} ${subject}`} id={subject} />;
  return (
    <Page title="Agents" tools={may("steer_work") && <RunControls run={run} />}>
      <Problem message={error} />
      {run && <Run run={run} />}
      <Timeline />
      {may("plan_work") && <Planner />}
      <Clients hasRun={run !== undefined} />
      <HookEvents />
    </Page>
  );
}
