import { dirname } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { expressionOf, MAX_WORD_LENGTH, prefixesOf, TextIndex, wordsOf } from "@orchestra/sdk/search";
import { attempt } from "../_files/reading.ts";
import { definitionsIn, isSideline, keyOf, nameIn } from "./definitions.ts";

export interface Candidate {
  path: string;
  /** Where the file defines what was asked for. */
  start?: number;
}

const SCHEMA = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -16000;
  CREATE TABLE IF NOT EXISTS files(row INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT);
  CREATE TABLE IF NOT EXISTS definitions(key TEXT, sideline INT, row INT, name TEXT, start INT,
    PRIMARY KEY (key, sideline, row, name)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS definitions_by_file ON definitions(row);`;

/** SQLite's own words, since Deno gives only some of its errors a code. */
const NOT_DAMAGE = /is locked|out of memory|disk is full|disk I\/O error/;

/** Damage can show in any statement and as any error, so it is the other causes that are recognised. */
export function mayBeDamage(error: Error): boolean {
  return !NOT_DAMAGE.test(error.message);
}

/** The index of one checkout, in a SQLite file that can always be thrown away. */
export class CodeStore {
  /** Every file that was looked at, even one that gave nothing to index. The stamp changes when the file does. */
  readonly files = new Map<string, { row: number; stamp: string }>();
  readonly #paths = new Map<number, string>();
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly texts: TextIndex;

  constructor(file: string) {
    Deno.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    this.#database = new DatabaseSync(file);
    try {
      this.#database.exec(SCHEMA);
      this.texts = new TextIndex(this.#database, { titleWeight: 6 });
      for (const { row, path, stamp } of this.#sql("SELECT * FROM files").all()) {
        this.#remember(String(path), Number(row), String(stamp));
      }
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  static discard(file: string): void {
    for (const suffix of ["", "-wal", "-shm"]) attempt(() => Deno.removeSync(file + suffix));
  }

  put(path: string, stamp: string, text: string | undefined): void {
    this.remove(path);
    const row = Number(this.#sql("INSERT INTO files(path, stamp) VALUES (?, ?)").run(path, stamp).lastInsertRowid);
    this.#remember(path, row, stamp);
    if (text === undefined) return;
    const definitions = definitionsIn(path, text);
    const sideline = Number(isSideline(path));
    const define = this.#sql("INSERT OR IGNORE INTO definitions VALUES (?, ?, ?, ?, ?)");
    for (const { name, start } of definitions) define.run(keyOf(name), sideline, row, name, start);
    this.texts.put(row, [path, ...new Set(definitions.map(({ name }) => name))].join(" "), text);
  }

  remove(path: string): void {
    const row = this.files.get(path)?.row;
    if (row === undefined) return;
    this.#sql("DELETE FROM files WHERE row = ?").run(row);
    this.#sql("DELETE FROM definitions WHERE row = ?").run(row);
    this.texts.remove(row);
    this.files.delete(path);
    this.#paths.delete(row);
  }

  /**
   * Files that the query names or that define it, then those with all its words, whole or begun; a file may come again.
   * Each step runs only if the reader goes on.
   */
  *candidates(words: string[], query: string, limit = -1): Generator<Candidate> {
    const named = this.#named(query);
    yield* named;
    yield* this.#defining(query, limit);
    const code = named.length === 0 && nameIn(query);
    if (code) yield* this.#definingWithin(code.name, code.owner);
    yield* this.matching(expressionOf(words, "AND"), limit);
    yield* this.matching(prefixesOf(words), limit);
  }

  /** The best files for an expression from `expressionOf`. */
  matching(expression: string, limit = -1): Candidate[] {
    return this.texts.find(expression, limit).map(({ row }) => ({ path: this.#paths.get(row)! }));
  }

  /** The files with all of the words that an index can hold. With no such word, that is every file. */
  holding(words: string[]): string[] {
    const expression = expressionOf(words.filter((word) => word.length <= MAX_WORD_LENGTH), "AND");
    return expression ? this.texts.find(expression).map(({ row }) => this.#paths.get(row)!) : [...this.files.keys()];
  }

  /** The files whose path ends with `name`, if that has an extension. */
  #named(name: string): Candidate[] {
    if (!/^\S*\.\w+$/.test(name)) return [];
    const ending = `/${name}`;
    return this.files.keys().filter((path) => path === name || path.endsWith(ending)).toArray()
      .sort((a, b) => Number(isSideline(a)) - Number(isSideline(b)) || a.length - b.length)
      .map((path) => ({ path }));
  }

  #defining(name: string, limit = -1): Candidate[] {
    return this.#sql("SELECT row, start FROM definitions WHERE key = ? ORDER BY sideline, name <> ?, row LIMIT ?")
      .all(keyOf(name), name, BigInt(limit))
      .map(({ row, start }) => ({ path: this.#paths.get(Number(row))!, start: Number(start) }));
  }

  /** An owner, such as a package or a class, shows in the path of its file, or at least in the text. */
  #definingWithin(name: string, owner: string | undefined): Candidate[] {
    const all = this.#defining(name);
    if (!owner || all.length === 0) return all;
    const hits = this.texts.find(expressionOf(wordsOf(`${owner} ${name}`), "AND"));
    const mentions = new Set(hits.map(({ row }) => this.#paths.get(row)));
    const isOwn = ({ path }: Candidate): boolean => path.split(/[/.]/).map(keyOf).includes(keyOf(owner));
    return [...all.filter(isOwn), ...all.filter(({ path }) => mentions.has(path))];
  }

  #remember(path: string, row: number, stamp: string): void {
    this.files.set(path, { row, stamp });
    this.#paths.set(row, path);
  }

  #sql(text: string): StatementSync {
    return this.#statements.getOrInsertComputed(text, () => this.#database.prepare(text));
  }
}
