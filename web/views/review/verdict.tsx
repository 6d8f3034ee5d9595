import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Decision } from "../../components/decision.tsx";
import { TextField } from "../../components/form.tsx";
import { Icon } from "../../components/icon.tsx";
import { Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { may } from "../../state/connection.ts";
import type { FullFeature } from "../../state/feature.ts";
import { useAction, useDraft } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { approveAsShown, shownCode, shownCommitOf } from "../../state/shown_code.ts";
import { JournalEntry } from "../feature/journal.tsx";
import { type Comment, noteWith, writtenAmong } from "./comments.ts";
import { CommentsContext } from "./comments_context.ts";
import { Proof } from "./proof.tsx";

interface VerdictProps {
  feature: FullFeature;
  /** What approving is called. With none, the feature is not up for a verdict, and only its proof is shown. */
  approval?: string;
  mergeable?: boolean;
  onDecided?(): void;
}

/** What was asked last time, the checks, a diff that takes comments, and the two verdicts. */
export function Verdict({ feature, approval, mergeable, onDecided }: VerdictProps): JSX.Element {
  const { id, criteria, log } = feature;
  const [note = "", setNote] = useDraft<string>(`review ${id}`);
  const [comments = [], setComments] = useDraft<Comment[]>(`comments ${id}`);
  const [hasCode, setHasCode] = useState<boolean>();
  const { busy, error, run } = useAction();
  useCell(shownCode);
  const commit = shownCommitOf(id);
  const isUnseen = hasCode === undefined || (hasCode && !commit);
  const subject = JSON.stringify([id, commit, isUnseen, criteria]);
  const asked = log.findLast(({ summary }) => summary.includes("→ needs-edits"));
  const written = writtenAmong(comments);
  const canDecide = approval && may("submit_review");

  async function decide(approves: boolean): Promise<void> {
    const text = noteWith(note, comments) || undefined;
    if (approves) await approveAsShown(feature, text);
    else if (text) await callProject("submit_review", { id, verdict: "needs-edits", note: text });
    else throw new Error("Say in the note, or in a comment on a line, what should change");
    setNote(undefined);
    setComments(undefined);
    onDecided?.();
  }

  return (
    <CommentsContext.Provider value={canDecide ? { comments, setComments } : undefined}>
      {approval && asked?.text && (
        <section class="stack proof" aria-label="What was asked">
          <h3 class="caption">What was asked</h3>
          <JournalEntry {...asked} summary="sent it back" />
        </section>
      )}
      <Proof id={id} mergeable={mergeable} onLoaded={setHasCode} />
      {canDecide && (
        <footer class="stack">
          <Problem message={error} />
          {written.length > 0 && (
            <details>
              <summary>
                {written.length} {written.length === 1 ? "comment goes" : "comments go"} with your verdict
              </summary>
              {written.map((comment, index) => (
                <p key={index} class="row">
                  <code>{comment.place}</code>
                  <span class="clip">{comment.text}</span>
                  <Decision
                    class="quiet end"
                    subject={written.length}
                    onClick={() => setComments(comments.filter((each) => each !== comment))}
                  >
                    Drop
                  </Decision>
                </p>
              ))}
            </details>
          )}
          <div class="row wrap">
            <TextField label="Note" rows={1} value={note} onInput={setNote} />
            <Decision subject={id} shortcut="e" disabled={busy} onClick={() => run(() => decide(false))}>
              Ask for edits
            </Decision>
            <Decision
              class="primary"
              subject={subject}
              shortcut="a"
              disabled={busy || isUnseen}
              onClick={() => run(() => decide(true))}
            >
              <Icon name="check" />
              {approval}
            </Decision>
          </div>
        </footer>
      )}
    </CommentsContext.Provider>
  );
}
