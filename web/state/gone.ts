import type { Status } from "../../plugins/tools/features/contract.ts";
import type { Feature } from "./feature.ts";
import { useLive } from "./hooks.ts";
import { callProject, firstPaint } from "./plan.ts";

/** A claim lapses with no event. */
const POLL_MS = 5000;

/** In any other state, a feature does not wait for its holder. */
const WORKING: Status[] = ["in-progress", "in-testing", "needs-edits"];

export function isAbandoned({ status, assignee }: Feature, gone: string[]): boolean {
  return WORKING.includes(status) && assignee !== undefined && gone.includes(assignee);
}

/** The holders of work under way who are no longer there. */
export function useGone(): string[] {
  const read = () => firstPaint.then(() => callProject("get_project_status", {}));
  return useLive("gone", read, { everyMs: POLL_MS }).data?.gone ?? [];
}
