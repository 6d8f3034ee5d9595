import { OrchestraError } from "@orchestra/sdk/base";
import type { Host } from "@orchestra/sdk/client";
import { board } from "../../tools/board/contract.ts";

/** Refuses to copy the board while a file is rewound, since the copy would take the older text for good. */
export async function demandNothingRewound(host: Host, action: "migrate" | "sync"): Promise<void> {
  const { rewound: [first] } = await host.call(board.check_board, {});
  if (first) throw new OrchestraError("failed_precondition", `Cannot ${action}: ${first.message}`);
}
