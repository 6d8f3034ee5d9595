import type { JSX } from "preact";
import { PARKED } from "../../../plugins/tools/agents/terms.ts";
import { Decision } from "../../components/decision.tsx";
import { Form, TextField } from "../../components/form.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { FeatureLink } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useDraft } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";

interface QuestionProps {
  id: string;
  question: string;
  options?: string[];
  onAnswered?(): void;
}

/** An agent's question. The answer names it, so it cannot go to one that was asked meanwhile. */
export function Question({ id, question, options = [], onAnswered }: QuestionProps): JSX.Element {
  const offered = question.startsWith(PARKED) ? ["Try again"] : options;
  const canAnswer = may("answer_question");
  const [draft = "", setDraft] = useDraft<string>(`answer ${id} ${question}`);
  const { busy, error, run } = useAction();

  async function send(answer: string): Promise<void> {
    if (!await run(() => callProject("answer_question", { id, question, answer }))) return;
    setDraft(undefined);
    onAnswered?.();
  }

  return (
    <article class="panel" aria-label={`Question about ${id}`}>
      <FeatureLink id={id} />
      <Markdown text={question} />
      {canAnswer && offered.length > 0 && (
        <div class="row wrap">
          {offered.map((option) => (
            <Decision
              key={option}
              subject={question}
              disabled={busy}
              onClick={() => send(option)}
            >
              {option}
            </Decision>
          ))}
        </div>
      )}
      <Problem message={error} />
      {canAnswer && (
        <Form key={question} onSubmit={() => send(draft)}>
          <TextField label="Your answer" rows={1} value={draft} onInput={setDraft} required />
          <div class="row">
            <button type="submit" class="primary end" disabled={busy}>Answer</button>
          </div>
        </Form>
      )}
    </article>
  );
}
