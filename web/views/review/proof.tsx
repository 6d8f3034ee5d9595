import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { QualityReport } from "../../../plugins/tools/quality/contract.ts";
import { Icon } from "../../components/icon.tsx";
import { Ago } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { useLive } from "../../state/hooks.ts";
import { callProject, ifEnabled } from "../../state/plan.ts";
import { refusals } from "../../state/shown_code.ts";
import { Changes } from "./changes.tsx";

interface ProofProps {
  id: string;
  mergeable?: boolean;
  onLoaded?(hasCode: boolean): void;
}

/** What the server itself saw of a feature: the results of its checks, and its diff. */
export function Proof({ id, mergeable, onLoaded }: ProofProps): JSX.Element | null {
  const load = () =>
    Promise.all([
      ifEnabled(callProject("get_quality_report", { id })),
      ifEnabled(callProject("get_branch_status", { id, diff: true })),
    ]);
  const { data, error } = useLive(`proof ${id}`, load, {
    topics: ["quality.*", "git.*", "review.*", "feature.advanced"],
    again: useCell(refusals),
  });
  const [isLoaded, report, branch] = [data !== undefined, data?.[0]?.report, data?.[1]];
  const hasCode = Boolean(branch?.branch);
  useLayoutEffect(() => void (isLoaded && onLoaded?.(hasCode)), [isLoaded, hasCode]);
  if (!error && !report && !hasCode) return null;
  return (
    <div class="stack proof">
      <Problem message={error} />
      {report && <Checks {...report} stale={Boolean(branch?.branch && branch.tree !== report.tree)} />}
      {branch?.branch && <Changes id={id} latest={branch} mergeable={mergeable} />}
    </div>
  );
}

function Checks({ checks, time, commit, dirty, stale }: QualityReport & { stale: boolean }): JSX.Element {
  return (
    <>
      <h3 class="caption">Checks</h3>
      {checks.map(({ name, status, seconds, output }) => (
        <div key={name}>
          <p class={status === "passed" ? "verdict met" : "verdict unmet"}>
            <Icon name={status === "passed" ? "check" : "close"} />
            <span>
              {name} <span class="muted">{status.replace("-", " ")} in {seconds} s</span>
            </span>
          </p>
          {output && <pre class="verbatim">{output}</pre>}
        </div>
      ))}
      <p class="muted">
        Run by the server <Ago time={time} />
        {commit && ` at ${commit.slice(0, 7)}${dirty ? ", with uncommitted changes" : ""}`}.
        {stale && " The code has changed since, so they run again on approval."}
      </p>
    </>
  );
}
