import { join, relative, sep } from "node:path";
import { ABSENT, MAX_DOCUMENT_BYTES, messageOf, MIB } from "@orchestra/sdk";
import { ifAny, isLink, isMissing } from "@orchestra/sdk/local";
import { type Entry, isValidSegment, versionOf } from "@orchestra/sdk/storage";
import { isTemporary } from "../_files/durable.ts";
import { stampOf } from "./stamp.ts";

const LINK = "a symbolic link, and Orchestra follows none, so that nothing leads out of .projects";

/** A page of a listing checks its folder once, not once for each file. No check of a path can be atomic anyway. */
const CHECK_HOLDS_MS = 1;
const LARGE_FOLDER_FILES = 200;

/** What is directly in a folder. */
interface Entries {
  stamp: number | undefined;
  files: string[];
  folders: string[];
  temporaries: string[];
}

/** The files behind storage paths: `projects/` is `.projects`, and `state/` is in the state folder. */
export class Tree {
  #checked = { folder: "", until: 0 };

  readonly #documents: string;
  readonly #largeFolders = new Map<string, Entries>();

  constructor(readonly projects: string, private readonly stateDir: string) {
    this.#documents = join(stateDir, "documents");
  }

  fileOf(path: string): string {
    const [root, folder] = path.startsWith("projects") ? ["projects", this.projects] : ["state", this.#documents];
    return folder + path.slice(root.length).replaceAll("/", sep);
  }

  /** The storage path of a file or folder in `.projects`; undefined if it is hidden, or outside. */
  pathOf(file: string): string | undefined {
    if (file === this.projects) return "projects";
    const segments = relative(this.projects, file).split(sep);
    return segments.every(isValidSegment) ? `projects/${segments.join("/")}` : undefined;
  }

  read(path: string): Entry & { mode?: number } {
    const file = this.fileOf(path);
    const unreadable = (error: string): Entry => ({ path, version: ABSENT, error });
    try {
      if (this.#throughLink(path)) return unreadable(`one of its folders is ${LINK}`);
      const info = Deno.lstatSync(file);
      if (info.isSymlink) return unreadable(`it is ${LINK}`);
      if (!info.isFile) return unreadable("it is not a regular file");
      if (info.size > MAX_DOCUMENT_BYTES) {
        return unreadable(`it is ${info.size} bytes, past the limit of ${MAX_DOCUMENT_BYTES / MIB} MiB`);
      }
      const stamp = stampOf(path, info);
      const content = Deno.readFileSync(file);
      const modifiedAt = { seconds: BigInt(Math.floor(Number(info.mtime) / 1000)) };
      const mode = info.mode === null ? undefined : info.mode & 0o777;
      return { path, version: versionOf(content), content, size: BigInt(content.length), modifiedAt, mode, stamp };
    } catch (error) {
      return isMissing(error) ? { path, version: ABSENT } : unreadable(messageOf(error));
    }
  }

  stampOf(path: string): number | undefined {
    try {
      const info = this.#throughLink(path) ? undefined : Deno.lstatSync(this.fileOf(path));
      return info?.isFile ? stampOf(path, info) : undefined;
    } catch {
      // Reading it will say why.
      return undefined;
    }
  }

  isFolder(path: string): boolean {
    return !this.#throughLink(path) && ifAny(() => Deno.lstatSync(this.fileOf(path)))?.isDirectory === true;
  }

  /** The paths of everything but folders under a folder, in no order. `onTemporary` hears of leftover files. */
  walk(folder: string, onTemporary?: (file: string) => void): string[] {
    const entries = this.isFolder(folder) && ifAny(() => this.#entriesOf(folder));
    if (!entries) return [];
    for (const name of entries.temporaries) onTemporary?.(join(this.fileOf(folder), name));
    return entries.files.concat(entries.folders.flatMap((inner) => this.walk(inner, onTemporary)));
  }

  /** A start lists the board several times, and a large folder is read only once for as long as its stamp holds. */
  #entriesOf(folder: string): Entries {
    const stamp = stampOf(folder, Deno.lstatSync(this.fileOf(folder)));
    const known = this.#largeFolders.get(folder);
    if (stamp && known?.stamp === stamp) return known;
    const entries: Entries = { stamp, files: [], folders: [], temporaries: [] };
    for (const { name, isDirectory } of Deno.readDirSync(this.fileOf(folder))) {
      // Unlike a template, `join` makes one flat string, which takes half the memory.
      if (isValidSegment(name)) entries[isDirectory ? "folders" : "files"].push([folder, name].join("/"));
      else if (isTemporary(name)) entries.temporaries.push(name);
    }
    entries.files.sort();
    if (entries.files.length > LARGE_FOLDER_FILES) this.#largeFolders.set(folder, entries);
    return entries;
  }

  /** Deno's permissions follow a link out of a granted folder, so each folder on the way is checked here. */
  #throughLink(path: string): boolean {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder === this.#checked.folder && performance.now() < this.#checked.until) return false;
    const folders = path.startsWith("state") && this.stateDir.startsWith(this.projects)
      ? [this.projects, this.stateDir]
      : [];
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
      folders.push(this.fileOf(path.slice(0, end)));
    }
    if (folders.some(isLink)) return true;
    this.#checked = { folder, until: performance.now() + CHECK_HOLDS_MS };
    return false;
  }
}
