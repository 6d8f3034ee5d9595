import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Checkbox } from "../../components/form.tsx";
import { Avatar, StatusMark } from "../../components/marks.tsx";
import { matcherOf } from "../../components/matcher.ts";
import { Empty, Page, Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { type Feature, isOpen } from "../../state/feature.ts";
import { useLive } from "../../state/hooks.ts";
import { type Board, callProject, plan } from "../../state/plan.ts";
import { linkTo, route, setQuery } from "../../state/route.ts";
import { edgesOf, inCycles } from "./edges.ts";
import { type Edge, groupsOf, layOut, NODE } from "./layout.ts";

/** More than this cannot be read, and a feature's own page leads to its part of the graph. */
const MAX_EDGES = 400;
const MARGIN = 28;

export function Graph({ subject: typed }: { subject: string }): JSX.Element {
  const current = useCell(plan);
  const subject = useMemo(() => typed && idOf(typed, current), [typed, current]);
  const openEdges = useMemo(() => edgesOf(current, true), [current]);
  const cyclic = useMemo(() => inCycles(openEdges), [openEdges]);
  const { query } = useCell(route);
  const openOnly = query.has("finished") ? query.get("finished") === "hide" : openEdges.length > 0 && !subject;
  const [fitted, setFitted] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<string>();
  const readPath = () => callProject("get_dependency_graph", { id: subject || undefined, limit: 1 });
  const { data, error } = useLive(subject, readPath);
  const path = data?.critical_path ?? [];
  const { layout, total } = useMemo(() => {
    const centre = subject || path[0];
    const touches = ({ from, to }: Edge): boolean => from === centre || to === centre;
    // A group is gathered outward from its first edge, so a cut one keeps what is near the centre.
    const edges = edgesOf(current, openOnly).sort((a, b) => Number(touches(b)) - Number(touches(a)));
    const all = groupsOf(edges);
    const groups = [
      ...all.filter((group) => group.some(touches)),
      ...all.filter((group) => !subject && !group.some(touches)),
    ];
    let room = MAX_EDGES;
    const shown = groups.map((group) => group.slice(0, Math.max(0, (room -= group.length) + group.length)));
    return { layout: layOut(shown.filter((group) => group.length > 0)), total: groups.flat().length };
  }, [current, openOnly, subject, path[0]]);

  useEffect(() => {
    const start = frame.current?.querySelector(subject ? ".node[aria-current]" : ".node[data-critical=true]");
    start?.scrollIntoView({ block: "center", inline: "center" });
  }, [subject, openOnly, path.length > 0]);
  const zoom = fitted ? Math.min(1, (frame.current?.clientWidth ?? Infinity) / (layout.width + 2 * MARGIN)) : 1;

  const isCritical = ({ from, to }: Edge): boolean => path.includes(from) && path[path.indexOf(from) + 1] === to;
  const tools = (
    <>
      {subject && (
        <span class="muted">
          Around {subject}. <a href={linkTo("graph")}>Show all</a>
        </span>
      )}
      {path.length > 1 && <span class="legend critical">Critical path: {data!.critical_path_length} features</span>}
      {total > MAX_EDGES && (
        <span class="muted">{MAX_EDGES} of {total} links. Open a feature to see those around it.</span>
      )}
      <div class="row end">
        <Checkbox
          label="Hide finished"
          checked={openOnly}
          onChange={(hide) => setQuery({ finished: hide ? "hide" : "show" })}
        />
      </div>
      <Checkbox label="Fit" checked={fitted} onChange={setFitted} />
    </>
  );
  return (
    <Page title="Dependencies" tools={tools} fills>
      <Problem message={error} />
      {cyclic.length > 0 && (
        <Problem message={`These wait on each other in a cycle, so none can start: ${cyclic.join(", ")}`} />
      )}
      {total === 0
        ? !error && (
          <Empty
            icon="graph"
            title={subject ? `${subject} has no dependency, and is none` : "No feature waits on another"}
          >
            <p>Add a dependency on a feature's page, and the order of work is drawn here.</p>
          </Empty>
        )
        : (
          <div class="graph" ref={frame}>
            <div style={{ width: `${layout.width}px`, height: `${layout.height}px`, borderWidth: `${MARGIN}px`, zoom }}>
              <svg aria-hidden="true">
                {layout.edges.toSorted((a, b) => Number(isCritical(a)) - Number(isCritical(b))).map((edge) => (
                  <path
                    key={`${edge.from} ${edge.to}`}
                    d={edge.path}
                    data-critical={isCritical(edge)}
                    data-near={edge.from === hovered || edge.to === hovered}
                  />
                ))}
              </svg>
              {[...layout.nodes].map(([id, { x, y }]) => (
                <Node
                  key={id}
                  {...{ id, x, y }}
                  feature={current.byId.get(id)}
                  critical={path.length > 1 && path.includes(id)}
                  onHover={setHovered}
                />
              ))}
            </div>
          </div>
        )}
    </Page>
  );
}

/** An address may name a feature as `FEAT-2` or `2`. */
function idOf(typed: string, { byId, features }: Board): string {
  return byId.has(typed) ? typed : features.find(matcherOf(`feat-${typed.replace(/^feat-?/i, "")}`))?.id ?? typed;
}

interface NodeProps {
  id: string;
  x: number;
  y: number;
  feature?: Feature;
  critical: boolean;
  onHover(id: string | undefined): void;
}

function Node({ id, x, y, feature, critical, onHover }: NodeProps): JSX.Element {
  return (
    <a
      class="node"
      href={linkTo("features", id)}
      title={feature?.title}
      style={{ left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` }}
      aria-current={id === route.value.subject || undefined}
      data-critical={critical}
      data-finished={feature && !isOpen(feature)}
      onMouseEnter={() => onHover(id)}
      onFocus={() => onHover(id)}
      onMouseLeave={() => onHover(undefined)}
    >
      <span class="row">
        {feature && <StatusMark status={feature.status} />}
        <span class="id">{id}</span>
        {critical && <span class="unseen">On the critical path</span>}
        {feature?.assignee && (
          <span class="end">
            <Avatar name={feature.assignee} />
          </span>
        )}
      </span>
      <span class="clip">{feature?.title ?? "Missing or unreadable"}</span>
    </a>
  );
}
