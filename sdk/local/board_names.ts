/** The names under which git knows a board that has a branch of its own. Nothing here runs git. */
import { join } from "node:path";
import { readTextIfAny, statIfAny } from "./files.ts";

/** The branch of the workspace in that subfolder of its repository, which is "" for the top. */
export function boardBranchName(subfolder: string): string {
  return `orchestra/board${subfolder && `-${subfolder.replace(/[^\p{L}\p{N}_]/gu, "-")}`}`;
}

/** Git's own folder for the board's worktree. The board is on its branch for as long as this exists. */
export function boardGitFolder(gitDir: string, subfolder: string): string {
  // Unlike the branch's name, this one tells `a/b` from `a-b`, so that neither takes the other's board.
  const escaped = subfolder.replace(/[^\p{L}\p{N}_-]/gu, (character) => `%${character.codePointAt(0)!.toString(16)}`);
  return join(gitDir, "worktrees", `orchestra-board${escaped && `-${escaped}`}`);
}

/** Whether the subfolder has a board branch, in this clone or as `git clone` found it on the remote. */
export function hasBoardBranch(gitDir: string, subfolder: string): boolean {
  const remote = `refs/remotes/origin/${boardBranchName(subfolder)}`;
  if (statIfAny(boardGitFolder(gitDir, subfolder)) || statIfAny(join(gitDir, remote))) return true;
  return readTextIfAny(join(gitDir, "packed-refs"))?.includes(` ${remote}\n`) ?? false;
}
