/** Shows the conflicts that the last sync found, and settles one of them at the two versions that were shown. */
import { OrchestraError } from "@orchestra/sdk";
import { versionOf } from "@orchestra/sdk/storage";
import type { Conflict } from "./contract.ts";
import { comparePair, type Pair, syncPair } from "./exchange.ts";
import { reconcile, type Side } from "./reconcile.ts";
import { nameOf, type SyncRun } from "./sync_run.ts";

/** The keys of the tickets that were in conflict at the last sync. Each line of its report starts with a feature's ID. */
export function keysInConflict({ record }: SyncRun, id?: string): string[] {
  const ids = new Set(record.conflicts?.map((line) => line.split(" ")[0]));
  return Object.keys(record.links).filter((key) => {
    const linked = record.links[key]!.id;
    return ids.has(linked) && (id === undefined || id === linked);
  });
}

/** What a ticket and its feature disagree on now. */
export async function readConflicts(run: SyncRun, key: string): Promise<Conflict[]> {
  const pair = await readPair(run, key);
  return pair ? conflictsOf(run, pair) : [];
}

/** Gives one field of one pair the value that a side has. Nothing else is exchanged. */
export async function settleConflict(
  run: SyncRun,
  { id, field, version, keep }: Pick<Conflict, "id" | "field" | "version"> & { keep: Side },
): Promise<void> {
  const [key] = keysInConflict(run, id);
  const pair = key === undefined ? undefined : await readPair(run, key);
  const conflict = pair && conflictsOf(run, pair).find((each) => each.field === field);
  if (!conflict) throw new OrchestraError("not_found", `Cannot settle the ${field} of ${id}: it is not in conflict`);
  if (conflict.version !== version) {
    const reason = "it has changed since it was shown. Look at both sides again";
    throw new OrchestraError("conflict", `Cannot settle the ${field} of ${id}: ${reason}`);
  }
  await syncPair(run, pair, { field, keep });
  const others = run.record.conflicts!.filter((line) => !line.startsWith(`${id} `));
  run.record.conflicts = [...run.report.conflicts, ...others];
  await run.save();
}

async function readPair(run: SyncRun, key: string): Promise<Pair | undefined> {
  const feature = run.features.get(run.record.links[key]!.id);
  return feature && await comparePair(run, key, feature);
}

function conflictsOf(run: SyncRun, { key, feature, local, remote }: Pair): Conflict[] {
  return reconcile(run.record.links[key]!, local, remote).conflicts.map((field) => ({
    id: feature.id,
    ticket: nameOf(key),
    field,
    local: local[field] ?? "",
    remote: remote[field] ?? "",
    version: versionOf(JSON.stringify([local[field], remote[field]])),
  }));
}
