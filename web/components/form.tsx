import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { SETTLE_MS } from "./decision.tsx";

/** Ctrl-Enter submits it from any field. A quick second submission with nothing typed between is dropped. */
export function Form(props: { onSubmit(): void; class?: string; children: ComponentChildren }): JSX.Element {
  const submittedAt = useRef(-Infinity);
  return (
    <form
      class={props.class ?? "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        if (event.timeStamp - submittedAt.current < SETTLE_MS) return;
        submittedAt.current = event.timeStamp;
        props.onSubmit();
      }}
      onInput={() => submittedAt.current = -Infinity}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()}
    >
      {props.children}
    </form>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  /** With this it takes several lines. */
  rows?: number;
  hint?: string;
  required?: boolean;
  autofocus?: boolean;
  placeholder?: string;
}

export function TextField({ label, hint, rows, onInput, ...rest }: TextFieldProps): JSX.Element {
  const field = { ...rest, onInput: (event: Event) => onInput((event.target as HTMLInputElement).value) };
  return (
    <label class="field">
      <span>{label} {hint && <small>{hint}</small>}</span>
      {rows ? <textarea rows={rows} {...field} /> : <input {...field} />}
    </label>
  );
}

interface SelectProps<Option> {
  label: string;
  value: string;
  options: readonly Option[];
  /** The text of an added choice whose value is empty. */
  none?: string;
  names?: Record<string, string>;
  disabled?: boolean;
  onChange(value: Option): void;
}

export function Select<Option extends string>(
  { label, value, options, none, names, disabled, onChange }: SelectProps<Option>,
): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value}
      disabled={disabled}
      data-set={value !== ""}
      onChange={(event) => onChange(event.currentTarget.value as Option)}
    >
      {none !== undefined && <option value="">{none}</option>}
      {options.map((option) => <option key={option} value={option}>{names?.[option] ?? option}</option>)}
    </select>
  );
}

/** A choice under a label that is shown. */
export function SelectField<Option extends string>(props: SelectProps<Option> & { hint?: string }): JSX.Element {
  return (
    <label class="field">
      <span>{props.label} {props.hint && <small>{props.hint}</small>}</span>
      <Select {...props} />
    </label>
  );
}

export function Checkbox(props: { label: string; checked: boolean; onChange(checked: boolean): void }): JSX.Element {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** A typed number, or undefined if the field is empty. */
export function numberIn(text: string, label: string): number | undefined {
  if (text.trim() === "") return undefined;
  const [, digits] = /^\$?(\d+(?:\.\d+)?|\.\d+|[1-9]\d{0,2}(?:,\d{3})+)$/.exec(text.trim()) ?? [];
  if (digits) return Number(digits.replaceAll(",", ""));
  throw new Error(`${label} must be a number, such as 20 or 2.5, not "${text}"`);
}
