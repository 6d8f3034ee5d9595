import type { JSX } from "preact";
import { Chart } from "../components/chart.tsx";
import { Empty, Page, Panel, Problem, Stat } from "../components/page.tsx";
import { may } from "../state/connection.ts";
import { STATUS_NAMES, STATUSES } from "../state/feature.ts";
import { useLive } from "../state/hooks.ts";
import { callProject } from "../state/plan.ts";
import { linkTo } from "../state/route.ts";
import type { Result } from "../state/tools.ts";
import { Meter } from "./delivery/figures.tsx";
import { Milestones } from "./milestones.tsx";

type Report = Result<"get_progress">;

type Limits = Result<"get_wip_limits">;

export function Progress(): JSX.Element {
  const { data, error } = useLive(
    "progress",
    () => Promise.all([callProject("get_progress", { flow: true }), callProject("get_wip_limits", {})]),
  );
  return (
    <Page title="Progress">
      <Problem message={error} />
      {data && (data[0].burn_up.length > 0
        ? <Figures report={data[0]} limits={data[1]} />
        : (
          <Empty icon="chart" title="Nothing to chart yet">
            <p>Burn-up, flow and work in progress appear with the first feature.</p>
          </Empty>
        ))}
      <Milestones />
    </Page>
  );
}

function Figures({ report, limits }: { report: Report; limits: Limits }): JSX.Element {
  const days = report.burn_up;
  const dates = days.map(({ date }) => date);
  const burnUp = [
    { name: "Planned", colour: "var(--todo)", values: days.map(({ total }) => total) },
    { name: "Done", colour: "var(--done)", values: days.map(({ done }) => done) },
  ];
  const flow = STATUSES.filter((status) => status !== "rejected").reverse().map((status) => ({
    name: STATUS_NAMES[status],
    colour: `var(--${status})`,
    values: days.map(({ counts }) => counts![status]),
  }));
  return (
    <>
      <div class="stats">
        <Stat label={`Done, ${report.done} of ${report.total}`} value={`${report.percent}%`} />
        <Stat label="In progress" value={report.counts["in-progress"]} />
        <Stat label="In review" value={report.counts["in-review"]} />
        <Stat label="Waiting to land" value={report.counts.approved} />
        <Stat label="Blocked" value={report.blocked} />
      </div>
      <div class="pair">
        <Panel title="Burn-up">
          <Chart dates={dates} series={burnUp} />
        </Panel>
        <Panel title="Cumulative flow">
          <Chart dates={dates} series={flow} stacked />
        </Panel>
      </div>
      <Panel title="Work in progress" aside={may("set_wip_limits") && <a href={linkTo("settings")}>Set limits</a>}>
        <Load name="Everyone" count={limits.in_progress} limit={limits.max_in_progress} whole={limits.in_progress} />
        {Object.entries(limits.by_assignee).map(([name, count]) => (
          <Load key={name} name={name} count={count} limit={limits.max_per_assignee} whole={limits.in_progress} />
        ))}
      </Panel>
    </>
  );
}

/** A bar that is full at its limit or, with none, at the `whole` of the work in progress. */
function Load(
  { name, count, limit, whole }: { name: string; count: number; limit: number | null; whole: number },
): JSX.Element {
  const full = limit !== null && count >= limit;
  const figure = limit === null ? `${count}, no limit` : `${count} of ${limit}${full ? ", full" : ""}`;
  return <Meter name={name} share={count / (limit ?? whole)} full={full} figure={figure} />;
}
