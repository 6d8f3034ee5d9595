import { hasCode } from "@orchestra/sdk/base";
import { counterOf, markDifferences, mergeDocuments } from "@orchestra/sdk/documents";
import { ABSENT, type Entry, type Operation, type Store, textOf, versionOf } from "@orchestra/sdk/storage";
import { differences, inventoryOf, readPages } from "./stores.ts";

const MARKERS = /^<{7} /m;
/** Where a document that a sync deletes is kept, in the store that had it. */
const DELETED = "state/sync/deleted/";

/**
 * `base` holds each document as it was last exchanged. The outbox is whatever differs between it and `local`, so it
 * is as durable as the files, and includes edits made by hand.
 */
export interface Sides {
  base: Store;
  local: Store;
  remote: Store;
}

export interface Report {
  sent: string[];
  received: string[];
  conflicts: { path: string; reason: string }[];
  /** They changed during the exchange, and wait for the next. */
  deferred: string[];
}

type Three = Record<keyof Sides, Entry>;

/** The paths that need an exchange, and those among them that it would delete from the remote store. */
export async function survey({ base, local, remote }: Sides): Promise<{ paths: string[]; deletions: string[] }> {
  const [was, ours, theirs] = [
    await inventoryOf(base, ["projects/"]),
    await inventoryOf(local, ["projects/"]),
    await inventoryOf(remote, ["projects/"]),
  ];
  const paths = [...new Set([...differences(was, ours), ...differences(was, theirs)])].sort();
  return {
    paths,
    deletions: paths.filter((path) => !ours.has(path) && theirs.has(path) && theirs.get(path) === was.get(path)),
  };
}

/** The base moves last, so an exchange that is cut short is simply done again. */
export async function exchange(sides: Sides, paths: string[]): Promise<Report> {
  const report: Report = { sent: [], received: [], conflicts: [], deferred: [] };
  const read = async (store: Store, path: string): Promise<Entry> => (await readPages(store, [path]).next()).value[0];
  for (const path of paths) {
    const [base, local, remote] = await Promise.all(
      [sides.base, sides.local, sides.remote].map((each) => read(each, path)),
    );
    const { send, keep, conflict } = decide({ base: base!, local: local!, remote: remote! });
    if (conflict) report.conflicts.push({ path, reason: conflict });
    if (!keep) continue;
    try {
      if (send && await replace(sides.remote, remote!, keep.content)) report.sent.push(path);
      if (await replace(sides.local, local!, keep.content) && !conflict) report.received.push(path);
      await replace(sides.base, base!, send ? keep.content : remote!.content, { trash: false });
    } catch (error) {
      if (!hasCode(error, "conflict")) throw error;
      report.deferred.push(path);
    }
  }
  return report;
}

/** What the local store is to `keep`, and whether to `send` that too. With nothing to keep, neither side is touched. */
function decide(
  { base, local, remote }: Three,
): { keep?: { content?: Uint8Array }; send?: boolean; conflict?: string } {
  if (local.version === remote.version || local.version === base.version) return { keep: remote };
  if (MARKERS.test(new TextDecoder().decode(local.content)) && !MARKERS.test(new TextDecoder().decode(base.content))) {
    return { conflict: "it still has conflict markers" };
  }
  if (editCountOf(local) < editCountOf(base)) {
    const advice = `Go back to the newer file or, to send this one, set its "version" to ${editCountOf(base) + 1}`;
    return { conflict: `your file is older than the one last synced, as on another branch. ${advice}` };
  }
  if (remote.version === base.version) return { keep: local, send: true };
  if (!local.content) return { keep: remote, conflict: "you deleted it and they changed it, so it is back" };
  if (!remote.content) {
    return { keep: local, send: true, conflict: "they deleted it and you changed it, so it is back" };
  }

  let texts: string[];
  try {
    texts = [base, local, remote].map(({ content = new Uint8Array(), path }) => textOf(content, path));
  } catch {
    return { conflict: "both sides changed it, and it is not text. Move yours away to get theirs" };
  }
  const [was, ours, theirs] = texts as [string, string, string];
  // With no common past they may be two different things, which no merge should blend.
  const { text, conflicts } = base.content ? mergeDocuments(was, ours, theirs) : markDifferences(ours, theirs);
  const keep = { content: new TextEncoder().encode(text) };
  return conflicts > 0
    ? { keep, conflict: "both sides changed it; both are in your file, between markers" }
    : { keep, send: true };
}

/** The `version` in a document's header. Without one it is NaN, and so neither older nor newer than any. */
function editCountOf({ content }: Entry): number {
  return counterOf(new TextDecoder().decode(content)) ?? NaN;
}

/** Returns whether there was anything to do. */
async function replace(
  store: Store,
  { path, version: expected }: Entry,
  content: Uint8Array | undefined,
  { trash = true } = {},
): Promise<boolean> {
  if (expected === (content ? versionOf(content) : ABSENT)) return false;
  const removal: Operation = trash ? { path, expected, moveTo: DELETED + path } : { path, expected, delete: true };
  await store.commit({ operations: [content ? { path, expected, write: content } : removal] });
  return true;
}
