/** Tells the changes that someone meant, such as a teammate's deletion, from those of a stash or a checkout. */
import type { Host } from "@orchestra/sdk";
import type { BoardBranch, BoardGit } from "@orchestra/sdk/local";
import { versionOf } from "@orchestra/sdk/storage";
import type { Notice } from "./notices.ts";

/** The notices that need none: of a file that was renamed, or that a commit has deleted or changed since. */
export async function deliberateAmong(host: Host, branch: BoardBranch, notices: Notice[]): Promise<Notice[]> {
  const candidates = notices.filter(({ kind }) => kind !== "older");
  if (candidates.length === 0) return [];
  const [git, folder] = branch.isInUse ? [branch.git, ""] : [branch.code, ".projects/"];
  const fileOf = ({ path }: Notice): string => folder + path.slice("projects/".length);
  const log = ["log", "--format=", "--name-only", "-z", "--relative", "--no-renames", "--diff-filter=D"];
  const everDeleted = new Set((await git.ask([...log, "--", folder || "."]))?.split("\0"));
  const isRenamed = await renamings(host);
  const deliberate: Notice[] = [];
  for (const notice of candidates) {
    const vanished = notice.kind === "vanished";
    const mayBeCommitted = !vanished || everDeleted.has(fileOf(notice));
    if ((vanished && isRenamed(notice)) || (mayBeCommitted && await isCommitted(git, fileOf(notice), notice))) {
      deliberate.push(notice);
    }
  }
  return deliberate;
}

/** A file was renamed if its text is at another path, or if a file beside it has the same ID. */
async function renamings(host: Host): Promise<(notice: Notice) => boolean> {
  const entries = await host.storage.list("projects/", { withContent: false });
  const byVersion = Map.groupBy(entries, ({ version }) => version);
  // An ID is a number, letters for each split, and perhaps a clone's tag.
  const idOf = (path: string): string => path.replace(/(\/FEAT-\d+[a-z]*(?:-[a-z0-9]{3})?)[-. ][^/]*$/, "$1");
  const byId = Map.groupBy(entries, ({ path }) => idOf(path));
  return ({ path, text }) => {
    const twins = path.endsWith(".md") ? byVersion.get(versionOf(text)) ?? [] : [];
    return [...twins, ...byId.get(idOf(path)) ?? []].some((other) => other.path !== path);
  };
}

/** Whether the file is as a commit left it which came after the acknowledged text, in time or in history. */
async function isCommitted(git: BoardGit, file: string, { kind, text, at }: Notice): Promise<boolean> {
  if (await git.ask(["status", "--porcelain", "--", file]) !== "") return false;
  const [commit, time] = (await git.ask(["log", "-1", "--format=%H %ct", "--", file]))?.split(" ") ?? [];
  if (!commit) return false;
  if (kind === "vanished" && await git.ask(["ls-files", "--", file]) !== "") return false;
  if (Number(time) * 1000 > at) return true;
  const blob = await git.run(["hash-object", "--stdin", "--path", file], text);
  if (!await git.ask(["log", "-1", "--format=%H", `--find-object=${blob}`, "--", file])) return false;
  // Settings can return to a text of long ago, so the commit must also be new to this checkout.
  const before = `HEAD@{${new Date(at - 1000).toISOString()}}`;
  return kind === "vanished" || await git.ask(["merge-base", "--is-ancestor", commit, before]) === undefined;
}
