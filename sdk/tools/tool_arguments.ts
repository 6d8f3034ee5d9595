import type { ToolRequest } from "../../proto/mod.ts";
import { messageOf, OrchestraError } from "../base/errors.ts";
import { isRecord } from "../base/is_record.ts";
import { checkNesting } from "../base/limits.ts";

/** Half of a surrogate pair, which `JSON.stringify` writes as an escape and UTF-8 cannot hold. */
const LONE_SURROGATE = /\\ud[89a-f]/i;

/** A call's arguments, in whichever of the two forms they came. */
export function argumentsOf(request: Pick<ToolRequest, "arguments" | "argumentsJson">): Record<string, unknown> {
  const { argumentsJson: json } = request;
  if (!json) return request.arguments ?? {};
  try {
    const args = JSON.parse(json, LONE_SURROGATE.test(json) ? wellFormed : undefined);
    if (!isRecord(args)) throw new Error("it holds another kind of value");
    checkNesting(args);
    return args;
  } catch (error) {
    if (error instanceof OrchestraError) throw error;
    throw new OrchestraError("invalid_argument", `arguments_json must hold a JSON object: ${messageOf(error)}`);
  }
}

function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
