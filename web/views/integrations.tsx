import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AccountDetails, ReportLines } from "../../plugins/integration/_service/contract.ts";
import { Ago, FeatureLink } from "../components/marks.tsx";
import { Empty, Page, Panel, Problem } from "../components/page.tsx";
import { useCell } from "../state/cell.ts";
import { useAction, useLive, useTools } from "../state/hooks.ts";
import { callProject, plan } from "../state/plan.ts";
import { serviceTool } from "../state/tools.ts";
import { Conflicts, ReplacedTexts } from "./sync_conflicts.tsx";

/** A bot's connection changes without an event. */
const REFRESH_MS = 60_000;

export function Integrations(): JSX.Element {
  const { data, error } = useTools();
  const tools = data?.map(({ name }) => name);
  const ids = tools?.flatMap((name) => /^(.+)_auth_status$/.exec(name)?.[1] ?? []);
  return (
    <Page title="Integrations">
      <Problem message={error} />
      {ids?.length === 0 && (
        <Empty icon="arrow" title="No integration is enabled">
          <code>orchestra plugin enable integration.github</code>
        </Empty>
      )}
      {ids?.map((id) => <Integration key={id} id={id} syncs={tools!.includes(serviceTool(id, "sync"))} />)}
    </Page>
  );
}

function Integration({ id, syncs }: { id: string; syncs: boolean }): JSX.Element {
  const { data: status, error } = useLive(id, () => callProject(serviceTool(id, "auth_status"), {}), {
    topics: ["integration.*"],
    everyMs: REFRESH_MS,
  });
  const { project } = useCell(plan);
  const { busy, error: failure, run } = useAction();
  // A failure here is news only until a later sync, from anywhere, has worked.
  const [triedAt, setTriedAt] = useState("");
  const refusal = triedAt === `${project} ${status?.sync?.time}` ? failure : undefined;
  function sync(): void {
    setTriedAt(`${project} ${status?.sync?.time}`);
    run(() => callProject(serviceTool(id, "sync"), {}));
  }
  const aside = (
    <>
      {status?.target && <span class="chip">{status.target}</span>}
      {syncs && project && status?.login && status.target && (
        <button type="button" disabled={busy} onClick={sync}>{busy ? "Syncing…" : "Sync now"}</button>
      )}
    </>
  );
  return (
    <Panel title={status?.service ?? id} aside={aside}>
      <Problem message={error ?? status?.problem ?? refusal ?? status?.sync?.error} />
      <Problem message={status?.failure} />
      {status?.pending && <p class="muted">A sign-in is waiting for your consent.</p>}
      {!status && !error && <p class="muted">Asking…</p>}
      {status?.login && <p>Signed in as {status.login}.</p>}
      {status?.connection && <p>Connection: {status.connection}</p>}
      {status && syncs && <LastSync sync={status.sync} />}
      {!!status?.sync?.conflicts.total && <Conflicts id={id} service={status.service} />}
      <Listed title="Could not be synced" lines={status?.sync?.failed} />
      {status?.sync && <ReplacedTexts id={id} service={status.service} />}
    </Panel>
  );
}

function LastSync({ sync }: AccountDetails): JSX.Element {
  if (!sync?.time) return <p class="muted">This project has not been synced.</p>;
  return (
    <p class="muted">
      Last synced <Ago time={sync.time} />, with {sync.linked} linked {sync.linked === 1 ? "issue" : "issues"}.
    </p>
  );
}

function Listed({ title, lines }: { title: string; lines?: ReportLines }): JSX.Element | null {
  const { byId } = useCell(plan);
  if (!lines?.total) return null;
  return (
    <div>
      <h3 class="caption">{title}</h3>
      {lines.items.map((line) => {
        const [, id = "", rest] = /^([^\s:]+):? (.*)/s.exec(line) ?? [];
        return (
          <div key={line} class="row">
            {byId.has(id) ? <FeatureLink id={id} /> : <span class="id">{id}</span>}
            <span class="muted">{rest}</span>
          </div>
        );
      })}
      {lines.total > lines.items.length && <p class="muted">And {lines.total - lines.items.length} more.</p>}
    </div>
  );
}
