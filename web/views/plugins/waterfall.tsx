import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Span } from "../../../proto/mod.ts";
import { Checkbox } from "../../components/form.tsx";
import { Ago } from "../../components/marks.tsx";
import { Panel } from "../../components/page.tsx";

const MAX_CALLS = 25;

/** Recent calls, newest first. Each opens to show the hops that it led to, on its own time scale. */
export function Waterfall({ spans }: { spans: Span[] }): JSX.Element {
  const [withAll, setWithAll] = useState(false);
  const ids = new Set(spans.map(({ spanId }) => spanId));
  const children = Map.groupBy(spans.toSorted((a, b) => a.startedAt - b.startedAt), (span) => span.parentSpanId);
  const hopsOf = (span: Span, depth = 0): { span: Span; depth: number }[] => [
    { span, depth },
    ...(children.get(span.spanId) ?? []).flatMap((child) => hopsOf(child, depth + 1)),
  ];
  const calls = spans.filter((span) => !ids.has(span.parentSpanId) && (withAll || isAsked(span)));
  const choice = <Checkbox label="Background calls too" checked={withAll} onChange={setWithAll} />;
  return (
    <Panel title="Recent calls" aside={choice}>
      {calls.length === 0 && <p class="muted">No call has been recorded lately.</p>}
      <div class="traces">
        {calls.slice(-MAX_CALLS).reverse().map((call) => <Trace key={call.spanId} call={call} hops={hopsOf(call)} />)}
      </div>
    </Panel>
  );
}

/** The dashboard's reads, and what plugins do by themselves to keep up, would soon push out every agent's call. */
function isAsked({ from, caller }: Span): boolean {
  return from !== "ui.web" && from !== caller;
}

function Trace({ call, hops }: { call: Span; hops: { span: Span; depth: number }[] }): JSX.Element {
  const share = (ms: number): string => `${Math.min(100, 100 * ms / call.durationMs)}%`;
  return (
    <details class="trace">
      <summary>
        <code>{call.name}</code>
        <span class="muted clip">
          {call.caller} · {hops.length} {hops.length === 1 ? "hop" : "hops"} · <Ago time={call.startedAt} />
        </span>
        {call.error && <span class="chip blocked">{call.error}</span>}
        <span class="end">{duration(call)}</span>
      </summary>
      {hops.map(({ span, depth }) => (
        <div key={span.spanId} class="hop">
          <span class="clip" style={{ paddingLeft: `${depth * 14}px` }}>
            {span.name} <span class="muted">{span.from} → {span.to}</span>
          </span>
          <span class="bar" data-full={span.error !== ""}>
            <span style={{ marginLeft: share(span.startedAt - call.startedAt), width: share(span.durationMs) }} />
          </span>
          <span class="muted">{duration(span)}</span>
        </div>
      ))}
    </details>
  );
}

function duration({ durationMs }: Span): string {
  return `${durationMs.toFixed(durationMs < 100 ? 1 : 0)}\u00a0ms`;
}
