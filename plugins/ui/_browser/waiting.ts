/** The dashboard's inbox, for a badge or a window that has no copy of the board to work it out from. */
import { hasCode, type Host, MAX_PAGE_ITEMS } from "@orchestra/sdk";
import { pagesOf } from "@orchestra/sdk/base";
import { agents } from "../../tools/agents/contract.ts";
import { isUnderWay, PLAN_PREFIX, plansAmong } from "../../tools/agents/terms.ts";
import { features } from "../../tools/features/contract.ts";
import { git } from "../../tools/git/contract.ts";
import { isStuck } from "../../tools/git/terms.ts";

export interface WaitingItem {
  kind: "request" | "question" | "landing" | "review" | "plan";
  project: string;
  /** Names it within its project, as in the address `/review/SUBJECT`. */
  subject: string;
  title: string;
}

/** All that waits for a person, in every project. Asking starts no plugin that has nothing to tell. */
export async function readWaiting(host: Host): Promise<WaitingItem[]> {
  const { projects } = await host.call(features.list_projects, { limit: MAX_PAGE_ITEMS });
  const slugs = projects.map(({ slug }) => slug);
  const parts = [requestsOf(host), stuckLandingsOf(host, slugs), ...slugs.map((slug) => itemsIn(host, slug))];
  return (await Promise.all(parts)).flat();
}

async function itemsIn(host: Host, project: string): Promise<WaitingItem[]> {
  const [asked, inReview, proposed] = await Promise.all([
    allOf((page) => host.call(features.list_questions, { project, ...page })),
    allOf((page) => host.call(features.list_features, { project, status: "in-review", ...page })),
    allOf((page) =>
      host.call(features.query_features, { project, status: ["backlog"], label_prefix: PLAN_PREFIX, ...page })
    ),
  ]);
  const items = new Map<string, WaitingItem>();
  function add(kind: WaitingItem["kind"], subject: string, title: string): void {
    if (!items.has(subject)) items.set(subject, { kind, project, subject, title });
  }
  for (const { id, title } of asked) add("question", id, title);
  for (const { id, title } of inReview) add("review", id, title);
  for (const [label, own] of plansAmong(proposed)) add("plan", label, own[0]!.title);
  return [...items.values()];
}

async function allOf<Item>(
  read: (page: { limit: number; cursor?: string }) => Promise<{ features: Item[]; next_cursor?: string }>,
): Promise<Item[]> {
  const pages = await Array.fromAsync(pagesOf((cursor) => read({ limit: MAX_PAGE_ITEMS, cursor })));
  return pages.flatMap((page) => page.features);
}

async function requestsOf(host: Host): Promise<WaitingItem[]> {
  const { plugins } = await host.request("status", {});
  if (!plugins.some(({ id, state }) => id === "tools.agents" && state === "running")) return [];
  const { run } = await host.call(agents.get_work, {});
  if (!isUnderWay(run)) return [];
  return run.requests.map(({ number, id, agent }) => (
    { kind: "request", project: run.project, subject: `request-${number}`, title: `${agent}, on ${id}` }
  ));
}

async function stuckLandingsOf(host: Host, projects: string[]): Promise<WaitingItem[]> {
  const approved = await Promise.all(
    projects.map((project) => host.call(features.list_features, { project, status: "approved", limit: 1 })),
  );
  if (approved.every(({ total }) => total === 0)) return [];
  const queue = await host.call(git.get_landing_queue, {})
    .catch((error) => hasCode(error, "not_found") ? undefined : Promise.reject(error));
  return (queue?.features ?? []).filter(isStuck)
    .map(({ project, id, title }) => ({ kind: "landing", project, subject: id, title }));
}
