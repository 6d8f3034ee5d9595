import type { JSX } from "preact";
import { useCell } from "../state/cell.ts";
import { plan } from "../state/plan.ts";
import { TextField } from "./form.tsx";
import { StatusMark } from "./marks.tsx";
import { matcherOf } from "./matcher.ts";

const MAX_OFFERED = 5;

/** A field of features' IDs, which offers the features that match what follows its last comma. */
export function FeaturePicker(props: { label: string; value: string; onInput(value: string): void }): JSX.Element {
  const { value, onInput } = props;
  const { features } = useCell(plan);
  const chosen = value.slice(0, value.lastIndexOf(",") + 1);
  const typed = value.slice(chosen.length).trim();
  const offered = typed ? features.filter(matcherOf(typed)).slice(0, MAX_OFFERED) : [];
  return (
    <div class="picker">
      <TextField {...props} hint="IDs with commas between, or words to find one" />
      {offered.map(({ id, title, status }) => (
        <button
          key={id}
          type="button"
          class="quiet"
          onClick={() => onInput(`${chosen} ${id}, `.trimStart())}
        >
          <StatusMark status={status} />
          <span class="id">{id}</span>
          <span class="clip">{title}</span>
        </button>
      ))}
    </div>
  );
}
