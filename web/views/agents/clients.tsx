import type { JSX } from "preact";
import type { ClientStatus, Span } from "../../../proto/mod.ts";
import { runAgentIn } from "../../components/initials.ts";
import { Ago, Avatar, StatusMark } from "../../components/marks.tsx";
import { Empty, Panel, Problem } from "../../components/page.tsx";
import { ConnectSteps } from "../../components/welcome.tsx";
import { activity } from "../../state/activity.ts";
import { useCell } from "../../state/cell.ts";
import { type Feature, type FeatureEvent, isOpen, STATUS_NAMES } from "../../state/feature.ts";
import { plan } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import { useStatus } from "../../state/status.ts";
import { ActivityLine } from "./activity_line.tsx";

const MAX_HELD = 8;
const MAX_LINES = 30;
const TRANSPORT_NAMES: Record<string, string> = {
  "transport.stdio": "MCP over stdio",
  "transport.sse": "MCP over HTTP",
  "transport.cli": "Shell",
};

type Held = Feature & { project: string };

/** The agents that people have connected, what each holds in any project, and what they did lately. */
export function Clients({ hasRun }: { hasRun: boolean }): JSX.Element {
  const { data: status, error } = useStatus();
  const { boards } = useCell(plan);
  const changes = useCell(activity);
  if (!status) return <Problem message={error} />;

  const assigned = [...boards].flatMap(([project, { features }]) =>
    features.filter((each) => each.assignee && isOpen(each)).map((each) => ({ ...each, project }))
  );
  const held = Map.groupBy(assigned, ({ assignee }) => assignee!);
  const clients = new Map(status.clients.filter(({ person }) => !person).map((client) => [client.name, client]));
  // A run's agents have tiles of their own.
  const names = [...new Set([...clients.keys(), ...held.keys()])].filter((name) => !runAgentIn(name));
  const calls = status.spans.filter(({ from }) => from.startsWith("transport.")).reverse();
  return (
    <>
      {names.length === 0 && !hasRun && (
        <Empty icon="agents" title="No agent is connected">
          <ConnectSteps />
        </Empty>
      )}
      <div class="tiles">
        {names.map((name) => <Agent key={name} name={name} client={clients.get(name)} held={held.get(name) ?? []} />)}
      </div>
      {names.length + changes.length + calls.length > 0 && (
        <div class="pair">
          <Panel title="Recent changes">
            {changes.length === 0 && <p class="muted">Changes appear here while this page is open.</p>}
            {changes.slice(0, MAX_LINES).map((event, index) => <Change key={index} {...event} />)}
          </Panel>
          <Panel title="Recent calls">
            {calls.length === 0 && <p class="muted">No agent has made a call lately.</p>}
            {calls.slice(0, MAX_LINES).map((span) => <Call key={span.spanId} {...span} />)}
          </Panel>
        </div>
      )}
    </>
  );
}

function Agent({ name, client, held }: { name: string; client?: ClientStatus; held: Held[] }): JSX.Element {
  const projects = new Set(held.map(({ project }) => project));
  return (
    <section class="panel agent" aria-label={name}>
      <header>
        <Avatar name={name} />
        <h2 class="clip">{name}</h2>
        <span class="link" data-state={client ? "live" : "away"}>{client ? "Connected" : "Not connected"}</span>
      </header>
      {client && (
        <p class="muted clip" title={client.worktree}>
          {TRANSPORT_NAMES[client.plugin] ?? client.plugin} · {client.worktree.split(/[\\/]/).at(-1)} ·{" "}
          <Ago time={client.connectedAt} />
        </p>
      )}
      <div>
        {held.length === 0 && <p class="muted">Holds nothing.</p>}
        {held.slice(0, MAX_HELD).map(({ id, title, status, project }) => (
          <a key={`${project} ${id}`} class="feature-link" href={linkTo("features", id, { project })}>
            <StatusMark status={status} />
            <span class="id">{id}</span>
            <span class="clip">{title}</span>
            {project !== plan.value.project && <span class="chip end">{project}</span>}
          </a>
        ))}
        {held.length > MAX_HELD && [...projects].map((project) => (
          <p key={project}>
            <a href={linkTo("list", "", { assignee: name, project })}>All in {project}</a>
          </p>
        ))}
      </div>
    </section>
  );
}

function Change({ topic, time, data }: FeatureEvent): JSX.Element {
  const { actor = "An editor", project, feature: { id } } = data;
  const to = topic === "feature.advanced" && data.to;
  return (
    <ActivityLine actor={actor} time={time}>
      {to ? "moved" : topic.replace("feature.", "")} <a href={linkTo("features", id, { project })}>{id}</a>
      {project !== plan.value.project && ` of ${project}`}
      {to && ` to ${STATUS_NAMES[to]}`}
    </ActivityLine>
  );
}

function Call({ caller, name, error, startedAt }: Span): JSX.Element {
  return (
    <ActivityLine actor={caller} time={startedAt}>
      <code>{name}</code>
      {error && <span class="chip blocked">{error}</span>}
    </ActivityLine>
  );
}
