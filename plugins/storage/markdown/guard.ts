import { join } from "node:path";
import { ABSENT, MAX_DOCUMENT_BYTES, messageOf, type Operation, OrchestraError } from "@orchestra/sdk";
import { counterOf, rewindOf } from "@orchestra/sdk/documents";
import { ifAny, statIfAny } from "@orchestra/sdk/local";
import {
  describeRewound,
  type Entry,
  holdsSettings,
  noticedPath,
  noticePath,
  NOTICES,
  type Rewound,
  SETTLED_NOTICES,
  versionOf,
} from "@orchestra/sdk/storage";
import { Acknowledged, type Copy } from "./acknowledged.ts";
import { removeFile, replaceFile } from "../_files/durable.ts";
import { GitTraces } from "./git_traces.ts";
import type { Change } from "./transaction.ts";
import type { Tree } from "./tree.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** Stands for the version of a file that has copies, and has yet to be compared with them. */
const UNJUDGED = "unjudged";

/** Compares each document that changes from outside with its acknowledged text, and holds those that were rewound. */
export class Guard {
  readonly #copies: Acknowledged;
  readonly #git: GitTraces;
  /** The version of each file when it was last judged or written. A missing file has none, unless it is rewound. */
  readonly #judged = new Map<string, string>();
  readonly #rewound = new Map<string, Rewound>();
  #startedOnBranch = false;

  /** `onNotice` hears the path of each notice that is written or removed. Without it, texts are only acknowledged. */
  constructor(
    private readonly tree: Tree,
    { stateDir, gitDir }: Record<"stateDir" | "gitDir", string>,
    private readonly onNotice?: (path: string) => void,
  ) {
    this.#copies = new Acknowledged(stateDir);
    this.#git = new GitTraces(gitDir);
  }

  get holdsAny(): boolean {
    return this.#rewound.size > 0;
  }

  /** The settings that have no file, and that readers still get. */
  get vanishedSettings(): string[] {
    return [...this.#rewound.values()].filter(({ path, kind }) => kind === "vanished" && holdsSettings(path))
      .map(({ path }) => path);
  }

  get isOnBranch(): boolean {
    return this.#git.inRepository && statIfAny(join(this.tree.projects, ".git"))?.isFile === true;
  }

  /** At a start, the documents to look at although nobody may ask for them: those that are gone, or were rewound. */
  resume(): string[] {
    const missing = new Set(this.#copies.paths());
    if (!this.onNotice) return [];
    this.#startedOnBranch = this.isOnBranch;
    for (const path of this.tree.walk(NOTICES.slice(0, -1))) {
      this.#rewound.set(noticedPath(path), JSON.parse(decoder.decode(this.tree.read(path).content)));
    }
    const present = missing.size > 0 ? this.tree.walk("projects").filter((path) => missing.delete(path)) : [];
    const paths = [...missing, ...this.#rewound.keys()];
    for (const path of present.concat(paths)) this.#judged.set(path, UNJUDGED);
    return paths;
  }

  /** Whether the file must be looked at before a write that expects this version of it. */
  isUnjudged({ path, expected }: Operation): boolean {
    return this.#guards(path) && (this.#judged.get(path) ?? ABSENT) !== expected;
  }

  /** Judges a file that was just read, and returns what readers get. */
  judge(entry: Entry): Entry {
    const { path, version, error } = entry;
    if (!this.onNotice || error || !this.#guards(path)) return entry;
    if ((this.#judged.get(path) ?? ABSENT) !== version) {
      if (!this.#isUnfollowed(entry)) this.#attempt(() => this.#compare(entry));
      this.#remember(path, version);
    }
    const held = holdsSettings(path) && this.#rewound.get(path);
    if (!held) return entry;
    const content = new TextEncoder().encode(held.text);
    return { path, content, version: versionOf(content), size: BigInt(content.length) };
  }

  /** Throws if the batch changes a rewound document without settling its notice. */
  check(operations: Operation[]): void {
    if (!this.holdsAny) return;
    const paths = new Set(operations.flatMap((each) => "moveTo" in each ? [each.path, each.moveTo] : each.path));
    for (const path of paths) {
      const rewound = this.#rewound.get(path);
      if (!rewound || paths.has(noticePath(path))) continue;
      throw new OrchestraError("failed_precondition", `Cannot write: ${describeRewound(rewound)}`);
    }
  }

  /** Forgets what a batch is about to remove. After a crash, a copy with no file would look like git's doing. */
  expectRemovals(operations: Operation[]): void {
    for (const { path } of operations.filter((each) => !("write" in each) && this.#guards(each.path))) {
      this.#attempt(() => this.#copies.forget(path));
    }
  }

  /** Takes in a batch that is on the disk. Returns the documents whose notices it removed, which now stand as they are. */
  acknowledge(operations: Operation[], changes: Change[]): string[] {
    const written = new Map(operations.map((each) => [each.path, "write" in each ? each.write : undefined]));
    const settled = changes.filter(({ path, after }) => path.startsWith(NOTICES) && after === ABSENT)
      .map(({ path }) => noticedPath(path));
    for (const path of settled) {
      this.#rewound.delete(path);
      this.#attempt(() => {
        const { content } = this.tree.read(path);
        this.#copies.forget(path);
        if (content && !written.has(path)) this.#copies.add(path, content);
      });
    }
    for (const { path, after } of changes.filter(({ path }) => this.#guards(path))) {
      const content = after === ABSENT ? undefined : written.get(path) ?? this.tree.read(path).content;
      this.#attempt(() => content ? this.#copies.add(path, content) : this.#copies.forget(path));
      this.#remember(path, after);
    }
    return settled;
  }

  #guards(path: string): boolean {
    if (this.#git.isBare || !path.startsWith("projects/")) return false;
    // Settings in JSON have no version and no log, so only git's part in a change tells that it went back.
    return path.endsWith(".md") || (holdsSettings(path) && this.#git.inRepository);
  }

  /**
   * Whether a file has no copies and needs none, known without asking the disk, which would double a first start. A
   * command beside the host may have just made one, but a file that was just written has no stamp.
   */
  #isUnfollowed({ path, stamp }: Entry): boolean {
    const isKnown = this.#judged.has(path) || this.#rewound.has(path);
    return stamp !== undefined && !isKnown && !this.#startedOnBranch && !holdsSettings(path);
  }

  #remember(path: string, version: string): void {
    if (version === ABSENT) this.#judged.delete(path);
    else this.#judged.set(path, version);
  }

  #compare(entry: Entry): void {
    const { path, content, version } = entry;
    const copies = this.#copies.of(path);
    const last = copies.at(-1);
    if (last && versionOf(last.content) === version) return this.#release(path);
    const rewound = last && this.#rewindOf(entry, copies);
    if (rewound?.kind === "vanished" && !this.#git.inRepository) {
      // With no git, a person deleted it. That stands, and the text is kept.
      replaceFile(this.tree.fileOf(noticePath(path, SETTLED_NOTICES)), JSON.stringify(rewound));
      this.#copies.forget(path);
    } else if (rewound) return this.#hold(rewound);
    this.#release(path);
    // An edit that stands is what the next one is compared with, unless it is half saved or half merged.
    const followed = last !== undefined || holdsSettings(path) || this.isOnBranch;
    if (followed && content?.length && !/^<{7} /m.test(decoder.decode(content))) this.#copies.add(path, content);
  }

  #rewindOf({ path, content, version }: Entry, copies: Copy[]): Rewound | undefined {
    const { at, content: last } = copies.at(-1)!;
    const about = { path, found: version, text: decoder.decode(last), at };
    if (!content) return { ...about, kind: "vanished", reason: "it is gone" };
    if (holdsSettings(path) && this.#wasSetBack(path, version, copies)) {
      return { ...about, kind: "set-back", reason: "git set it back" };
    }
    if (!path.endsWith(".md")) return undefined;
    const text = decoder.decode(content);
    const earlier = copies.map((copy) => decoder.decode(copy.content));
    // A project.md has no log, and may have got its version only with the last change.
    const unversioned = holdsSettings(path) && earlier.some((each) => counterOf(each) === undefined) ? 0 : undefined;
    const reason = rewindOf(about.text, text, unversioned);
    if (!reason) return undefined;
    const base = earlier.findLast((each) => each === text) ??
      earlier.findLast((each) => !rewindOf(each, text, unversioned));
    // The notice is a document too, and escaping may double its texts.
    const texts = { base, present: holdsSettings(path) ? text : undefined };
    const fits = 2 * (2 * last.length + (texts.present?.length ?? 0)) < MAX_DOCUMENT_BYTES;
    return { ...about, kind: "older", reason, ...fits && texts };
  }

  #wasSetBack(path: string, version: string, copies: Copy[]): boolean {
    const held = this.#rewound.get(path);
    if (held?.found === version) return held.kind === "set-back";
    const modifiedAt = Number(statIfAny(this.tree.fileOf(path))?.mtime);
    if (!this.#git.mayHaveWritten(modifiedAt)) return false;
    return copies.some(({ content }) => versionOf(content) === version) || this.#git.wentBackAt(modifiedAt);
  }

  #hold(rewound: Rewound): void {
    this.#rewound.set(rewound.path, rewound);
    replaceFile(this.tree.fileOf(noticePath(rewound.path)), JSON.stringify(rewound));
    this.onNotice?.(noticePath(rewound.path));
  }

  #release(path: string): void {
    if (!this.#rewound.delete(path)) return;
    ifAny(() => removeFile(this.tree.fileOf(noticePath(path))));
    this.onNotice?.(noticePath(path));
  }

  /** A full or read-only state folder must fail neither a read nor a write that is on the disk already. */
  #attempt(task: () => void): void {
    try {
      task();
    } catch (error) {
      console.error(`Cannot keep the guard's state: ${messageOf(error)}`);
    }
  }
}
