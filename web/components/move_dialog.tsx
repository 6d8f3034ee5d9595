import type { JSX } from "preact";
import { STATUS_NAMES } from "../state/feature.ts";
import { useAction, useDraft, useLive } from "../state/hooks.ts";
import { type PendingMove, pendingMove, takeStep } from "../state/moves.ts";
import { callProject } from "../state/plan.ts";
import { linkTo } from "../state/route.ts";
import { Dialog } from "./dialog.tsx";
import { Form, TextField } from "./form.tsx";
import { Icon } from "./icon.tsx";
import { StatusMark } from "./marks.tsx";

/** Beside the card: the gates' unmet conditions, and a field for the evidence or reason that the step needs. */
export function MoveDialog({ move }: { move: PendingMove }): JSX.Element {
  const { feature: { id }, to, step, refusal, anchor } = move;
  const [text = "", setText] = useDraft<string>(`move ${id} ${to}`);
  const { busy, error, run } = useAction();
  const { data: missing = [] } = useLive(id, async () => {
    if (step?.tool !== "advance_feature") return [];
    const { missing = [] } = await callProject("get_workflow_status", { id });
    return missing.filter((condition) => !condition.startsWith("evidence"));
  });
  const refused = (error ?? refusal)?.replace(/^Cannot [^:]+: /, "");
  const unmet = refused && refused !== missing.join("; ") ? [refused] : missing;
  const close = (): void => pendingMove.set(undefined);

  async function submit(): Promise<void> {
    if (!await run(() => takeStep(move, text))) return;
    setText(undefined);
    close();
  }

  const heading = `${step?.asks ? "Move" : "Cannot move"} ${id} to ${STATUS_NAMES[to]}`;
  return (
    <Dialog label={heading} anchor={anchor} onClose={close}>
      <Form onSubmit={submit}>
        <h2 class="row">
          <StatusMark status={to} />
          {heading}
        </h2>
        {unmet.length > 0 && (
          <div class="unmet-conditions" role="alert">
            {unmet.map((condition) => (
              <p key={condition}>
                <Icon name="lock" />
                <span>{condition}</span>
              </p>
            ))}
          </div>
        )}
        {step?.asks && <TextField label={step.asks} rows={3} value={text} onInput={setText} required autofocus />}
        <div class="row">
          <a href={linkTo("features", id)} onClick={close}>Open {id}</a>
          <button type="button" class="end" onClick={close} autofocus={!step?.asks}>Close</button>
          {step?.asks && <button type="submit" class="primary" disabled={busy}>Move</button>}
        </div>
      </Form>
    </Dialog>
  );
}
