/** Input that the person did not mean for what would receive it. */

const TYPING_PAUSE_MS = 2000;

export function ignoreStrayInput(): void {
  ignoreRepeats();
  ignoreStrayTyping();
}

/** Whatever is under the pointer or has the focus by then, a double click's second half and a held Enter press nothing. */
function ignoreRepeats(): void {
  function drop(event: Event): void {
    event.preventDefault();
    event.stopPropagation();
  }
  const isOnButton = ({ target }: Event): boolean => (target as Element).closest("button:not([data-repeats])") !== null;
  addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && drop(event), true);
  addEventListener("keydown", (event) => {
    const isNewLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
    if (event.repeat && event.key === "Enter" && !isNewLine) drop(event);
  }, true);
}

/** A field can vanish under a person who is typing. The rest of their words are then no shortcuts, until they pause. */
function ignoreStrayTyping(): void {
  let typedAt = -Infinity;
  addEventListener("pointerdown", () => typedAt = -Infinity, true);
  addEventListener("keydown", (event) => {
    const isText = (event.key?.length === 1 || event.key === "Backspace") && !event.ctrlKey && !event.metaKey;
    const inField = (event.target as Element).matches("input, textarea");
    const isStray = isText && !inField && event.timeStamp - typedAt < TYPING_PAUSE_MS;
    if (isStray) event.stopPropagation();
    if (event.key !== "Shift") typedAt = isStray || (isText && inField) ? event.timeStamp : -Infinity;
  }, true);
}
