import type { JSX } from "preact";
import { Confirmed } from "../../components/decision.tsx";
import { Icon } from "../../components/icon.tsx";
import { useCell } from "../../state/cell.ts";
import { callTool, may } from "../../state/connection.ts";
import type { Feature } from "../../state/feature.ts";
import { useAction } from "../../state/hooks.ts";
import { plan } from "../../state/plan.ts";
import { canStart, starting, work } from "../../state/work.ts";

/** Stops the agent that works on a feature, or starts one. */
export function FeatureControl({ feature }: { feature: Feature }): JSX.Element | null {
  const { id } = feature;
  const [run, { project }] = [useCell(work), useCell(plan)];
  const { busy, error, run: act } = useAction();
  if (may("steer_work") && run?.project === project && run?.working.some((job) => job.id === id)) {
    const stop = (): unknown => act(() => callTool("steer_work", { action: "stop", id }));
    return (
      <>
        {error && <span class="muted" role="alert">{error}</span>}
        <Confirmed question="Stop it now?" disabled={busy} onClick={stop}>Stop its agent</Confirmed>
      </>
    );
  }
  if (!canStart(feature)) return null;
  return (
    <button type="button" onClick={() => starting.set({ id })}>
      <Icon name="play" />Start an agent
    </button>
  );
}
