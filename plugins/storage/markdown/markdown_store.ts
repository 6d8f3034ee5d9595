import { join } from "node:path";
import { ABSENT, hasCode, messageOf, OrchestraError } from "@orchestra/sdk";
import { Mutex, TimeSlice } from "@orchestra/sdk/base";
import { statIfAny } from "@orchestra/sdk/local";
import {
  type Batch,
  ChangeLog,
  checkDraw,
  type Committed,
  counterKey,
  type Counters,
  type Entry,
  type Lease,
  type PortableStore,
  versionOf,
} from "@orchestra/sdk/storage";
import { discard } from "../_files/durable.ts";
import { Guard } from "./guard.ts";
import { StateFolder } from "./state_folder.ts";
import { commit, undo } from "./transaction.ts";
import { Tree } from "./tree.ts";
import { Watcher } from "./watcher.ts";

/** Stands for the version of a document that has been listed but not yet read. */
const UNREAD = "unread";

/** Documents as files. The disk is the only truth: nothing is answered from memory but the settings that the guard holds. */
export class MarkdownStore implements PortableStore {
  readonly guard: Guard;
  readonly #tree: Tree;
  readonly #state: StateFolder;
  readonly #journal: string;
  readonly #changes: ChangeLog;
  readonly #watcher: Watcher;
  readonly #looking = new Mutex();
  /** A large batch takes many turns of the event loop, and nobody may see it half done. */
  readonly #access = new Mutex();
  /**
   * The version or the error with which each document was last seen or, if it has not been read, its stamp. It tells a
   * change from an echo of our own.
   */
  readonly #seen = new Map<string, string | number>();
  readonly #listed: string[] = [];
  /** The sorted paths of the latest listing, so that its later pages need not walk the folders again. */
  #listing: { prefix: string; paths: string[] } | undefined;
  /** A batch may be half done, and must be taken back before anything else. */
  #unsettled = true;
  #resumed = false;

  /** Only the host's store, which alone has an `onChange`, holds rewound files. A command's acknowledges its writes. */
  constructor({ root, stateDir, gitDir }: Record<"root" | "stateDir" | "gitDir", string>, onChange?: () => void) {
    const projects = join(root, ".projects");
    this.#tree = new Tree(projects, stateDir);
    this.#state = new StateFolder(stateDir, projects, gitDir);
    // The worktrees of a bare clone share a state folder, but not their files.
    this.#journal = join(stateDir, `journal-${versionOf(root)}.json`);
    this.#changes = new ChangeLog(() => onChange?.());
    this.guard = new Guard(this.#tree, { stateDir, gitDir }, onChange && ((notice) => this.#observe(notice)));
    this.#watcher = new Watcher(projects, (files) => {
      this.#looking.run(() => this.#lookAt(files)).catch((error) => console.error(messageOf(error)));
    });
  }

  /** Stops watching at once, and resolves when the files that were already reported have been compared. */
  close(): Promise<void> {
    this.#watcher.close();
    return this.#looking.run(() => {});
  }

  read(path: string): Promise<Entry> {
    return this.#whenSettled(() => this.#observe(path));
  }

  stampOf(path: string): number | undefined {
    const stamp = this.#tree.stampOf(path);
    if (stamp && this.#seen.get(path) === UNREAD) this.#seen.set(path, stamp);
    return stamp;
  }

  paths(prefix: string, after: string, limit: number): Promise<string[]> {
    return this.#whenSettled(() => this.#paths(prefix, after, limit));
  }

  commit(batch: Batch): Promise<Committed> {
    return this.#whenSettled(() => this.#commit(batch));
  }

  async #paths(prefix: string, after: string, limit: number): Promise<string[]> {
    if (after === "" || this.#listing?.prefix !== prefix) {
      const leftovers: string[] = [];
      const all = this.#tree.walk(prefix.slice(0, prefix.lastIndexOf("/")), (file) => leftovers.push(file));
      all.push(...this.guard.vanishedSettings.filter((path) => !statIfAny(this.#tree.fileOf(path))));
      this.#listing = { prefix, paths: all.filter((path) => path.startsWith(prefix)).sort() };
      for (const path of this.#listing.paths) {
        // To anyone who listed this place before, a path that was not there then is news.
        if (!this.#seen.has(path) && !this.#listed.some((earlier) => path.startsWith(earlier))) {
          this.#seen.set(path, UNREAD);
        }
      }
      if (!this.#listed.some((earlier) => prefix.startsWith(earlier))) this.#listed.push(prefix);
      if (leftovers.length > 0) await this.#sweep(leftovers);
    }
    const start = firstAfter(this.#listing.paths, after);
    return this.#listing.paths.slice(start, start + limit);
  }

  async #commit({ operations, guard, draw }: Batch): Promise<Committed> {
    for (const operation of operations) if (this.guard.isUnjudged(operation)) this.#observe(operation.path);
    this.guard.check(operations);
    this.#changes.checkGuard(guard);
    try {
      return await this.#writing(async () => {
        if (draw) checkDraw(draw, this.#state.lastNumber(counterKey(draw.name)), this.#state.tag());
        const beforeDone = (): void => {
          // The number is saved just before the batch counts: a crash between may waste it, but never hand it out again.
          if (draw) this.#state.setLastNumber(counterKey(draw.name), draw.number);
          this.guard.expectRemovals(operations);
        };
        const previousChangeNumber = this.#changes.number;
        const changes = await commit(this.#tree, this.#journal, operations, beforeDone);
        for (const { path, before, after } of changes) {
          this.#seen.set(path, before);
          this.#note(path, after);
        }
        const settled = this.guard.acknowledge(operations, changes);
        const versions = new Map(changes.map(({ path, after }) => [path, after]));
        const changeNumber = this.#changes.number;
        for (const path of settled) this.#observe(path);
        return { versions: operations.map(({ path }) => versions.get(path)!), previousChangeNumber, changeNumber };
      });
    } catch (error) {
      this.#unsettled = true;
      // The loser of a race asks what changed, and may ask before the watcher has said.
      await new TimeSlice().each(operations, ({ path, expected }) => {
        if ((this.#seen.get(path) ?? UNREAD) === UNREAD && expected !== ABSENT) this.#seen.set(path, expected);
        this.#observe(path);
      });
      throw error;
    }
  }

  changeNumber(): bigint {
    return this.#changes.number;
  }

  changesSince(prefix: string, since: bigint, limit: number): ReturnType<ChangeLog["since"]> {
    return this.#changes.since(prefix, since, limit);
  }

  advance(name: string, atLeast: number, step: number): Promise<{ number: number; tag: string }> {
    return this.#write(() => {
      const last = this.#state.lastNumber(counterKey(name));
      const number = Math.max(last, atLeast) + step;
      if (number !== last) this.#state.setLastNumber(counterKey(name), number);
      return { number, tag: this.#state.tag() };
    });
  }

  async changeLease(name: string, change: (lease: Lease | undefined) => Lease | undefined): Promise<Lease | undefined> {
    const seen = this.#state.lease(counterKey(name));
    // Only looking must create nothing.
    if (change(seen) === seen) return seen;
    return await this.#write(() => {
      const lease = change(this.#state.lease(counterKey(name)));
      this.#state.setLease(counterKey(name), lease);
      return lease;
    });
  }

  counters(): Counters {
    const state = this.#state;
    return {
      sequences: Object.fromEntries(state.keys("sequences").map((key) => [key, state.lastNumber(key)])),
      leases: Object.fromEntries(state.keys("leases").map((key) => [key, state.lease(key)]).filter(([, is]) => is)),
    };
  }

  adopt({ sequences, leases }: Counters): Promise<void> {
    const state = this.#state;
    return this.#write(() => {
      for (const [key, number] of Object.entries(sequences)) {
        if (number > state.lastNumber(key)) state.setLastNumber(key, number);
      }
      for (const key of new Set([...state.keys("leases"), ...Object.keys(leases)])) state.setLease(key, leases[key]);
    });
  }

  #whenSettled<T>(task: () => T | Promise<T>): Promise<T> {
    return this.#access.run(async () => {
      if (this.#unsettled) await this.#settle();
      if (!this.#resumed) await new TimeSlice().each(this.guard.resume(), (path) => this.#observe(path));
      this.#resumed = true;
      return task();
    });
  }

  #write<T>(task: () => T): Promise<T> {
    return this.#whenSettled(() => this.#writing(task));
  }

  /** Holds the lock against other processes. The caller has `#access` already. */
  async #writing<T>(task: () => T | Promise<T>): Promise<T> {
    try {
      return await this.#state.exclusively(task);
    } catch (error) {
      throw error instanceof OrchestraError
        ? error
        : new OrchestraError("unavailable", `Cannot write: ${messageOf(error)}`);
    }
  }

  async #settle(): Promise<void> {
    try {
      if (statIfAny(this.#journal)) await this.#state.exclusively(() => undo(this.#tree, this.#journal));
      this.#unsettled = false;
    } catch (error) {
      throw new OrchestraError("unavailable", `Cannot take back an interrupted change: ${messageOf(error)}`);
    }
  }

  /** Removes what a crash left. Under the lock, no temporary file is in use. */
  async #sweep(leftovers: string[]): Promise<void> {
    try {
      await this.#writing(() => new TimeSlice().each(leftovers, discard));
    } catch (error) {
      // A workspace that cannot be written can still be read.
      if (!hasCode(error, "unavailable")) throw error;
    }
  }

  async #lookAt(files: string[]): Promise<void> {
    const paths = new Set<string>();
    const vanished: string[] = [];
    const slice = new TimeSlice();
    for (const file of files) {
      if (slice.spent) await slice.next();
      const path = this.#tree.pathOf(file);
      if (path === undefined) continue;
      const isFolder = this.#tree.isFolder(path);
      if (isFolder) this.#tree.walk(path).forEach((inside) => paths.add(inside));
      if (this.#seen.has(path) || (!isFolder && path !== "projects")) paths.add(path);
      if (isFolder || (!this.#seen.has(path) && !statIfAny(file))) vanished.push(path);
    }
    // A folder that moves or goes gives one event, whatever was in it.
    const folders = new Set(vanished);
    if (folders.size > 0) {
      for (const path of this.#seen.keys()) {
        for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
          if (folders.has(path.slice(0, end))) paths.add(path);
        }
      }
    }
    // A command that writes beside the host acknowledges its batch only once all of it is on the disk.
    if (paths.size > 0) await this.#whenSettled(() => this.#state.awaitWriters());
    for (const path of paths) {
      await this.#access.run(() => this.#observe(path));
      if (slice.spent) await slice.next();
    }
  }

  #observe(path: string): Entry {
    const entry = this.guard.judge(this.#tree.read(path));
    this.#note(path, entry.error || entry.version);
    return entry;
  }

  /** Whoever meets a change first records it, be that a write, a reader or the watcher. */
  #note(path: string, state: string): void {
    const before = this.#seen.get(path) ?? ABSENT;
    if (state === before) return;
    if (state === ABSENT) this.#seen.delete(path);
    else this.#seen.set(path, state);
    // The stamp is taken again, since the file may have changed while it was being read.
    const isFirstRead = typeof before === "number" ? before === this.#tree.stampOf(path) : before === UNREAD;
    if (!isFirstRead) this.#changes.record(path);
  }
}

/** The index of the first of the sorted paths that comes after `path`. */
function firstAfter(sorted: string[], path: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! <= path) low = middle + 1;
    else high = middle;
  }
  return low;
}
