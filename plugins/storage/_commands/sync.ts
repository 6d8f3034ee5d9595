import { join } from "node:path";
import { OrchestraError } from "@orchestra/sdk/base";
import {
  agreed,
  asAgent,
  type Command,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  yellow,
  YES_FLAG,
} from "@orchestra/sdk/cli";
import { boardBranchOf } from "@orchestra/sdk/local";
import { SqlStore } from "../_sql/sql_store.ts";
import { SYNC_BASE } from "../markdown/state_folder.ts";
import { URL_VARIABLE } from "../postgres/open.ts";
import { SqliteDatabase } from "../sqlite/sqlite_database.ts";
import { demandNothingRewound } from "./rewound.ts";
import { currentKind, lockTransfers, openStore } from "./stores.ts";
import { countExchange, empty, wasRestored } from "./sync_base.ts";
import { syncBranch } from "./sync_branch.ts";
import { exchange, type Report, survey } from "./sync_exchange.ts";

export default {
  flags: { ...YES_FLAG, ...JSON_FLAG },
  async run({ place, has, settings: loadSettings }) {
    const branch = boardBranchOf(place);
    await branch?.restore();
    const settings = await loadSettings();
    const kind = currentKind(settings);
    if (kind !== "markdown") {
      throw new OrchestraError(
        "failed_precondition",
        `Cannot sync: it is for Markdown, and this workspace is in ${kind}`,
      );
    }
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.use(await lockTransfers(settings));
    const { config } = settings.load().entries.find(({ id }) => id === "storage.postgres")!;
    const hasPostgres = config.url || config.dsn || Deno.env.get(URL_VARIABLE);
    if (branch?.isInUse && !hasPostgres) return show(await syncBranch(place, branch), has("json"));
    const closing = <T extends { close(): void | Promise<void> }>(store: T): T =>
      cleanUp.adopt(store, () => store.close());
    const local = closing(openStore(settings, "markdown"));
    const remote = closing(openStore(settings, "postgres") as SqlStore);
    // It refuses a workspace that has moved away.
    await remote.changeNumber();
    await asAgent(place, undefined, (host) => demandNothingRewound(host, "sync"));
    // Another database, or one made afresh, has another base, so its emptiness is not taken for deletions.
    const workspace = `${remote.workspace} ${(await remote.head()).first}`;
    const base = closing(new SqlStore(new SqliteDatabase(join(place.stateDir, SYNC_BASE)), { workspace }));

    const sides = { base, local, remote };
    if (await wasRestored(base, remote)) await empty(base);
    await countExchange(base, remote);
    const { paths, deletions } = await survey(sides);
    const some = plainLine(deletions.slice(0, 3).map((path) => `.${path}`).join(", "));
    if (deletions.length > 0 && !agreed(`Delete ${deletions.length} from PostgreSQL too (${some})?`, has("yes"))) {
      return 1;
    }
    const report = await exchange(sides, paths);
    await countExchange(base, remote);
    return show(report, has("json"));
  },
} satisfies Command;

/** Returns the exit code. */
function show(report: Report, asJson: boolean): number {
  if (asJson) printJson(report);
  else describe(report);
  return report.conflicts.length + report.deferred.length > 0 ? 1 : 0;
}

function describe({ sent, received, conflicts, deferred }: Report): void {
  print(`Sent ${sent.length} and received ${received.length}.`);
  for (const { path, reason } of conflicts) print(`${yellow("Conflict")} in .${plainLine(path)}: ${reason}.`);
  if (deferred.length > 0) print(`${deferred.length} changed meanwhile. Run "orchestra sync" again.`);
}
