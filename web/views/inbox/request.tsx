import type { JSX } from "preact";
import type { PermissionRequest } from "../../../plugins/tools/agents/contract.ts";
import { Decision } from "../../components/decision.tsx";
import { FeatureLink } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { callTool, may } from "../../state/connection.ts";
import { useAction } from "../../state/hooks.ts";

/** What a running agent asks to do. The answer names its number, so it cannot go to another. */
export function Request({ request, onAnswered }: { request: PermissionRequest; onAnswered?(): void }): JSX.Element {
  const { number, id, agent, action } = request;
  const { busy, error, run } = useAction();
  const answer = (allow: boolean) => (): unknown =>
    run(() => callTool("answer_permission", { number, allow }).then(onAnswered));
  return (
    <article class="panel" aria-label={`Request about ${id}`}>
      <FeatureLink id={id} />
      <p>
        <b>{agent}</b> waits for permission to:
      </p>
      <pre class="verbatim">{action}</pre>
      <Problem message={error} />
      {may("answer_permission") && (
        <div class="row">
          <Decision class="end" subject={number} shortcut="r" disabled={busy} onClick={answer(false)}>Refuse</Decision>
          <Decision class="primary" subject={number} shortcut="a" disabled={busy} onClick={answer(true)}>
            Allow once
          </Decision>
        </div>
      )}
    </article>
  );
}
