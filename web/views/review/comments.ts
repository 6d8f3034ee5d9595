/** A reviewer's comments on lines. They travel as Markdown in the review's note, so every reader of the log has them. */
import { fenceFor } from "../../components/fence.ts";
import type { Line } from "./patch.ts";

const MAX_QUOTED_LINES = 12;
const MAX_QUOTED_LENGTH = 200;
const SIGNS = { added: "+", removed: "-", same: " ", note: "" };

export interface Comment {
  /** The diff that it was written on. */
  diff: string;
  path: string;
  /** The indexes of its first and last line among the file's. */
  range: [number, number];
  /** As in `src/cart.ts:12-14`. */
  place: string;
  quote: string;
  text: string;
}

export function commentOn(diff: string, path: string, all: Line[], range: [number, number], text = ""): Comment {
  const lines = all.slice(range[0], range[1] + 1);
  const kept = lines.flatMap(({ after }) => after ?? []);
  const numbers = kept.length > 0 ? kept : lines.flatMap(({ before }) => before ?? []);
  const span = [...new Set([numbers[0], numbers.at(-1)])].join("-");
  const quoted = lines.slice(0, MAX_QUOTED_LINES).map(({ kind, text }) =>
    SIGNS[kind] + text.slice(0, MAX_QUOTED_LENGTH).trimEnd().toWellFormed()
  );
  if (lines.length > MAX_QUOTED_LINES) quoted.push("…");
  return {
    diff,
    path,
    range,
    text,
    place: `${path}:${span}${kept.length > 0 ? "" : " (removed)"}`,
    quote: quoted.join("\n"),
  };
}

export function writtenAmong(comments: Comment[]): Comment[] {
  return comments.filter(({ text }) => text.trim());
}

export function noteWith(note: string, comments: Comment[]): string {
  const inOrder = writtenAmong(comments).sort((a, b) => a.path.localeCompare(b.path) || a.range[0] - b.range[0]);
  return [note.trim(), ...inOrder.map(describe)].filter(Boolean).join("\n\n");
}

function describe({ place, quote, text }: Comment): string {
  const [tick, fence] = [fenceFor(place, 1), fenceFor(quote)];
  const name = tick.length > 1 ? ` ${place} ` : place;
  return `${tick}${name}${tick}\n\n${fence}diff\n${quote}\n${fence}\n\n${text.trim()}`;
}
