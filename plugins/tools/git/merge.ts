/** Merges that are made away from any checkout, so that there is never one in progress to abort. */
import { join } from "node:path";
import { Checkout, CODE, PLAN, withTemporaryFolder } from "../_delivery/checkout.ts";
import { type Repository, unmet } from "./repository.ts";

const OF_TREES = ["diff-tree", "-r", "--ignore-submodules=none"];
const SCRATCH_AUTHOR = {
  GIT_AUTHOR_NAME: "Orchestra",
  GIT_AUTHOR_EMAIL: "orchestra@localhost",
  GIT_COMMITTER_NAME: "Orchestra",
  GIT_COMMITTER_EMAIL: "orchestra@localhost",
};

export interface Merged {
  /** With conflicts, its files have conflict markers. */
  tree: string;
  conflicts: string[];
}

/**
 * The merge of `commit` into `base`. The plan is not code, and stays as the base has it. With `fork`, it brings the diff
 * from there and no other, whatever commits the two have come to share since.
 */
export async function mergeTrees(repository: Repository, base: string, commit: string, fork?: string): Promise<Merged> {
  const { top, prefix } = await repository.folders();
  // Git takes no --merge-base before 2.40.
  const change = fork ? await scratchCommit(repository, `${commit}^{tree}`, fork) : commit;
  const [merged, plain] = await Promise.all([
    mergeIn(new Checkout(top), base, change),
    repository.withoutAttributes((git) => mergeIn(git, base, change)),
  ]);
  // A merge driver may resolve a conflict, but one like "ours" does so by dropping the change.
  if (merged.tree !== plain.tree) {
    const [kept, wanted] = await Promise.all([merged, plain].map(({ tree }) => changedFiles(repository, base, tree)));
    merged.conflicts.push(...new Set(wanted).difference(new Set([...kept!, ...merged.conflicts])));
  }
  const conflicts = merged.conflicts.filter((path) => !`${path}/`.startsWith(`${prefix}.projects/`));
  return { tree: await withPlanOf(repository, merged.tree, base), conflicts };
}

async function mergeIn(top: Checkout, base: string, commit: string): Promise<Merged> {
  const trial = await top.attempt("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, commit);
  const [tree, ...paths] = trial.output.split("\0").filter(Boolean);
  if (!tree) throw unmet(`git merge-tree failed, and it needs git 2.38 or later: ${trial.complaint}`);
  // Some conflicts, such as two renames of one folder, name no file.
  return { tree, conflicts: trial.code !== 0 && paths.length === 0 ? ["a renamed folder"] : paths };
}

/** A tree with the plan of another commit in place of its own. */
export async function withPlanOf(repository: Repository, tree: string, source: string): Promise<string> {
  if (await repository.ask(...OF_TREES, "--quiet", source, tree, "--", PLAN) !== undefined) return tree;
  return await withTemporaryFolder(async (folder) => {
    const scratch = repository.with({ GIT_INDEX_FILE: join(folder, "index") });
    await scratch.git("read-tree", tree);
    await scratch.git("reset", "--quiet", "--no-refresh", source, "--", PLAN);
    return await scratch.git("write-tree");
  });
}

/** The files of code that differ between two commits or trees, from the top of the repository. */
export function changedFiles(git: Checkout, from: string, to: string): Promise<string[]> {
  return git.list(...OF_TREES, "--name-only", "-z", from, to, "--", ...CODE);
}

/** Makes a commit, signed if the user's settings ask for that. */
export async function commitTree(git: Checkout, tree: string, parents: string[], message: string): Promise<string> {
  const sign = await git.ask("config", "--type=bool", "commit.gpgSign") === "true" ? ["-S"] : [];
  return await git.git("commit-tree", ...sign, ...parents.flatMap((parent) => ["-p", parent]), "-m", message, tree);
}

/** Makes a commit that no branch will keep, and so needs nobody's name. */
export function scratchCommit(git: Checkout, tree: string, parent: string): Promise<string> {
  return git.with(SCRATCH_AUTHOR).git("commit-tree", "-p", parent, "-m", "Scratch", tree);
}
