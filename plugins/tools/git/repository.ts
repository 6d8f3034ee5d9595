import { join, resolve, sep } from "node:path";
import { OrchestraError } from "@orchestra/sdk";
import { ifAny, readTextIfAny, statIfAny } from "@orchestra/sdk/local";
import { type Change, Checkout } from "../_delivery/checkout.ts";
import type { ProjectSettings } from "../features/contract.ts";

export interface Worktree {
  top: string;
  /** Undefined if its HEAD is detached. */
  branch?: string;
  /** False for the checkout that holds the board, whose edits are a person's. */
  linked: boolean;
  /** Git knows of it, but its folder has gone. */
  missing: boolean;
  checkout: Checkout;
}

const MAX_NAMED_FILES = 30;

export function nameFiles(files: string[]): string {
  const more = files.length - MAX_NAMED_FILES;
  return files.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function nameChanges(changes: Change[]): string {
  return nameFiles(changes.map(({ path }) => path));
}

/** A reason that a step cannot be made, as a clause. */
export function unmet(reason: string): OrchestraError {
  return new OrchestraError("failed_precondition", reason);
}

/** Whether a project's branches go to a remote, so that the base may be further on there. */
export function usesRemote({ push, land }: ProjectSettings): boolean {
  return push || land === "pull-request";
}

/** The workspace's own checkout, and through it the whole repository. */
export class Repository extends Checkout {
  /** The worktrees that hold code, which the board's own does not. */
  async worktrees(): Promise<Worktree[]> {
    const [listing, own] = await Promise.all([this.git("worktree", "list", "--porcelain", "-z"), this.folders()]);
    return listing.split("\0\0").map((entry) => entry.split("\0")).flatMap((lines, index) => {
      const valueOf = (key: string): string | undefined =>
        lines.find((line) => line.startsWith(key))?.slice(key.length);
      const listed = valueOf("worktree ");
      if (!listed || lines.includes("bare") || listed.endsWith("/.projects")) return [];
      // For a submodule, git names its own folder in place of the first worktree.
      const top = listed === own.gitDir ? own.top : resolve(listed);
      const folder = join(top, own.prefix);
      return {
        top,
        branch: valueOf("branch refs/heads/"),
        linked: index > 0 && top !== own.top,
        missing: !statIfAny(join(top, ".git")),
        checkout: new Checkout(statIfAny(folder) ? resolve(folder) : top),
      };
    });
  }

  async worktreeOf(branch: string): Promise<Worktree | undefined> {
    return (await this.worktrees()).find((each) => each.branch === branch && !each.missing);
  }

  /** The worktree in which a branch is being rebased. Git lists that one as being on no branch. */
  async worktreeRebasing(branch: string): Promise<Worktree | undefined> {
    for (const worktree of (await this.worktrees()).filter((each) => !each.branch && !each.missing)) {
      const gitDir = await worktree.checkout.ask("rev-parse", "--absolute-git-dir");
      const isRebasing = (state: string): boolean =>
        readTextIfAny(join(gitDir!, state, "head-name"))?.trim() === `refs/heads/${branch}`;
      if (gitDir && ["rebase-merge", "rebase-apply"].some(isRebasing)) return worktree;
    }
    return undefined;
  }

  /** The innermost worktree that a folder is in. */
  async worktreeAt(folder: string): Promise<Worktree | undefined> {
    const real = ifAny(() => Deno.realPathSync(resolve(this.folder, folder))) ?? "";
    const around = (await this.worktrees()).filter(({ top }) => `${real}${sep}`.startsWith(`${top}${sep}`));
    return around.sort((a, b) => b.top.length - a.top.length)[0];
  }

  /** The remote that a base is pushed to. */
  async remoteOf(base: string): Promise<string> {
    const remotes = (await this.git("remote")).split("\n").filter(Boolean);
    const wanted = [await this.ask("config", `branch.${base}.remote`), "origin", remotes[0]];
    const remote = wanted.find((name) => name && remotes.includes(name));
    if (remote) return remote;
    throw unmet("the project pushes, and the repository has no remote");
  }

  /** Fetches a branch, and returns its tip there. Undefined if the remote has no such branch. */
  async fetch(remote: string, branch: string): Promise<string | undefined> {
    const tracking = `refs/remotes/${remote}/${branch}`;
    const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    const { code, complaint } = await this.with({ LC_ALL: "C" })
      .attempt("fetch", ...options, "--", remote, `+refs/heads/${branch}:${tracking}`);
    if (code === 0) return await this.commitOf(tracking);
    if (complaint.includes("couldn't find remote ref")) return undefined;
    throw unmet(`${branch} could not be fetched from ${remote}: ${complaint}`);
  }

  /** Never by force. */
  async push(remote: string, commit: string, branch: string): Promise<void> {
    await this.git("push", "--quiet", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`);
  }

  /** The base's newest commit that is known here: its own tip, or the remote's if that is further on. */
  async tipOfBase(base: string, settings: ProjectSettings): Promise<string | undefined> {
    const valid = !base.startsWith("-") && /^[^\s~^:?*[\\]+$/.test(base) && !/\.\.|@\{/.test(base);
    const local = valid ? await this.tipOf(base) : undefined;
    if (!valid || !usesRemote(settings)) return local;
    const remote = await this.remoteOf(base).then(
      (name) => this.commitOf(`refs/remotes/${name}/${base}`),
      () => undefined,
    );
    return remote && (!local || await this.isAncestor(local, remote)) ? remote : local;
  }

  /** Like `tipOfBase`, after a fetch. Work can begin while the remote is out of reach. */
  async freshTipOfBase(base: string, settings: ProjectSettings): Promise<string | undefined> {
    if (usesRemote(settings)) await this.remoteOf(base).then((remote) => this.fetch(remote, base)).catch(() => {});
    return await this.tipOfBase(base, settings);
  }

  /** Whether a commit is here, after fetching its branch if it was handed in elsewhere. */
  async obtain({ commit, branch, base }: { commit: string; branch: string; base: string }): Promise<boolean> {
    if (await this.commitOf(commit)) return true;
    await this.remoteOf(base).then((remote) => this.fetch(remote, branch)).catch(() => {});
    return await this.commitOf(commit) !== undefined;
  }
}
