import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Confirmed, Decision } from "../../components/decision.tsx";
import { InlineMarkdown, Markdown } from "../../components/markdown.tsx";
import { FeatureLink } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import type { Feature } from "../../state/feature.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { fetchDetails } from "../feature/details.ts";

interface ProposalProps {
  label: string;
  features: Feature[];
  onDecided(): void;
}

/** The features that a planner has put in the backlog. Only the revisions that are shown are accepted. */
export function Proposal({ label, features, onDecided }: ProposalProps): JSX.Element {
  const { data: shown = [], error } = useLive(label, () => Promise.all(features.map(({ id }) => fetchDetails(id))), {
    topics: [],
    again: features.map(({ id, version }) => `${id} ${version}`).join(),
  });
  const [left, setLeft] = useState<string[]>([]);
  const action = useAction();
  const chosen = shown.filter(({ id }) => !left.includes(id));
  const canDecide = may("update_features");
  const isIdle = !action.busy && chosen.length > 0;

  async function decide(task: () => Promise<unknown>): Promise<void> {
    if (!await action.run(task)) return;
    setLeft([]);
    onDecided();
  }
  const accept = (): Promise<unknown> =>
    callProject("update_features", {
      features: chosen.map(({ id, revision }) => ({ id, status: "todo", if_revision: revision })),
    });
  async function discard(): Promise<void> {
    for (const { id } of chosen) await callProject("delete_feature", { id });
  }

  return (
    <article class="review" aria-label={`Plan ${label}`}>
      <header class="row">
        <h2>A proposed plan</h2>
        <span class="chip">{label}</span>
      </header>
      {shown.map(({ id, description, criteria, depends_on, files }) => (
        <div key={id} class="stack proof">
          <div class="row">
            {canDecide && (
              <input
                type="checkbox"
                aria-label={`Include ${id}`}
                checked={!left.includes(id)}
                onChange={() => setLeft(left.includes(id) ? left.filter((each) => each !== id) : [...left, id])}
              />
            )}
            <FeatureLink id={id} />
            {depends_on.length > 0 && <span class="muted">after {depends_on.join(", ")}</span>}
          </div>
          {description && <Markdown text={description} />}
          {criteria.length > 0 && (
            <div class="markdown">
              <ul>
                {criteria.map(({ text }, index) => (
                  <li key={index}>
                    <InlineMarkdown text={text} />
                  </li>
                ))}
              </ul>
            </div>
          )}
          {files.length > 0 && <code class="muted">{files.join(", ")}</code>}
        </div>
      ))}
      <footer class="stack">
        <Problem message={error ?? action.error} />
        {canDecide && (
          <div class="row">
            <Confirmed
              class="end"
              question={`Move ${chosen.length} to the trash?`}
              disabled={!isIdle}
              onClick={() => decide(discard)}
            >
              Discard
            </Confirmed>
            <Decision
              class="primary"
              subject={shown.map(({ revision }) => revision).join()}
              shortcut="a"
              disabled={!isIdle}
              onClick={() => decide(accept)}
            >
              Accept {chosen.length}
            </Decision>
          </div>
        )}
      </footer>
    </article>
  );
}
