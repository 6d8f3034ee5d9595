import type { ComponentChildren, JSX } from "preact";
import { Ago, Avatar } from "../../components/marks.tsx";

/** Who did something, what it was, and how long ago. */
export function ActivityLine(
  props: { actor: string; time: string | number; children: ComponentChildren },
): JSX.Element {
  return (
    <p class="byline">
      <Avatar name={props.actor} />
      <b>{props.actor}</b> {props.children}
      <span class="end">
        <Ago time={props.time} />
      </span>
    </p>
  );
}
