import * as v from "valibot";
import { OrchestraError } from "../base/errors.ts";
import { isRecord } from "../base/is_record.ts";
import { didYouMean } from "../base/spelling.ts";

/** The parts of a valibot schema that say what shape it expects. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  entries?: Record<string, Shape>;
  options?: unknown[];
}

/**
 * Validates input that a model or a shell wrote, first coercing what has only one meaning: `"5"` for 5, `4` for
 * `"4"`, `null` for absent, JSON text or a single value for a list, any letter case for a choice.
 * `noun` names an entry in messages, as in "argument".
 */
export function parseCoerced<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  noun: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, coerce(schema, input, noun), { abortPipeEarly: true });
  if (result.success) return result.output;
  const tooLarge = result.issues.some(({ type }) => type.startsWith("max_"));
  const problems = result.issues.slice(0, 10).map((issue) => describe(issue, noun));
  throw new OrchestraError(tooLarge ? "too_large" : "invalid_argument", problems.join(". "));
}

function coerce(shape: Shape, value: unknown, noun: string): unknown {
  if (shape.wrapped) return coerce(shape.wrapped, value, noun);
  if (shape.entries) return coerceObject(shape, fromJson(value), noun);
  if (shape.item) {
    const list = fromJson(value);
    return (Array.isArray(list) ? list : [isObject(shape.item) ? list : value])
      .map((item) => coerce(shape.item!, item, noun));
  }
  if (shape.type === "record") return fromJson(value);
  if (shape.type === "string") return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (typeof value !== "string") return value;
  if (shape.type === "number") return /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  if (shape.type === "boolean") return /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value;
  if (shape.type === "picklist") return shape.options!.find((option) => fold(String(option)) === fold(value)) ?? value;
  return value;
}

function coerceObject(shape: Shape, value: unknown, noun: string): unknown {
  const entries = shape.entries!;
  if (!isRecord(value)) {
    const fields = Object.keys(entries).join(", ");
    const given = JSON.stringify(value)?.slice(0, 100);
    throw new OrchestraError(
      "invalid_argument",
      `Expected an object${fields && ` with any of ${fields}`}, not ${given}`,
    );
  }
  const coerced: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    if (item === null || item === undefined) continue;
    if (Object.hasOwn(entries, key)) coerced.push([key, coerce(entries[key]!, item, noun)]);
    else if (shape.type === "loose_object") coerced.push([key, item]);
    else {
      const known = Object.keys(entries);
      const hint = `${didYouMean(key, known)} Known: ${known.join(", ") || "none"}`;
      throw new OrchestraError("invalid_argument", `Unknown ${noun} ${JSON.stringify(key.slice(0, 100))}.${hint}`);
    }
  }
  return Object.fromEntries(coerced);
}

function isObject(shape: Shape): boolean {
  return shape.entries !== undefined || shape.type === "record";
}

/** The list or object that a string holds as JSON; anything else stays as it is. */
function fromJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Makes "In Progress", "in_progress" and "in-progress" equal. */
export function fold(choice: string): string {
  return choice.trim().toLowerCase().replace(/[\s_]+/g, "-");
}

function describe(issue: v.GenericIssue, noun: string): string {
  const name = v.getDotPath(issue);
  if (name === null) return `Expected an object of ${noun}s`;
  if (issue.input === undefined) return `The ${noun} "${name}" is required`;
  if (issue.type.startsWith("max_")) {
    const measure = issue.type === "max_value" ? "is" : "has a length of";
    return `The ${noun} "${name}" ${measure} ${issue.received}, past the limit of ${issue.requirement}`;
  }
  if (issue.kind === "schema") {
    return `The ${noun} "${name}" must be ${issue.expected}, not ${issue.received.slice(0, 100)}`;
  }
  return `The ${noun} "${name}" is not valid: ${issue.message.slice(0, 200)}`;
}
