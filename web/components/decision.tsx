/** Keeps a press that was meant for one thing from landing on the next. */
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The usual limit of a double click, and less than anyone needs to read what has just appeared. */
export const SETTLE_MS = 500;

/** Whether `subject` has been on the screen for long enough to have been seen. */
function useSettled(subject: unknown): boolean {
  const [settled, setSettled] = useState<{ subject: unknown }>();
  useLayoutEffect(() => {
    setSettled(undefined);
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The time counts from the frame that draws it, which a long diff or a hidden tab puts off.
    const frame = requestAnimationFrame(() => timer = setTimeout(() => setSettled({ subject }), SETTLE_MS));
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [subject]);
  return settled !== undefined && settled.subject === subject;
}

interface DecisionProps {
  /** What the person decides about, as a value that changes when that does. */
  subject?: string | number;
  disabled?: boolean;
  class?: string;
  /** A letter that presses it while no field has the focus. */
  shortcut?: string;
  onClick(): void;
  children: ComponentChildren;
}

/** A button that does nothing for a moment after it appears, or its subject changes. It keeps the focus meanwhile. */
export function Decision({ subject, disabled, shortcut, onClick, children, ...rest }: DecisionProps): JSX.Element {
  const isReady = useSettled(subject) && !disabled;
  return (
    <button
      type="button"
      {...rest}
      aria-disabled={!isReady}
      aria-keyshortcuts={shortcut}
      onClick={() => isReady && onClick()}
    >
      {children}
    </button>
  );
}

interface ConfirmedProps extends Omit<DecisionProps, "subject" | "shortcut"> {
  /** What the button says after its first press. With none, one press is enough. */
  question?: string;
}

/** A button that asks once more, in place. */
export function Confirmed({ question, onClick, children, ...rest }: ConfirmedProps): JSX.Element {
  const [asked, setAsked] = useState(false);
  const isEarly = !useSettled(asked) && asked;
  function press(): void {
    if (isEarly) return;
    setAsked(Boolean(question) && !asked);
    if (asked || !question) onClick();
  }
  return (
    <button type="button" {...rest} aria-disabled={isEarly} onClick={press} onBlur={() => setAsked(false)}>
      {asked ? question : children}
    </button>
  );
}

/** Presses the button whose `shortcut` is this key. Returns whether there is one. */
export function pressShortcut({ key, repeat }: KeyboardEvent): boolean {
  const button = /^[a-z]$/.test(key) && document.querySelector<HTMLElement>(`main [aria-keyshortcuts="${key}"]`);
  if (button && !repeat) button.click();
  return Boolean(button);
}
