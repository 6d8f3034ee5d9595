import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { InlineMarkdown } from "../../components/markdown.tsx";
import { Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import type { FullFeature } from "../../state/feature.ts";
import { useAction } from "../../state/hooks.ts";
import { updateFeature } from "./details.ts";

export function Criteria({ feature: { id, criteria, revision } }: { feature: FullFeature }): JSX.Element | null {
  const { error, run } = useAction({ independent: true });
  /** Ticks that are shown before the next revision confirms them. */
  const [early, setEarly] = useState<{ revision: string; ticks: Record<number, boolean> }>();
  const ticks = early?.revision === revision ? early.ticks : {};

  async function tick(index: number, done: boolean): Promise<void> {
    setEarly({ revision, ticks: { ...ticks, [index]: done } });
    const saved = await run(() =>
      updateFeature(id, (now) => {
        if (now.criteria[index]?.text !== criteria[index]!.text) throw new Error("The criteria have just changed");
        return { [done ? "check" : "uncheck"]: [index + 1] };
      })
    );
    if (!saved) setEarly(undefined);
  }

  if (criteria.length === 0) return null;
  return (
    <section class="stack" aria-label="Criteria">
      <h2>
        Criteria <span class="count">{criteria.filter(({ done }) => done).length} of {criteria.length}</span>
      </h2>
      <div class="criteria">
        {criteria.map(({ text, done }, index) => (
          <label key={index}>
            <input
              type="checkbox"
              checked={ticks[index] ?? done}
              disabled={!may("update_feature")}
              onChange={(event) => tick(index, event.currentTarget.checked)}
            />
            <InlineMarkdown text={text} />
          </label>
        ))}
      </div>
      <Problem message={error} />
    </section>
  );
}
