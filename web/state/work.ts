/** The workspace's run of coding agents. */
import type { RunStatus } from "../../plugins/tools/agents/contract.ts";
import { Cell } from "./cell.ts";
import { callTool, currentHost, may } from "./connection.ts";
import type { Feature } from "./feature.ts";
import { firstPaint, ifEnabled } from "./plan.ts";
import { watch } from "./watch.ts";

/** The latest run, which may have ended. */
export const work = new Cell<RunStatus | undefined>(undefined);

export async function readWork(): Promise<void> {
  work.set((await ifEnabled(callTool("get_work", {})))?.run ?? undefined);
}

/** Asking starts the plugin, and one that is stopped has no run under way. */
export function followWork(): void {
  async function read(): Promise<void> {
    const isWanted = work.value ||
      (await currentHost().request("status", {})).plugins.some(({ id, state }) =>
        id === "tools.agents" && state === "running"
      );
    if (isWanted) await readWork();
  }
  firstPaint.then(() => watch(read, { topics: ["work.*"] }, () => {}));
}

/** Set while the dialog that starts agents is open: on one feature, or with no `id` on the whole project. */
export const starting = new Cell<{ id?: string } | undefined>(undefined);

export function canStart({ status, question }: Feature): boolean {
  return may("start_work") && !question && ["todo", "in-progress", "in-testing", "needs-edits"].includes(status);
}
