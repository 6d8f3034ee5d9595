import type { JSX } from "preact";
import { isUnderWay } from "../../plugins/tools/agents/terms.ts";
import { useCell } from "../state/cell.ts";
import { inbox } from "../state/inbox.ts";
import { work } from "../state/work.ts";

/** How much waits for a person, in all projects. */
export function InboxBadge({ class: classes = "badge" }: { class?: string }): JSX.Element | null {
  const { length } = useCell(inbox);
  return length > 0 ? <span class={classes}>{length}</span> : null;
}

/** How many agents are at work. */
export function WorkBadge(): JSX.Element | null {
  const run = useCell(work);
  if (!isUnderWay(run)) return null;
  const agents = run.working.filter(({ agent }) => agent).length;
  return <span class="link end" data-state={run.state === "paused" ? "away" : "live"}>{agents}</span>;
}
