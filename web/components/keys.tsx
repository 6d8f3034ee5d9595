import type { JSX } from "preact";

/** A view's keys, along its foot. Each entry is some keys, with spaces between, and what they do, or false to omit them. */
export function Keys({ keys }: { keys: Record<string, string | false> }): JSX.Element {
  return (
    <p class="keys">
      {Object.entries(keys).map(([names, effect]) =>
        effect && <span key={names}>{names.split(" ").map((name) => <kbd key={name}>{name}</kbd>)} {effect}</span>
      )}
    </p>
  );
}
