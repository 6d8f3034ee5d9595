import type { JSX } from "preact";
import type { RunStatus } from "../../../plugins/tools/agents/contract.ts";
import { isUnderWay } from "../../../plugins/tools/agents/terms.ts";
import { Confirmed, Decision } from "../../components/decision.tsx";
import { Icon } from "../../components/icon.tsx";
import { Avatar } from "../../components/marks.tsx";
import { Panel, Problem, Stat } from "../../components/page.tsx";
import { callTool, may } from "../../state/connection.ts";
import { useAction } from "../../state/hooks.ts";
import { linkToItem } from "../../state/inbox.ts";
import { plan } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import { starting, work } from "../../state/work.ts";
import { dollars, duration } from "../delivery/figures.tsx";

const STATES = {
  running: "Running",
  paused: "Paused",
  finishing: "Finishing",
  ended: "Ended",
  interrupted: "Interrupted",
};
const JOBS = { build: "Building", review: "Reviewing", land: "Landing" };

export function RunControls({ run }: { run?: RunStatus }): JSX.Element {
  const { busy, error, run: act } = useAction();
  const steer = (action: "pause" | "resume" | "finish" | "stop") => (): unknown =>
    act(async () => work.set((await callTool("steer_work", { action })).run));
  const carryOn = (): unknown => act(async () => work.set((await callTool("start_work", {})).run));
  const isPaused = run?.state === "paused";
  return (
    <div class="row wrap end">
      <Problem message={error} />
      {run?.state === "interrupted" && <Decision disabled={busy} onClick={carryOn}>Carry on</Decision>}
      {(isPaused || run?.state === "running") && (
        <>
          <Decision subject={run.state} disabled={busy} onClick={steer(isPaused ? "resume" : "pause")}>
            {isPaused ? "Resume" : "Pause"}
          </Decision>
          <Confirmed question="End after these turns?" disabled={busy} onClick={steer("finish")}>Finish</Confirmed>
        </>
      )}
      {isUnderWay(run)
        ? <Confirmed question="Stop every agent now?" disabled={busy} onClick={steer("stop")}>Stop</Confirmed>
        : (
          <button type="button" class="primary" onClick={() => starting.set({})}>
            <Icon name="play" />Start a run
          </button>
        )}
    </div>
  );
}

/** The run's totals, each agent at work, and what it could not finish. */
export function Run({ run }: { run: RunStatus }): JSX.Element {
  const { project, working, requests } = run;
  const { projects } = plan.value;
  const place = projects.length > 1 ? ` in ${projects.find(({ slug }) => slug === project)?.name ?? project}` : "";
  const href = (id: string): string => linkTo(may("get_work_log") ? "agents" : "features", id, { project });
  return (
    <>
      <section class="stats" aria-label="Run">
        <Stat label={`The run${place}`} value={STATES[run.state]} />
        <Stat label="Landed" value={run.done.length} />
        <Stat label="Time" value={duration(run.seconds / 3600)} />
        <Stat label={run.unpriced ? `Cost, without ${run.unpriced}` : "Cost"} value={dollars(run.cost_usd)} />
      </section>
      {run.reason && <p class="muted">{run.reason}.</p>}
      <div class="tiles">
        {working.map(({ id, title, agent = "The queue", job, doing, seconds, cost_usd }) => {
          const request = requests.find((each) => each.id === id);
          return (
            <section key={id} class="panel job" aria-label={`${JOBS[job]} ${id}`}>
              <header>
                <Avatar name={agent} />
                <h2 class="clip">{agent}</h2>
                <span class="link" data-state={request ? "lost" : "live"}>{request ? "Waiting" : JOBS[job]}</span>
              </header>
              <a class="feature-link" href={href(id)}>
                <span class="id">{id}</span>
                <span class="clip">{title}</span>
              </a>
              {request
                ? (
                  <a class="clip" href={linkToItem({ project, subject: `request-${request.number}` })}>
                    Asks to {request.action}
                  </a>
                )
                : <code class="clip muted">{doing}</code>}
              <p class="muted">{duration(seconds / 3600)} · {dollars(cost_usd)}</p>
            </section>
          );
        })}
      </div>
      {Object.entries({ Failed: run.failed, Waiting: run.waiting }).map(([title, features]) =>
        features.length > 0 && (
          <Panel key={title} title={title}>
            {features.map(({ id, title, reason }) => (
              <p key={id} class="row">
                <a class="feature-link" href={href(id)}>
                  <span class="id">{id}</span>
                  <span class="clip">{title}</span>
                </a>
                <span class="muted clip" title={reason}>{reason}</span>
              </p>
            ))}
          </Panel>
        )
      )}
    </>
  );
}
