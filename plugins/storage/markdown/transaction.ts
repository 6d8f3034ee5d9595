/**
 * Changes files wholly or not at all.
 *
 * New contents are first staged beside their files. One change is then one rename. Several get a journal, which
 * names a backup of each file: while the journal exists the batch has not happened, and `undo` takes it back.
 */
import { basename, dirname, join } from "node:path";
import { ABSENT, type Operation } from "@orchestra/sdk";
import { TimeSlice } from "@orchestra/sdk/base";
import { ifAny, readJsonIfAny } from "@orchestra/sdk/local";
import { checkPath, checkVersion, versionOf } from "@orchestra/sdk/storage";
import { disk } from "../_files/disk.ts";
import { discard, ensureFolder, isTemporary, removeFile, replaceFile, temporaryBeside } from "../_files/durable.ts";
import type { Tree } from "./tree.ts";

export interface Change {
  path: string;
  before: string;
  after: string;
}

interface Step extends Change {
  file: string;
  /** Puts the new content at the given temporary name. Absent for a delete. */
  stage?(temporary: string): void;
  staged?: string;
  backup?: string;
}

/** `backup` is a name in the document's own folder. */
type Journal = (Change & { backup?: string })[];

/**
 * `beforeDone` runs just before the step that makes the change count, so that little can fail after it. A large batch
 * lets the event loop run, and the caller must keep readers out meanwhile.
 */
export async function commit(
  tree: Tree,
  journalFile: string,
  operations: Operation[],
  beforeDone: () => void,
): Promise<Change[]> {
  const slice = new TimeSlice();
  const steps: Step[] = [];
  await slice.each(operations, (operation) => steps.push(...plan(tree, operation)));
  const journaled = steps.length > 1;
  let pending = false;
  try {
    await slice.each(steps, (step) => {
      if (step.stage) {
        ensureFolder(dirname(step.file));
        step.stage(step.staged = temporaryBeside(step.file));
      }
      if (journaled && step.before !== ABSENT) disk.duplicate(step.file, step.backup = temporaryBeside(step.file));
    });
    if (journaled) {
      syncFolders(steps.map(({ file }) => file));
      const journal: Journal = steps.map(({ path, before, after, backup }) => ({
        path,
        before,
        after,
        backup: backup && basename(backup),
      }));
      pending = true;
      replaceFile(journalFile, JSON.stringify(journal));
    } else beforeDone();
    await slice.each(steps, (step) => {
      // As late as possible, so that an outside edit made during staging is not overwritten.
      checkVersion(tree.read(step.path), step.before);
      if (step.staged) disk.rename(step.staged, step.file);
      else if (step.before !== ABSENT) disk.remove(step.file);
      step.staged = undefined;
    });
    syncFolders(steps.map(({ file }) => file));
    if (journaled) {
      beforeDone();
      removeFile(journalFile);
    }
    pending = false;
  } catch (error) {
    // If this fails too, the journal and its backups stay, and it is tried again before the store does anything else.
    if (pending) await undo(tree, journalFile);
    pending = false;
    throw error;
  } finally {
    await slice.each(steps, ({ staged, backup }) => {
      discard(staged);
      if (!pending) discard(backup);
    });
  }
  await slice.each(steps, ({ path, after }) => after === ABSENT && pruneFolders(tree, path));
  return steps;
}

/** Takes back the batch in the journal, if there is one. A file that someone has edited since is left as it is. */
export async function undo(tree: Tree, journalFile: string): Promise<void> {
  const journal = readJsonIfAny<Journal>(journalFile);
  if (!journal) return;
  const files = journal.map(({ path }) => tree.fileOf(checkPath(path)));
  await new TimeSlice().each(journal.entries(), ([index, { path, before, after, backup }]) => {
    const file = files[index]!;
    const { version, error } = tree.read(path);
    if (error || version !== after || before === after) return;
    if (backup && isTemporary(backup)) ifAny(() => disk.rename(join(dirname(file), backup), file));
    else if (before === ABSENT) disk.remove(file);
  });
  syncFolders(files);
  removeFile(journalFile);
}

function plan(tree: Tree, operation: Operation): Step[] {
  const { path, expected: before } = operation;
  const file = tree.fileOf(path);
  const current = tree.read(path);
  checkVersion(current, before);
  if ("write" in operation) {
    const { write } = operation;
    return [{ path, file, before, after: versionOf(write), stage: (to) => disk.create(to, write, current.mode) }];
  }
  const removal = { path, file, before, after: ABSENT };
  if ("delete" in operation || before === ABSENT) return [removal];
  const target = tree.read(operation.moveTo);
  checkVersion(target, target.version);
  const stage = (to: string): void => disk.duplicate(file, to);
  return [{ path: target.path, file: tree.fileOf(target.path), before: target.version, after: before, stage }, removal];
}

function syncFolders(files: string[]): void {
  for (const folder of new Set(files.map(dirname))) ifAny(() => disk.syncFolder(folder));
}

/** Removes the folders that a delete has left empty, as git would. */
function pruneFolders(tree: Tree, path: string): void {
  try {
    for (let end = path.lastIndexOf("/"); end > path.indexOf("/"); end = path.lastIndexOf("/", end - 1)) {
      disk.remove(tree.fileOf(path.slice(0, end)));
    }
  } catch {
    // The first folder that holds anything ends it.
  }
}
