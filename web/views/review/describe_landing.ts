import type { Landing } from "../../../plugins/tools/git/contract.ts";

export function describeLanding({ state, reason }: Landing): string {
  return {
    idle: reason ? `Approved: ${reason}` : "Approved, and waiting to be merged",
    queued: "In the queue",
    checking: "Being checked on its base",
    blocked: `Cannot land: ${reason}`,
    unconfirmed: "Its approval was not made here. Read the diff, and confirm it",
  }[state];
}
