import type { StatusResponse } from "../../proto/mod.ts";
import { currentHost } from "./connection.ts";
import { useLive } from "./hooks.ts";
import type { Live } from "./watch.ts";

/** Memory, logs and reading calls change without an event. */
export const POLLED = { topics: ["feature.*", "host.*"], everyMs: 2000 };

/** The host's plugins, clients and recent calls. */
export function useStatus(): Live<StatusResponse> {
  return useLive("status", () => currentHost().request("status", { withSpans: true }), POLLED);
}
