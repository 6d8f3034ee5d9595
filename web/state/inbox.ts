/** All that waits for a person, in every project. */
import type { PermissionRequest, RunStatus } from "../../plugins/tools/agents/contract.ts";
import { isUnderWay, PARKED, plansAmong } from "../../plugins/tools/agents/terms.ts";
import { isStuck } from "../../plugins/tools/git/terms.ts";
import { Cell } from "./cell.ts";
import { type Feature, PRIORITIES } from "./feature.ts";
import { type Approved, followLandings, landings } from "./landings.ts";
import { type Board, plan } from "./plan.ts";
import { linkTo } from "./route.ts";
import { followWork, work } from "./work.ts";

export type InboxItem =
  & {
    project: string;
    /** Names it within its project. A feature has at most one item besides its requests. */
    subject: string;
    title: string;
  }
  & (
    | { kind: "request"; request: PermissionRequest }
    | { kind: "question" | "parked" | "review"; feature: Feature }
    | { kind: "landing"; landing: Approved }
    | { kind: "plan"; features: Feature[] }
  );

/** A request comes first, since its agent stands still and its time runs out. */
const ORDER: InboxItem["kind"][] = ["request", "question", "parked", "landing", "review", "plan"];

export const inbox = new Cell<InboxItem[]>([]);

export function linkToItem({ project, subject }: Pick<InboxItem, "project" | "subject">): string {
  return linkTo("review", subject, { project });
}

/** The ID of the feature that an item is about, or a plan's label. */
export function idOf(item: InboxItem): string {
  return item.kind === "request" ? item.request.id : item.subject;
}

export function followInbox(): void {
  const gather = (): void => inbox.set(itemsOf(plan.value.boards, landings.value, work.value));
  for (const source of [plan, landings, work]) source.listen(gather);
  followLandings();
  followWork();
}

function itemsOf(boards: ReadonlyMap<string, Board>, approved: Approved[], run?: RunStatus): InboxItem[] {
  const requests = !isUnderWay(run) ? [] : run.requests.map((request): InboxItem => (
    { kind: "request", project: run.project, subject: `request-${request.number}`, title: request.action, request }
  ));
  const stuck = approved.filter(isStuck)
    .filter(({ project, id }) => boards.get(project)?.byId.get(id)?.status === "approved")
    .map((landing): InboxItem => (
      { kind: "landing", project: landing.project, subject: landing.id, title: landing.title, landing }
    ));
  const urgency = (item: InboxItem): number => "feature" in item ? PRIORITIES.indexOf(item.feature.priority) : 0;
  return [...requests, ...stuck, ...[...boards].flatMap(([project, { features }]) => itemsIn(project, features))]
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || urgency(a) - urgency(b));
}

function itemsIn(project: string, features: Feature[]): InboxItem[] {
  const items: InboxItem[] = [];
  for (const feature of features) {
    const { id, title, status, question } = feature;
    const kind = question ? question.startsWith(PARKED) ? "parked" : "question" : status === "in-review" && "review";
    if (kind) items.push({ kind, project, subject: id, title, feature });
  }
  for (const [subject, proposed] of plansAmong(features.filter(({ status }) => status === "backlog"))) {
    const more = proposed.length > 1 ? `, and ${proposed.length - 1} more` : "";
    items.push({ kind: "plan", project, subject, title: proposed[0]!.title + more, features: proposed });
  }
  return items;
}
