/** `orchestra sync` for a board on its own branch: it fetches, merges with the merge driver, and pushes. */
import { hasCode, OrchestraError } from "@orchestra/sdk/base";
import { absoluteLaunch, asAgent, shellLineOf } from "@orchestra/sdk/cli";
import type { BoardBranch, Place } from "@orchestra/sdk/local";
import { board } from "../../tools/board/contract.ts";
import { demandNothingRewound } from "./rewound.ts";
import type { Report } from "./sync_exchange.ts";

/** An attempt fails when an agent writes a file that the merge needs, or a teammate pushes first. */
const MAX_ATTEMPTS = 5;

export async function syncBranch(place: Place, branch: BoardBranch): Promise<Report> {
  const remotes = (await branch.git.run(["remote"])).split("\n").filter(Boolean);
  const remote = await branch.git.ask(["config", `branch.${branch.name}.remote`]) ??
    (remotes.length === 1 ? remotes[0] : remotes.find((name) => name === "origin"));
  if (!remote) {
    const advice = `Add one named origin, or set branch.${branch.name}.remote in git's configuration`;
    throw new OrchestraError("failed_precondition", `Cannot sync: the board has no remote. ${advice}`);
  }
  const report: Report = { sent: [], received: [], conflicts: [], deferred: [] };
  return await asAgent(place, undefined, async (host) => {
    for (let attempt = 1;; attempt++) {
      // This also has the host commit what is pending, in its writers' names.
      await demandNothingRewound(host, "sync");
      const theirs = await fetchBranch(branch, remote);
      try {
        if (await merge(branch, theirs, report)) report.sent = await push(branch, remote, theirs);
      } catch (error) {
        if (attempt < MAX_ATTEMPTS && hasCode(error, "failed_precondition")) continue;
        throw error;
      }
      // The board then shows what arrived, and knows that what was deleted was meant to be.
      await host.call(board.check_board, {});
      return report;
    }
  });
}

/** The tip of the remote's branch, if it has one. A remote's relative path starts from the code's checkout. */
async function fetchBranch({ code: git, name }: BoardBranch, remote: string): Promise<string | undefined> {
  if (await git.run(["ls-remote", "--", remote, `refs/heads/${name}`]) === "") return undefined;
  const tracking = `refs/remotes/${remote}/${name}`;
  const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  await git.run(["fetch", ...options, "--", remote, `+refs/heads/${name}:${tracking}`]);
  return await git.run(["rev-parse", tracking]);
}

/** False if conflicts are left in the files. */
async function merge(branch: BoardBranch, theirs: string | undefined, report: Report): Promise<boolean> {
  using _lock = await branch.lock();
  const { git } = branch;
  if ((await branch.conflicts()).length === 0) {
    const obstacle = await branch.obstacle();
    if (obstacle) throw new OrchestraError("conflict", `Cannot sync: ${obstacle}`);
    const pending = await branch.changedFiles();
    if (pending.length > 0 || branch.isMerging) await branch.commit(pending, "Save the board before a sync");
    const before = await git.run(["rev-parse", "HEAD"]);
    const options = [
      "--quiet",
      "--ff",
      "--no-edit",
      "--no-autostash",
      "--no-verify-signatures",
      "--no-squash",
      "--commit",
    ];
    const args = ["-c", mergeDriver(), "merge", ...options, "--allow-unrelated-histories", "-m", "Sync the board"];
    if (theirs) await git.run([...args, theirs]).catch((error) => branch.isMerging || Promise.reject(error));
    report.received.push(...await changedBetween(branch, "--cached", before));
    // What is left with no markers was deleted on one side and changed on the other. The change is kept.
    if (branch.isMerging && (await branch.conflicts()).length === 0) {
      await branch.commit(await branch.changedFiles(), "Sync the board");
    }
  }
  const reason = `both sides changed it. Resolve the conflict markers, and run "orchestra sync" again`;
  report.conflicts = (await branch.conflicts()).map((file) => ({ path: `projects/${file}`, reason }));
  return report.conflicts.length === 0;
}

/** Returns the documents that the remote lacked. */
async function push(branch: BoardBranch, remote: string, theirs: string | undefined): Promise<string[]> {
  const ours = await branch.git.run(["rev-parse", "HEAD"]);
  if (ours === theirs) return [];
  await branch.code.run(["push", "--quiet", "--", remote, `${ours}:refs/heads/${branch.name}`]);
  return await changedBetween(branch, theirs ?? await branch.git.run(["mktree"]), ours);
}

async function changedBetween({ git }: BoardBranch, ...sides: string[]): Promise<string[]> {
  const files = await git.list(["diff", "--name-only", "--no-renames", "-z", ...sides, "--"]);
  return files.filter((file) => !file.startsWith(".")).map((file) => `projects/${file}`);
}

/** A fresh clone has no driver in its configuration, so it is given with the command. */
function mergeDriver(): string {
  return `merge.orchestra.driver=${shellLineOf(absoluteLaunch(["merge-file"])).replaceAll("%", "%%")} %O %A %B`;
}
