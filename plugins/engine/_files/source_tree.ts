import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { MIB } from "@orchestra/sdk";
import { isSecretPath, type SecretFilter } from "@orchestra/sdk/secrets";
import { ignoredAmong } from "./ignored.ts";
import { attempt, stampOf, textIn } from "./reading.ts";

/** Larger files are generated or data. */
export const MAX_SOURCE_BYTES = MIB;
const NEVER = new Set([".git", ".hg", ".svn", ".projects", "node_modules"]);

/**
 * The files of a checkout that may be searched: not ignored by git, not links, and not secrets. A folder's path ends
 * with a slash, and the root's is empty.
 */
export class SourceTree {
  /** The stamp that each file had when it was found to hold no secret. It saves a search most of its time. */
  readonly #clean = new Map<string, string>();

  constructor(readonly root: string, private readonly filter: SecretFilter) {}

  /** The files and folders directly in a folder, ignored or not. One that is gone or unreadable is empty. */
  entriesOf(folder: string): string[] {
    const place = join(this.root, folder);
    const entries = attempt(() => [...Deno.readDirSync(place)]) ?? [];
    // A worktree inside the workspace is another copy of the same code.
    const linked = folder && entries.some(({ name, isFile }) => isFile && name === ".git");
    if (linked && /[\\/]worktrees[\\/]/.test(textIn(join(place, ".git")))) return [];
    return entries.filter(({ name }) => !NEVER.has(name)).flatMap(({ name, isFile, isDirectory }) => {
      if (isDirectory) return `${folder}${name}/`;
      return isFile && !isSecretPath(folder + name) ? folder + name : [];
    });
  }

  /** Every file and folder that is `under`, is in it or leads to it. Git is asked once for each level. */
  async walk(under = ""): Promise<{ files: string[]; folders: string[]; ignored: string[] }> {
    const found = { files: [] as string[], folders: [""], ignored: [] as string[] };
    const wanted = (path: string): boolean => isUnder(path, under) || (isFolder(path) && under.startsWith(path));
    for (let next = 0; next < found.folders.length;) {
      const level: string[][] = [];
      while (next < found.folders.length) {
        level.push(this.entriesOf(found.folders[next++]!).filter(wanted));
        await setImmediate();
      }
      const paths = level.flat();
      const ignored = await ignoredAmong(this.root, paths);
      for (const path of paths) found[ignored.has(path) ? "ignored" : isFolder(path) ? "folders" : "files"].push(path);
    }
    return found;
  }

  /** A file's text with its secrets masked, unless it is gone, too large or binary, holds a key, or lacks `mentioning`. */
  read(path: string, mentioning = ""): string | undefined {
    const file = join(this.root, path);
    const info = attempt(() => Deno.lstatSync(file));
    if (!info?.isFile || info.size > MAX_SOURCE_BYTES) return undefined;
    const text = textIn(file);
    if (!text.includes(mentioning) || text.includes("\0")) return undefined;
    // Taken after the reading, so that an edit between the two is never passed as clean.
    if (this.#clean.get(path) === stampOf(attempt(() => Deno.lstatSync(file)))) return text;
    const masked = this.filter.mask(text, path);
    if (masked !== text) return this.filter.holdsKey(text) ? undefined : masked;
    this.#clean.set(path, stampOf(info));
    return text;
  }
}

export function isUnder(path: string, under: string): boolean {
  return under === "" || path === under || path.startsWith(`${under}/`);
}

export function isFolder(path: string): boolean {
  return path.endsWith("/");
}
