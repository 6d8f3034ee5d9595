import { hasCode, type InputOf, messageOf, type ResultOf } from "@orchestra/sdk";
import { pagesOf } from "@orchestra/sdk/base";
import type { parser } from "../../engine/parse/contract.ts";
import type { Run } from "../_kit/mod.ts";

type ListingTool = typeof parser["get_imports" | "find_references"];

/** Every page of a list from `engine.parse`, which reads the workspace's checkout. Undefined if it has no answer. */
export async function askParser<Tool extends ListingTool>(
  run: Run,
  tool: Tool,
  args: InputOf<Tool>,
): Promise<ResultOf<Tool>[] | undefined> {
  try {
    return await Array.fromAsync(pagesOf((cursor) => run.site.call<ListingTool>(tool, { ...args, cursor })));
  } catch (error) {
    if (hasCode(error, "cancelled")) throw error;
    run.log("parser.refused", messageOf(error));
    return undefined;
  }
}
