import type { JSX } from "preact";
import { Icon } from "../../components/icon.tsx";
import { InlineMarkdown, Markdown } from "../../components/markdown.tsx";
import { PriorityMark } from "../../components/marks.tsx";
import type { FullFeature } from "../../state/feature.ts";
import { linkTo } from "../../state/route.ts";
import { JournalEntry } from "../feature/journal.tsx";
import { Verdict } from "./verdict.tsx";

/** A feature's whole evidence beside all its criteria, above its code and the verdicts. */
export function ReviewCard({ feature, onDecided }: { feature: FullFeature; onDecided(): void }): JSX.Element {
  const { id, title, status, priority, description } = feature;
  const isConfirmation = status === "approved";
  return (
    <article class="review" aria-label={`${isConfirmation ? "Approval" : "Review"} of ${id}`}>
      <header class="row">
        <PriorityMark priority={priority} />
        <span class="id">{id}</span>
        <h2>
          <a href={linkTo("features", id)}>{title}</a>
        </h2>
      </header>
      {description && (
        <details class="review-description">
          <summary class="caption">Description</summary>
          <Markdown text={description} />
        </details>
      )}
      <div class="review-sides">
        <Criteria {...feature} />
        <Evidence {...feature} />
      </div>
      <Verdict feature={feature} approval={isConfirmation ? "Confirm the approval" : "Approve"} onDecided={onDecided} />
    </article>
  );
}

function Criteria({ criteria, dropped_criteria: dropped = [] }: FullFeature): JSX.Element {
  return (
    <div class="stack">
      <h3 class="caption">Criteria: {criteria.filter(({ done }) => done).length} of {criteria.length} ticked</h3>
      {criteria.map(({ text, done }, index) => (
        <p key={index} class={done ? "verdict met" : "verdict unmet"}>
          <span role="img" aria-label={done ? "Ticked" : "Not ticked"}>
            <Icon name={done ? "check" : "close"} />
          </span>
          <InlineMarkdown text={text} />
        </p>
      ))}
      {dropped.length > 0 && (
        <div class="notice">
          <Icon name="warning" />
          <div>
            Removed or reworded after work began:
            {dropped.map((text) => (
              <p key={text}>
                <del>{text}</del>
              </p>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

/** What was logged with each step of the latest round of work. */
function Evidence({ log }: FullFeature): JSX.Element {
  const steps = log.filter(({ summary }) => summary.includes(" → "));
  const round = steps.slice(steps.findLastIndex(({ summary }) => summary.includes("→ in-progress")) + 1);
  return (
    <div class="stack">
      <h3 class="caption">Evidence</h3>
      {round.length === 0 && <p class="muted">None was logged.</p>}
      {round.map((entry, index) => <JournalEntry key={index} {...entry} actor={entry.actor ?? "Someone"} />)}
    </div>
  );
}
