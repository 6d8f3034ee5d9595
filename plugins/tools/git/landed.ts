/** Whether a base has a commit's code, however it came there. */
import { changedFiles, mergeTrees } from "./merge.ts";
import type { Repository } from "./repository.ts";

/** How far back the base is searched for a squash that later commits have changed again. */
const MAX_CANDIDATES = 50;
/** That search goes by this many of the commit's files, which keeps the command line short. */
const MAX_SEARCHED_FILES = 200;

/**
 * The commit of the base since which it has had the code of `commit`, by a merge, a squash or a rebase. With `fork`,
 * where the reviewer's diff starts, a merge does not count if all of that diff has been undone.
 */
export async function landingOf(
  repository: Repository,
  commit: string,
  baseTip: string,
  fork?: string,
): Promise<string | undefined> {
  const common = await repository.ask("merge-base", baseTip, commit);
  if (common === undefined) return undefined;
  if (common !== commit) return await squashOf(repository, commit, baseTip, common);
  if (fork && await isUndone(repository, commit, baseTip, fork)) return undefined;

  const descendants = new Set(await history(repository, "--ancestry-path", `${commit}..${baseTip}`));
  const mainLine = await history(repository, "--first-parent", `${commit}..${baseTip}`);
  const first = mainLine.findLast((each) => descendants.has(each));
  return !first || await repository.commitOf(`${first}^`) === commit ? commit : first;
}

/** The base has a commit without its code after a revert, or if another branch merged it and then took it out. */
async function isUndone(repository: Repository, commit: string, baseTip: string, fork: string): Promise<boolean> {
  const [files, differing] = await Promise.all([fork, baseTip].map((from) => changedFiles(repository, from, commit)));
  if (!new Set(files).isSubsetOf(new Set(differing))) return false;
  const { tree, conflicts } = await mergeTrees(repository, baseTip, commit, fork);
  const missing = new Set(await changedFiles(repository, baseTip, tree)).difference(new Set(conflicts));
  return missing.size > 0 && missing.size + conflicts.length >= files!.length;
}

/** The oldest commit of the base since which merging `commit` would change nothing. */
async function squashOf(
  repository: Repository,
  commit: string,
  baseTip: string,
  common: string,
): Promise<string | undefined> {
  const files = await changedFiles(repository, common, commit);
  if (files.length === 0) return baseTip;
  const pathspecs = files.slice(0, MAX_SEARCHED_FILES).map((path) => `:(top,literal)${path}`);
  const range = ["--first-parent", `-${MAX_CANDIDATES}`, `${common}..${baseTip}`];
  let found: string | undefined;
  for (const candidate of await history(repository, ...range, "--", ...pathspecs)) {
    const { tree, conflicts } = await mergeTrees(repository, candidate, commit);
    if (conflicts.length === 0 && (await changedFiles(repository, candidate, tree)).length === 0) found = candidate;
    // A clean merge that still brings something has not landed. Only a conflict can hide an earlier landing.
    else if (found || conflicts.length === 0) break;
  }
  return found;
}

async function history(repository: Repository, ...options: string[]): Promise<string[]> {
  return (await repository.git("rev-list", ...options)).split("\n").filter(Boolean);
}
