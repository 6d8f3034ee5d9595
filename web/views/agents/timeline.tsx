import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Status } from "../../../plugins/tools/features/contract.ts";
import { runAgentIn } from "../../components/initials.ts";
import { FeatureLink } from "../../components/marks.tsx";
import { Panel, Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { type Feature, type FullFeature, isOpen, STATUS_NAMES, STATUSES } from "../../state/feature.ts";
import { useLive } from "../../state/hooks.ts";
import { plan } from "../../state/plan.ts";
import { work } from "../../state/work.ts";
import { duration } from "../delivery/figures.tsx";
import { fetchDetails } from "../feature/details.ts";

const MAX_FEATURES = 30;
const REDRAW_MS = 5000;
const HOUR_MS = 3_600_000;

/** A time that a feature spent in one state, and who put it there. */
interface Stretch {
  status: Status;
  actor: string;
  from: number;
  to: number;
}

/** From the logs of the work under way, and of what the latest run has landed. */
export function Timeline(): JSX.Element | null {
  const [{ features, project }, run] = [useCell(plan), useCell(work)];
  const landed = new Set(run?.project === project ? run?.done.map(({ id }) => id) : []);
  const isUnderWay = (feature: Feature): boolean => isOpen(feature) && !["backlog", "todo"].includes(feature.status);
  const all = [...features.filter(({ id }) => landed.has(id)), ...features.filter(isUnderWay)];
  const wanted = all.slice(-MAX_FEATURES);
  const logs = useRef(new WeakMap<Feature, FullFeature>()).current;
  async function read(feature: Feature): Promise<{ id: string; stretches: Stretch[] }> {
    if (!logs.has(feature)) logs.set(feature, await fetchDetails(feature.id));
    return { id: feature.id, stretches: stretchesOf(logs.get(feature)!) };
  }
  const { data = [], error } = useLive("timeline", () => Promise.all(wanted.map(read)), {
    topics: [],
    everyMs: REDRAW_MS,
    again: wanted.map(({ id, version }) => `${id} ${version}`).join(),
  });

  const rows = data.filter(({ stretches }) => stretches.length > 0);
  if (rows.length === 0) return <Problem message={error} />;
  const stretches = rows.flatMap((row) => row.stretches);
  const [start, end] = [Math.min(...stretches.map(({ from }) => from)), Math.max(...stretches.map(({ to }) => to))];
  const share = (ms: number): string => `${100 * ms / Math.max(1, end - start)}%`;
  const total = (some: Stretch[]): string => duration(some.reduce((sum, { from, to }) => sum + to - from, 0) / HOUR_MS);
  const extent = all.length > wanted.length ? `The last ${wanted.length} of ${all.length}, since` : "Since";
  return (
    <Panel title="Timeline" aside={<span class="muted">{extent} {new Date(start).toLocaleString()}</span>}>
      {rows.map(({ id, stretches }) => (
        <div key={id} class="timeline-row">
          <FeatureLink id={id} />
          <div class="track">
            {stretches.map((stretch, index) => {
              const { status, actor, from, to } = stretch;
              const words = `${STATUS_NAMES[status]} for ${total([stretch])}, moved there by ${actor}`;
              const style = { left: share(from - start), width: share(to - from), "--colour": `var(--${status})` };
              return <span key={index} role="img" aria-label={words} title={words} style={style} />;
            })}
          </div>
          <span class="muted clip">{[...new Set(stretches.map(({ actor }) => actor))].join(", ")}</span>
          <span class="muted">{total(stretches)}</span>
        </div>
      ))}
      <p class="row wrap">
        {STATUSES.map((status) => {
          const own = stretches.filter((stretch) => stretch.status === status);
          return own.length > 0 && (
            <span key={status} class="legend" style={{ "--colour": `var(--${status})` }}>
              {STATUS_NAMES[status]} <b>{total(own)}</b>
            </span>
          );
        })}
      </p>
    </Panel>
  );
}

function stretchesOf({ log }: FullFeature): Stretch[] {
  const steps = log.flatMap(({ summary, time = "", actor = "someone" }) => {
    const status = STATUSES.find((each) => summary.includes(`→ ${each}`));
    const who = actor.startsWith("tools.") ? "Orchestra" : runAgentIn(actor) ?? actor;
    return status && Date.parse(time) ? { status, actor: who, from: Date.parse(time) } : [];
  }).sort((a, b) => a.from - b.from);
  return steps.map((step, index) => ({ ...step, to: steps[index + 1]?.from ?? Math.max(step.from, Date.now()) }))
    .slice(Math.max(0, steps.findIndex(({ status }) => status === "in-progress")))
    .filter(({ status }) => status !== "done");
}
