/** Code as coloured elements. The board must not import this, since it is large. */
import type { ComponentChildren } from "preact";
import { parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

const COLOURED = ["keyword", "string", "class", "entity", "comment"];
/** A longer line is generated, and nobody reads its colours. */
const MAX_LINE_LENGTH = 1000;
/** These would show code in another order than a compiler reads it, or not at all. */
const UNSEEN = /[\u200b\u202a-\u202e\u2066-\u2069]/g;

/** Each of `lines`, which follow one another in the file at `path`. */
export function highlight(path: string, given: string[]): ComponentChildren[] {
  const lines = given.map((line) => line.replace(UNSEEN, (sign) => `‹U+${sign.charCodeAt(0).toString(16)}›`));
  const id = lang(path.split(/[./]/).at(-1)!);
  if (!id || id === "plaintext" || lines.some(({ length }) => length > MAX_LINE_LENGTH)) return lines;
  const parsed = parse(lines.join("\n"), languages.find((language) => language.id === id)!.config).lines;
  return lines.map((line, index) => {
    const tokens = parsed[index]?.tokens.filter(({ type }) => type !== "break") ?? [];
    // What a person reviews must be the code itself, whatever the tokeniser made of it.
    if (tokens.map(({ value }) => value).join("") !== line) return line;
    const parts: ComponentChildren[] = [];
    for (const { type, value } of tokens) {
      if (COLOURED.includes(type)) parts.push(<span data-token={type}>{value}</span>);
      else if (typeof parts.at(-1) === "string") parts[parts.length - 1] += value;
      else parts.push(value);
    }
    return parts;
  });
}
