/** What the window says of a workspace's inbox. */
import type { WaitingItem } from "../_browser/waiting.ts";
import type { ToWindow, WorkspaceRow } from "./contract.ts";
import type { Workspace } from "./workspaces.ts";

const KINDS: Record<WaitingItem["kind"], { noun: string; news: string }> = {
  request: { noun: "request", news: "An agent asks for permission" },
  question: { noun: "question", news: "A question waits for your answer" },
  landing: { noun: "landing", news: "An approved feature cannot land" },
  review: { noun: "review", news: "Ready for review" },
  plan: { noun: "plan", news: "A plan is proposed" },
};
/** More at once, as from an import, would bury the desktop. The list still counts them. */
const MAX_AT_ONCE = 3;

export function rowOf({ root, name, waiting }: Workspace): WorkspaceRow {
  const counts = Object.entries(KINDS).flatMap(([kind, { noun }]) => {
    const count = waiting?.filter((item) => item.kind === kind).length;
    return count ? `${count} ${noun}${count === 1 ? "" : "s"}` : [];
  });
  return {
    root,
    name,
    waiting: waiting?.length,
    summary: waiting ? counts.join(", ") || "Nothing waits" : "Not running",
  };
}

/** Notifies of the items that have come since `before`, and withdraws the notifications of those that have gone. */
export function newsOf({ root, name, waiting = [] }: Workspace, before: WaitingItem[]): ToWindow[] {
  const idOf = ({ kind, project, subject }: WaitingItem): string => `${root} ${project} ${subject} ${kind}`;
  const [earlier, now] = [new Set(before.map(idOf)), new Set(waiting.map(idOf))];
  const come = waiting.filter((item) => !earlier.has(idOf(item))).slice(0, MAX_AT_ONCE).map((item): ToWindow => ({
    kind: "notify",
    id: idOf(item),
    title: item.title,
    // Some desktops read a body as markup, and others do not.
    body: `${KINDS[item.kind].news} in ${name.replace(/[<>&]/g, " ")}`,
    root,
    path: `/review/${encodeURIComponent(item.subject)}?${new URLSearchParams({ project: item.project })}`,
  }));
  return [...come, ...[...earlier.difference(now)].map((id): ToWindow => ({ kind: "withdraw", id }))];
}
