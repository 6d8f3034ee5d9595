/** How text becomes index terms, and a query becomes an FTS5 expression. */
import { isAscii, tokensOf } from "./tokens.ts";

const BOUNDARY = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
/** Anything longer is encoded data. */
export const MAX_WORD_LENGTH = 120;
/** A word that has parts, or is too long. Most are neither, and need no visit. */
const UNUSUAL_WORD = new RegExp(
  String.raw`\b(?=\w*?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_)|\w{${MAX_WORD_LENGTH + 1}})\w{3,}`,
  "g",
);
const MAX_QUERY_WORDS = 48;
const STOP_WORDS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have how i if in into is it its
  me my of on or our s should so t that the their them then there these they this to us was we were what when where
  which who whom why will with would you your`.split(/\s+/),
);

/** `text` for SQLite's tokenizer: an identifier is also its parts, and an unspaced run is its letters and pairs. */
export function termsOf(text: string): string {
  const spaced = isAscii(text) ? text : tokensOf(text, "document").join(" ");
  return spaced.replace(
    UNUSUAL_WORD,
    (word) => word.length > MAX_WORD_LENGTH ? "" : `${word.replaceAll("_", "")} ${partsOf(word).join(" ")}`,
  );
}

/** The distinct words of a text, without those that any sentence has, unless there are no others. */
export function wordsOf(text: string): string[] {
  const words = [...new Set(tokensOf(text, "query"))].filter((word) => /[\p{L}\p{N}]/u.test(word));
  const telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return telling.length > 0 ? telling : words;
}

export function partsOf(word: string): string[] {
  return word.split(BOUNDARY).filter(Boolean);
}

/** Matches texts in which every word is the start of one, as it is while a person is still typing. */
export function prefixesOf(words: string[]): string {
  return words.slice(0, MAX_QUERY_WORDS).map((word) => `"${partsOf(word).join("")}"*`).join(" AND ");
}

/** Matches every word or any. Words hold no punctuation and are quoted, so none is read as syntax. */
export function expressionOf(words: string[], operator: "AND" | "OR"): string {
  return words.slice(0, MAX_QUERY_WORDS).map((word) => {
    const parts = partsOf(word);
    return parts.length > 1 ? `("${parts.join("")}" OR "${parts.join(" ")}")` : `"${parts[0]}"`;
  }).join(` ${operator} `);
}
