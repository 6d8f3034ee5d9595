import { basename, join, sep } from "node:path";
import { ifAny, readJsonIfAny, readTextIfAny, refuseLinks, statIfAny } from "@orchestra/sdk/local";
import type { Lease } from "@orchestra/sdk/storage";
import { disk } from "../_files/disk.ts";
import { ensureFolder, isTemporary, removeFile, replaceFile } from "../_files/durable.ts";

/** Where `orchestra sync` keeps the documents as they were last exchanged. */
export const SYNC_BASE = "sync.db";

/** Wide enough for any number, so that a counter is always overwritten whole. */
const COUNTER_WIDTH = 10;
/** No vowels, so that no tag is a word; no look-alikes. */
const TAG_LETTERS = "bcdfghjkmnpqrstvwxz";
const TAG_CHARACTERS = `${TAG_LETTERS}23456789`;

/** What must last but not be committed: numbering, the clone's tag and leases. Made at the first write. */
export class StateFolder {
  constructor(readonly path: string, private readonly projects: string, private readonly gitDir: string) {}

  /** Runs `task` while no other process writes to this workspace, as a host with another home might. */
  async exclusively<T>(task: () => T | Promise<T>): Promise<T> {
    const file = join(this.path, "lock");
    this.#refuseLinks(file);
    if (!statIfAny(file)) {
      if (this.path.startsWith(this.projects)) replaceFile(join(this.path, ".gitignore"), "*\n");
      ensureFolder(this.path);
    }
    using lock = Deno.openSync(file, { create: true, write: true });
    lock.lockSync(true);
    return await task();
  }

  /** Returns once no other process is writing. It creates nothing. */
  awaitWriters(): void {
    using lock = ifAny(() => Deno.openSync(join(this.path, "lock")));
    lock?.lockSync(false);
  }

  lastNumber(key: string): number {
    return Number(readTextIfAny(this.#fileOf("sequences", key))) || 0;
  }

  setLastNumber(key: string, number: number): void {
    const file = this.#fileOf("sequences", key);
    const text = `${String(number).padStart(COUNTER_WIDTH, "0")}\n`;
    if (statIfAny(file)) disk.overwrite(file, new TextEncoder().encode(text));
    else replaceFile(file, text);
  }

  /** Empty unless the clone has a remote or is synced, in which case other clones may draw the same numbers. */
  tag(): string {
    const hasRemote = /^\s*\[remote[\s.]/im.test(readTextIfAny(join(this.gitDir, "config")) ?? "");
    if (!hasRemote && !statIfAny(join(this.path, SYNC_BASE))) return "";
    const file = join(this.path, "tag");
    this.#refuseLinks(file);
    const kept = readTextIfAny(file)?.trim();
    if (kept && /^[a-z][a-z0-9]{2}$/.test(kept)) return kept;
    const pick = (choices: string): string => choices[Math.floor(Math.random() * choices.length)]!;
    const tag = pick(TAG_LETTERS) + pick(TAG_CHARACTERS) + pick(TAG_CHARACTERS);
    replaceFile(file, `${tag}\n`);
    return tag;
  }

  lease(key: string): Lease | undefined {
    return readJsonIfAny<Lease>(this.#fileOf("leases", key));
  }

  setLease(key: string, lease: Lease | undefined): void {
    const file = this.#fileOf("leases", key);
    if (lease) replaceFile(file, JSON.stringify(lease));
    else ifAny(() => removeFile(file));
  }

  keys(kind: "sequences" | "leases"): string[] {
    const entries = ifAny(() => [...Deno.readDirSync(join(this.path, kind))]) ?? [];
    return entries.map(({ name }) => name).filter((name) => !isTemporary(name));
  }

  #fileOf(kind: string, key: string): string {
    const file = join(this.path, kind, basename(key));
    this.#refuseLinks(file);
    return file;
  }

  /** The folder may have come with the workspace, links included. */
  #refuseLinks(file: string): void {
    refuseLinks(this.path.startsWith(this.projects) ? this.projects : this.path + sep, file);
  }
}
