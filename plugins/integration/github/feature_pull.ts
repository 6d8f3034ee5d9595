/** The pull request of a feature's branch. */
import { abridge, type Host, MAX_PAGE_ITEMS } from "@orchestra/sdk";
import { type Code, features, type StepQuestion } from "../../tools/features/contract.ts";
import type { GitHub } from "./github.ts";
import type { Pull } from "./shapes.ts";

/** Both are well within what GitHub takes. */
const MAX_TITLE_BYTES = 200;
const MAX_BODY_BYTES = 30_000;

/** The slugs of the projects that land by pull request. */
export async function* pullRequestProjects(host: Host): AsyncGenerator<string> {
  const { projects } = await host.call(features.list_projects, { limit: MAX_PAGE_ITEMS });
  for (const { slug } of projects) {
    const { settings } = await host.call(features.get_project_status, { project: slug });
    if (settings.land === "pull-request") yield slug;
  }
}

/** The open one, or else the latest. A fork's branch of the same name does not count. */
export async function findPull(github: GitHub, branch: string, signal: AbortSignal): Promise<Pull | undefined> {
  const repo = github.repo();
  const query = { head: `${repo.split("/")[0]}:${branch}`, state: "all", sort: "created", direction: "desc" };
  const pulls = await github.http.call<Pull[]>(`/repos/${repo}/pulls`, { query, signal });
  return pulls.find(({ state }) => state === "open") ?? pulls.toSorted((a, b) => b.number - a.number)[0];
}

/** The push has brought an open one up to date already. Its title and text stay, since people edit them. */
export async function openPull(
  github: GitHub,
  { id, title, description, criteria }: StepQuestion["feature"],
  { branch, base, commit }: Code,
  signal: AbortSignal,
): Promise<Pull> {
  const pulls = `/repos/${github.repo()}/pulls`;
  const pull = await findPull(github, branch, signal);
  // It was merged while the feature was sent back, and there is nothing new to propose.
  const merged = pull?.merged_at && pull.base.ref === base;
  if (merged && (pull.head.sha === commit || await isOn(github, commit, base, signal))) return pull;
  if (pull?.state === "open") {
    if (pull.base.ref === base) return pull;
    return await github.http.call(`${pulls}/${pull.number}`, { method: "PATCH", body: { base }, signal });
  }
  const ticks = criteria.map(({ text, done }) => `- [${done ? "x" : " "}] ${text}`).join("\n");
  const body = {
    title: abridge(`${id}: ${title}`, MAX_TITLE_BYTES),
    body: abridge([description, ticks].filter(Boolean).join("\n\n"), MAX_BODY_BYTES),
    head: branch,
    base,
  };
  return await github.http.call(pulls, { method: "POST", body, signal });
}

/** Whether it was merged before `commit` reached it. A reviewer may have added commits after that one, or rebased it. */
export async function missedCommit(github: GitHub, pull: Pull, commit: string, signal: AbortSignal): Promise<boolean> {
  if (pull.head.sha === commit) return false;
  const head = await compare(github, commit, pull.head.sha, signal) ?? "behind";
  return head === "behind" && !await isOn(github, commit, pull.base.ref, signal);
}

async function isOn(github: GitHub, commit: string, branch: string, signal: AbortSignal): Promise<boolean> {
  const status = await compare(github, commit, branch, signal);
  return status === "ahead" || status === "identical";
}

/** How `ref` stands to `commit`. Undefined if GitHub does not have both. */
async function compare(github: GitHub, commit: string, ref: string, signal: AbortSignal): Promise<string | undefined> {
  const path = `/repos/${github.repo()}/compare/${encodeURIComponent(commit)}...${encodeURIComponent(ref)}`;
  return (await github.http.find<{ status: string }>(path, { query: { per_page: 1 }, signal }))?.status;
}
