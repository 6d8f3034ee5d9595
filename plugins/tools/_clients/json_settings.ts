/** Reads and edits a coding agent's settings, which are JSON as people save it: with comments, or a byte order mark. */
import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { isRecord } from "@orchestra/sdk/base";
import { DocumentError, lineEndOf } from "@orchestra/sdk/documents";

const BOM = "\ufeff";

/** The object under a top-level key, which is empty if there is none. Throws a `DocumentError`. */
export function readSection(text: string, key: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings: unknown = parse(text.replace(/^\ufeff/, " "), errors, options);
  if (errors[0]) {
    throw DocumentError.at(text, errors[0].offset, `it is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  }
  if (settings === undefined) return {};
  if (!isRecord(settings)) throw new DocumentError("it must hold a JSON object", 1);
  const { [key]: section = {} } = settings;
  if (!isRecord(section)) throw DocumentError.at(text, text.indexOf(key), `"${key}" must be an object`);
  return section;
}

/** Sets one value, in the file's own indentation and line ends. A new key goes last, unless `first` is given. */
export function withValue(text: string, path: JSONPath, value: unknown, { first = false } = {}): string {
  const mark = text.startsWith(BOM) ? BOM : "";
  const body = text.trim() === "" ? "{}\n" : text.slice(mark.length);
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: lineEndOf(body) };
  const options = { formattingOptions, getInsertionIndex: first ? () => 0 : undefined };
  return mark + applyEdits(body, modify(body, path, value, options));
}
