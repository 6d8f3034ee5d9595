import { isRecord } from "@orchestra/sdk/base";
import { timestamp } from "@orchestra/sdk/documents";
import type { Priority } from "../../contract.ts";
import { listField, plainName, textField } from "../../model/fields.ts";
import { toPriority } from "../../model/workflow.ts";
import { type Source, titled } from "./source.ts";

const TIME = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const PRIORITY_WORDS = new Map<string, Priority>([
  ["urgent", "critical"],
  ["highest", "critical"],
  ["normal", "medium"],
  ["lowest", "low"],
]);

/** One task's fields. A value is taken only if it can be read, and `rest` keeps all that were not. */
export class TaskFields {
  readonly #left: Map<string, unknown>;

  constructor(fields: object) {
    this.#left = new Map(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
  }

  /** The first of the names that the task has, in any letter case, if `read` makes something of its value. */
  take<T>(names: string[], read: (value: unknown) => T | undefined): T | undefined {
    for (const [key, value] of this.#left) {
      const taken = names.includes(plainName(key)) ? read(value) : undefined;
      if (taken === undefined) continue;
      this.#left.delete(key);
      return taken;
    }
    return undefined;
  }

  text(...names: string[]): string | undefined {
    return this.take(names, (value) => textField(value)?.replaceAll("\0", "\ufffd"));
  }

  list(...names: string[]): string[] {
    const isPlain = (item: unknown): boolean => isEmpty(item) || textField(item) !== undefined;
    return this.take(names, (value) => [value].flat().every(isPlain) ? listField(value) : undefined) ?? [];
  }

  records(...names: string[]): object[] {
    return this.take(names, (value) => Array.isArray(value) && value.every(isRecord) ? value : undefined) ?? [];
  }

  time(...names: string[]): string | undefined {
    return this.take(names, timeOf);
  }

  priority(): Priority | undefined {
    return this.take(["priority"], (value) => {
      const word = wordsOf(textField(value) ?? "");
      return toPriority(word) ?? PRIORITY_WORDS.get(word);
    });
  }

  /** Drops fields that mean something only to the other tracker, and says so. */
  omit(source: Source, id: string, ...names: string[]): void {
    for (const key of this.#left.keys().filter((each) => names.includes(plainName(each)))) {
      source.report(`The field ${key} was not imported, as it is the tracker's own bookkeeping`, id);
      this.#left.delete(key);
    }
  }

  /** What was not taken, as a part of the description. */
  rest(source: Source, id: string): string {
    const lines = [...this.#left].map(([key, value]) => {
      source.report(`The field ${key} is kept in the description`, id);
      return `- ${key}: ${typeof value === "string" ? value.replaceAll("\0", "\ufffd") : JSON.stringify(value)}`;
    });
    return titled("Other fields", lines.join("\n"));
  }
}

/** A keyword as people type it, without letter case, punctuation or emoji. */
export function wordsOf(keyword: string): string {
  return keyword.normalize("NFKC").toLowerCase().replace(/['’]/g, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

/** Only a date that starts with its year is read, since 01/02/03 could be any of several. With no zone, it is UTC. */
export function timeOf(value: unknown): string | undefined {
  const [, year, month, day, clock = "00:00", zone = "Z"] = TIME.exec(textField(value) ?? "") ?? [];
  const time = year ? Date.parse(`${year}-${month}-${day}T${clock}${zone}`) : NaN;
  return Number.isNaN(time) ? undefined : timestamp(time);
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
