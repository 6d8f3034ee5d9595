import { Cell } from "./cell.ts";
import { callTool } from "./connection.ts";
import { ifEnabled, plan } from "./plan.ts";
import type { Result } from "./tools.ts";
import { watch } from "./watch.ts";

export type Approved = Result<"get_landing_queue">["features"][number];

/** The approved features of every project, and how the landing of each stands. */
export const landings = new Cell<Approved[]>([]);

/** Asking starts the git plugin, which boards with nothing approved do not need. */
export function followLandings(): void {
  let stop: (() => void) | undefined;
  const read = () => ifEnabled(callTool("get_landing_queue", {}));
  plan.listen(({ boards }) => {
    if ([...boards.values()].some(({ features }) => features.some(({ status }) => status === "approved"))) {
      const topics = ["feature.*", "project.*", "git.*"];
      stop ??= watch(read, { topics }, ({ data }) => data && landings.set(data.features));
    } else if (stop) {
      stop();
      stop = undefined;
      landings.set([]);
    }
  });
}
