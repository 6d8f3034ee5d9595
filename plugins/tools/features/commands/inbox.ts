import { counted, MAX_PAGE_ITEMS } from "@orchestra/sdk/base";
import {
  asAgent,
  bold,
  type Command,
  cyan,
  dim,
  type Invocation,
  JSON_FLAG,
  plain,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  table,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import type { ResultOf } from "@orchestra/sdk/contract";
import { agents, type PermissionRequest } from "../../agents/contract.ts";
import { isUnderWay, PLAN_PREFIX, plansAmong } from "../../agents/terms.ts";
import type { Landing } from "../../git/contract.ts";
import { isStuck } from "../../git/terms.ts";
import { features } from "../contract.ts";
import { drawQuestion, rowOf } from "./feature_view.ts";
import { projectsOf } from "./projects.ts";
import { standingOf } from "./standing.ts";

type Placed<Item> = (Item & { project: string })[];

/** Everything that waits for a person. */
export interface Inbox {
  projects: string[];
  /** The reviews, and how many there are. */
  features: Placed<ResultOf<typeof features.get_review_queue>["features"][number]>;
  total: number;
  questions: Placed<ResultOf<typeof features.list_questions>["features"][number]>;
  landings: Placed<Landing & { id: string }>;
  requests: Placed<PermissionRequest>;
  /** What planners have proposed: each plan's label, its first feature's title, and its number of features. */
  plans: Placed<{ label: string; title: string; size: number }>;
}

export default {
  flags: { ...PROJECT_FLAG, ...JSON_FLAG },
  run: showInbox,
} satisfies Command;

export async function showInbox({ place, has, text }: Invocation): Promise<void> {
  const inbox = await asAgent(place, undefined, (host) => inboxOf(host, text("project")));
  if (has("json")) printJson(inbox);
  else print(draw(inbox));
}

export async function inboxOf(host: Host, named: string | undefined): Promise<Inbox> {
  const [projects, requests] = await Promise.all([projectsOf(host, named), requestsOf(host)]);
  const inbox: Inbox = { projects, features: [], total: 0, questions: [], landings: [], requests, plans: [] };
  for (const project of projects) {
    const [queue, asked, { landings }, plans] = await Promise.all([
      host.call(features.get_review_queue, { project, limit: MAX_PAGE_ITEMS }),
      host.call(features.list_questions, { project, limit: MAX_PAGE_ITEMS }),
      standingOf(host, project),
      plansIn(host, project),
    ]);
    inbox.plans.push(...plans);
    inbox.total += queue.total;
    inbox.features.push(...queue.features.map((feature) => ({ project, ...feature })));
    inbox.questions.push(...asked.features.map((feature) => ({ project, ...feature })));
    for (const [id, landing] of landings) if (isStuck(landing)) inbox.landings.push({ project, id, ...landing });
  }
  return inbox;
}

async function plansIn(host: Host, project: string): Promise<Inbox["plans"]> {
  const query = { project, status: ["backlog" as const], label_prefix: PLAN_PREFIX, limit: MAX_PAGE_ITEMS };
  const { features: proposed } = await host.call(features.query_features, query);
  return plansAmong(proposed).map(([label, own]) => ({ project, label, title: own[0]!.title, size: own.length }));
}

/** What the agents of `orchestra work` ask to do. Its plugin runs while they do, and is not started only to be asked. */
async function requestsOf(host: Host): Promise<Inbox["requests"]> {
  const { plugins } = await host.request("status", {});
  if (!plugins.some(({ id, state }) => id === "tools.agents" && state === "running")) return [];
  const { run } = await host.call(agents.get_work, {});
  return isUnderWay(run) ? run.requests.map((request) => ({ project: run.project, ...request })) : [];
}

function draw({ projects, features: waiting, questions, landings, requests, plans }: Inbox): string {
  const several = projects.length > 1;
  type Item = { id: string; project: string };
  const nameOf = ({ id, project }: Item): string => cyan(id) + (several ? dim(` in ${plainLine(project)}`) : "");
  const target = ({ id, project }: Item): string => several ? `${id} --project ${plainLine(project)}` : id;
  const rows = waiting.map((feature) => [
    ...rowOf(feature),
    dim(several ? feature.project : ""),
    dim(duration(feature.waiting_minutes)),
    dim(feature.unblocks.length > 0 ? `unblocks ${feature.unblocks.length}` : ""),
  ]);
  const parts: string[] = [];
  if (waiting.length > 0) {
    parts.push(`${bold("Reviews")}\n${table(rows, { flexible: 1 })}`);
    parts.push(dim(`Review one with "orchestra review ${target(waiting[0]!)}".`));
  }
  if (questions.length > 0) {
    const asked = questions.map((each) => `${nameOf(each)} ${plainLine(each.title)}\n${drawQuestion(each)}`);
    parts.push(`${bold("Questions")}\n${asked.join("\n")}`);
    parts.push(dim(`Answer one with "orchestra answer ${target(questions[0]!)} TEXT".`));
  }
  if (requests.length > 0) {
    const asked = requests.map((each) =>
      `${each.number}. ${nameOf(each)} ${plainLine(`${each.agent}: ${each.action}`)}`
    );
    parts.push(`${bold("Permissions")}\n${asked.join("\n")}`);
    parts.push(dim(`Decide with "orchestra work allow ${requests[0]!.number}", or with deny.`));
  }
  if (landings.length > 0) {
    const stuck = landings.map((each) => `${nameOf(each)} ${each.state}: ${plain(each.reason ?? "").trim()}`);
    parts.push(`${bold("Approved, and cannot land")}\n${stuck.join("\n")}`);
  }
  if (plans.length > 0) {
    const items = plans.map(({ label, ...plan }) => ({ id: label, ...plan }));
    const proposed = items.map((each) =>
      `${nameOf(each)} ${plainLine(each.title)} ${dim(counted(each.size, "feature"))}`
    );
    parts.push(`${bold("Proposed plans")}\n${proposed.join("\n")}`);
    parts.push(dim(`Accept one with "orchestra plan --accept ${target(items[0]!)}".`));
  }
  return parts.join("\n\n") || "Nothing awaits review, or an answer.";
}

function duration(minutes: number): string {
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}
