import { dirname, join } from "node:path";
import { ifAny, statIfAny } from "@orchestra/sdk/local";
import { disk } from "./disk.ts";

const TEMPORARY = /^\.orchestra-[0-9a-f-]{36}\.tmp$/;

/** A fresh name in the same folder, so that a rename from it is atomic. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.orchestra-${crypto.randomUUID()}.tmp`);
}

export function isTemporary(name: string): boolean {
  return TEMPORARY.test(name);
}

/** Removes a temporary file if it can. One that stays is swept up later. */
export function discard(path: string | undefined): void {
  try {
    if (path) disk.remove(path);
  } catch {
    // It was renamed into place, or never made.
  }
}

/** Makes a folder and those above it, durably. */
export function ensureFolder(path: string): void {
  if (statIfAny(path)) return;
  const parent = dirname(path);
  // The folders above the store's own are out of its reach, and exist.
  if (reachable(parent)) ensureFolder(parent);
  disk.makeFolder(path);
  if (reachable(parent)) disk.syncFolder(parent);
}

/** Replaces a file of the store's own, durably, leaving the old one or the new one. */
export function replaceFile(path: string, text: string): void {
  ensureFolder(dirname(path));
  const temporary = temporaryBeside(path);
  try {
    disk.create(temporary, new TextEncoder().encode(text));
    disk.rename(temporary, path);
  } catch (error) {
    discard(temporary);
    throw error;
  }
  disk.syncFolder(dirname(path));
}

export function removeFile(path: string): void {
  ifAny(() => disk.remove(path));
  disk.syncFolder(dirname(path));
}

function reachable(path: string): boolean {
  return Deno.permissions.querySync({ name: "read", path }).state === "granted";
}
