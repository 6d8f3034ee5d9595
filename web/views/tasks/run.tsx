import type { JSX } from "preact";
import type { RunView } from "../../../plugins/tools/tasks/contract.ts";
import { TASK_FIX_LABEL } from "../../../plugins/tools/tasks/terms.ts";
import { Confirmed, Decision } from "../../components/decision.tsx";
import { Page, Panel, Problem } from "../../components/page.tsx";
import { callTool } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { linkTo, navigate } from "../../state/route.ts";
import type { Result } from "../../state/tools.ts";
import { Table } from "../delivery/figures.tsx";
import { PatchView } from "../review/patch_view.tsx";

type Details = Extract<Result<"get_task_run">, { run: unknown }>;

async function load(id: string): Promise<Details> {
  const details = await callTool("get_task_run", { id, diff: true }) as Details;
  for (let cursor = details.next_cursor; cursor;) {
    const page = await callTool("get_task_run", { id, cursor }) as Details;
    details.log.push(...page.log);
    cursor = page.next_cursor;
  }
  return details;
}

export function RunPage({ id }: { id: string }): JSX.Element {
  const { data, error } = useLive(`run ${id}`, () => load(id), { topics: ["task.*", "host.plugin_changed"] });
  return (
    <Page title={data?.run.task ?? id}>
      <Problem message={error} />
      {data && (
        <>
          <Graph {...data} />
          <RunResult {...data.run} />
          {data.diff && <PatchView label="Diff" patch={data.diff} />}
          <Table
            label="Log"
            head={["Time", "Event", "Message"]}
            rows={data.log.map(({ time, event, message }) => [new Date(time).toLocaleTimeString(), event, message])}
          />
        </>
      )}
    </Page>
  );
}

function Graph({ run: { nodes, node: current, status }, cost: { node_ms } }: Details): JSX.Element {
  return (
    <ol class="task-graph" aria-label="Graph">
      {nodes.map((node) => (
        <li key={node} aria-current={node === current ? "step" : undefined}>
          <strong>{node}</strong>
          <span class="muted">
            {node === current ? status : node in node_ms ? `${(node_ms[node]! / 1000).toFixed(1)} s` : "not run"}
          </span>
        </li>
      ))}
    </ol>
  );
}

function RunResult(run: RunView): JSX.Element {
  const { id, plugin, root, status, message, waiting, branch, changes = [], refusals = [], notes = [], tests = {} } =
    run;
  const { busy, error, run: act } = useAction();
  // Letting a run go on lasts until the run ends, and Stop must work meanwhile.
  const stopping = useAction();
  const stop = (): unknown => stopping.run(() => callTool("stop_task", { id }));
  const button = (label: string, approve?: boolean): JSX.Element => (
    <Decision
      subject={message}
      disabled={busy}
      onClick={() => act(() => callTool("resume_task", { id, approve }))}
    >
      {label}
    </Decision>
  );
  const lines = [
    ...changes,
    ...refusals.map((refusal) => `Refused: ${refusal}`),
    ...notes,
    ...Object.entries(tests).map(([when, result]) => `Tests ${when}: ${result.status} (${result.command})`),
  ];
  return (
    <Panel title="Result" aside={<span class="muted">{plugin.name} {plugin.version}, in {root}</span>}>
      <Problem message={stopping.error ?? error} />
      <p class="task-message">{message}</p>
      {lines.map((line) => <p key={line} class="task-message">{line}</p>)}
      <p class="row wrap">
        {branch && <code>{branch}</code>}
        {waiting?.feature && <a href={linkTo("features", waiting.feature)}>Review {waiting.feature}</a>}
        {waiting?.kind === "consent" && <>{button("Let it run", true)}{button("Decline", false)}</>}
        {waiting?.kind === "sending" && <>{button("Let them be sent", true)}{button("Decline", false)}</>}
        {status === "interrupted" && button("Resume")}
        {status === "running" && (
          <Confirmed question="Stop it now?" disabled={stopping.busy} onClick={stop}>Stop</Confirmed>
        )}
      </p>
      {run.unfixed && status !== "running" && status !== "waiting" && <Delegation id={id} count={run.unfixed} />}
    </Panel>
  );
}

/** Hands the findings that no recipe could fix to agents, as features, and then lists those. */
function Delegation({ id, count }: { id: string; count: number }): JSX.Element {
  const { busy, error, run } = useAction();
  async function delegate(): Promise<void> {
    const { delegated } = await callProject("delegate_task", { id });
    navigate(linkTo("list", "", { project: delegated[0]!.project, label: TASK_FIX_LABEL }));
  }
  const findings = count === 1 ? "the finding" : `each of the ${count} findings`;
  return (
    <>
      <Problem message={error} />
      <p class="row wrap">
        <Decision disabled={busy} onClick={() => run(delegate)}>Delegate</Decision>
        <span class="muted">Makes a feature of {findings} left unfixed, for an agent. Only you can approve a fix.</span>
      </p>
    </>
  );
}
