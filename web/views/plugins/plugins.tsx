import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PluginStatus } from "../../../proto/mod.ts";
import type { Site } from "@orchestra/sdk/client";
import { MIB } from "@orchestra/sdk/contract";
import { Select } from "../../components/form.tsx";
import { Icon } from "../../components/icon.tsx";
import { Page, Panel, Problem } from "../../components/page.tsx";
import { currentHost } from "../../state/connection.ts";
import { DASHBOARD, fetchJson } from "../../state/endpoint.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { POLLED, useStatus } from "../../state/status.ts";
import { Waterfall } from "./waterfall.tsx";

const MAX_LOG_LINES = 200;
/** A restart waits for the plugin's calls to finish. */
const RESTART_TIMEOUT_MS = 150_000;

export function Plugins(): JSX.Element {
  const { data: status, error } = useStatus();
  return (
    <Page title="Plugins">
      <Problem message={error} />
      {status && (
        <>
          {status.warnings.map((warning) => (
            <p key={warning} class="notice">
              <Icon name="warning" />
              {warning}
            </p>
          ))}
          <div class="panel flush" tabIndex={0}>
            <table class="table">
              <thead>
                <tr>
                  <th>Plugin</th>
                  <th>State</th>
                  <th>Memory</th>
                  <th>Restarts</th>
                  <th>Process</th>
                </tr>
              </thead>
              <tbody>
                {status.plugins.toSorted((a, b) => Number(a.state === "stopped") - Number(b.state === "stopped")).map((
                  plugin,
                ) => <Row key={plugin.id} {...plugin} />)}
              </tbody>
            </table>
          </div>
          <Waterfall spans={status.spans} />
          <HostLog />
        </>
      )}
    </Page>
  );
}

function Row({ id, state, memoryBytes, restarts, pid, error }: PluginStatus): JSX.Element {
  const light = state === "running" ? "live" : state === "stopped" ? "away" : state === "failed" ? "locked" : "lost";
  const action = useAction();
  const restart = (): Promise<unknown> =>
    currentHost().request("reload", { restart: id }, { timeoutMs: RESTART_TIMEOUT_MS });
  return (
    <tr>
      <td>
        <b>{id}</b>
        {error && <p class="verbatim muted">{error}</p>}
        {state === "failed" && <Problem message={action.error} />}
      </td>
      <td>
        <span class="row">
          <span class="link" data-state={light}>{state}</span>
          {state === "failed" && (
            <button type="button" disabled={action.busy} onClick={() => action.run(restart)}>Restart</button>
          )}
        </span>
      </td>
      <td>{memoryBytes > 0 ? `${Math.round(memoryBytes / MIB)} MB` : "–"}</td>
      <td>{restarts}</td>
      <td>{pid ?? "–"}</td>
    </tr>
  );
}

function HostLog(): JSX.Element {
  const { data: records = [] } = useLive(
    "log",
    () => fetchJson<ReturnType<Site["recentLog"]>>(DASHBOARD, "GET", "log"),
    {
      ...POLLED,
      topics: ["host.*"],
    },
  );
  const [only, setOnly] = useState("");
  const sources = [...new Set(records.map(({ source }) => source))].sort();
  const shown = records.filter(({ source }) => !only || source === only).slice(-MAX_LOG_LINES).reverse();
  return (
    <Panel
      title="Log"
      aside={<Select label="Source" none="All sources" value={only} options={sources} onChange={setOnly} />}
    >
      <div class="log" tabIndex={0}>
        {shown.map(({ time, level, source, message }, index) => (
          <p key={index} data-level={level}>
            <time>{new Date(time).toLocaleTimeString([], { hour12: false })}</time> <b>{source}</b> {message}
          </p>
        ))}
      </div>
    </Panel>
  );
}
