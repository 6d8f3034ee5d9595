import { isRecord } from "../base/is_record.ts";
import { DocumentError } from "./document_error.ts";
import { type HeaderLocation, locateHeader } from "./header_location.ts";
import { formatMeta, parseMeta, setMetaField } from "./meta_header.ts";
import { type Range, splice } from "./splice.ts";
import { parseYaml, setYamlField } from "./yaml_header.ts";

export type Fields = Record<string, unknown>;

export interface Header {
  form: HeaderLocation["form"];
  fields: Fields;
  /** Where the Markdown begins. */
  bodyStart: number;
}

/** Reads a document's header, or throws a `DocumentError`. A document need not have one. */
export function readHeader(text: string): Header {
  checkMerged(text);
  checkLineEnds(text);
  const location = locateHeader(text);
  const { form, bodyStart } = location;
  const fields = form === "meta" ? parseMeta(text, location) : form === "yaml" ? parseYaml(text, location) : {};
  if (!isRecord(fields)) throw DocumentError.at(text, location.start, "the header must be a set of named fields");
  return { form, fields, bodyStart };
}

/** Sets header fields, removing those given as undefined. All other bytes stay; a missing header is added. */
export function setFields(text: string, changes: Fields): string {
  const { form, fields, bodyStart } = readHeader(text);
  if (form === "none") return splice(text, { start: bodyStart, end: bodyStart }, `${formatMeta(changes)}\n`);
  const setField = form === "meta" ? setMetaField : setYamlField;
  let edited = text;
  for (const [key, value] of Object.entries(changes)) {
    if (JSON.stringify(value) !== JSON.stringify(fields[key])) {
      edited = setField(edited, locateHeader(edited), key, value);
    }
  }
  return edited;
}

export function bodyStartOf(text: string): number {
  return locateHeader(text).bodyStart;
}

/** What stands above the header. */
export function preambleOf(text: string): Range {
  return { start: 0, end: locateHeader(text).headerStart };
}

/** Read as one long line, such a file would lose its sections, and with them its criteria. */
function checkLineEnds(text: string): void {
  if (!text.includes("\r") || text.trimEnd().includes("\n")) return;
  if (text.trimEnd().includes("\r")) throw new DocumentError("its lines end in CR alone: save it with LF or CRLF", 1);
}

function checkMerged(text: string): void {
  if (!text.includes("<<<<<<<")) return;
  const marker = text.search(/(?<![^\n])<{7}( |\r?\n)/);
  if (marker < 0) return;
  throw DocumentError.at(text, marker, "it has conflict markers from a merge: resolve the conflict");
}
