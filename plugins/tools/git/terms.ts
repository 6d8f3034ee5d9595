/** How to read what `tools.git` says. */
import type { Landing } from "./contract.ts";

/** Whether only a person can get a landing any further. */
export function isStuck({ state }: Landing): boolean {
  return state === "blocked" || state === "unconfirmed";
}
