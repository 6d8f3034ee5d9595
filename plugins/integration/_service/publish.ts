/** Sync's step for features that have no ticket. */
import type { ExportedFeature } from "../../tools/features/contract.ts";
import { syncLink } from "./exchange.ts";
import { snapshotOf } from "./reconcile.ts";
import { CLOSED, nameOf, type SyncRun } from "./sync_run.ts";

/** How many new tickets are noted as attempts with one write of the record. */
const BATCH = 20;

/** Each attempt is on record before it is made, so that not even a crash leads to a second ticket. */
export async function publish(run: SyncRun, unpublished: ExportedFeature[]): Promise<void> {
  const { attempts } = run.record;
  if (run.options.dryRun) return void (run.report.created_there = unpublished.map(({ id }) => id));
  while (unpublished.length > 0) {
    const batch = unpublished.splice(0, BATCH);
    const note = (feature: ExportedFeature): void => {
      attempts[feature.id] = { time: Date.now(), sent: snapshotOf(run.fieldsOf(feature)) };
    };
    batch.forEach(note);
    try {
      await run.save();
      for (let feature; (feature = batch.shift());) {
        note(feature);
        await run.trying(feature.id, () => createThere(run, feature));
        delete attempts[feature.id];
      }
    } finally {
      for (const untried of batch) delete attempts[untried.id];
    }
  }
}

/** The features that should get a ticket. One whose ticket turned up before it did is linked instead. */
export async function featuresToPublish(run: SyncRun): Promise<ExportedFeature[]> {
  const { source, lagMs } = run.tracker;
  const { links, attempts, strays } = run.record;
  const linked = run.linkedIds();
  const unpublished: ExportedFeature[] = [];
  for (const feature of run.features.values()) {
    const { id, status, labels, imported_from } = feature;
    if (linked.has(id) || imported_from?.startsWith(`${source}#`) || !run.options.publishes(labels)) continue;
    const [stray, waitMs] = [strays[id], (attempts[id]?.time ?? 0) + lagMs - Date.now()];
    if (stray) {
      delete strays[id];
      links[stray] = { id, local: {}, remote: {}, again: true };
      await run.trying(id, () => syncLink(run, stray, feature));
    } else if (waitMs > 0) {
      run.report.failed.push(`${id}: its ticket may already exist. Sync again in ${Math.ceil(waitMs / 1000)} s`);
    } else if (!CLOSED.includes(status)) unpublished.push(feature);
  }
  return unpublished;
}

async function createThere(run: SyncRun, feature: ExportedFeature): Promise<void> {
  const fields = run.fieldsOf(feature);
  const ticket = await run.tracker.create(fields, `${run.options.slug}/${feature.id}`);
  const local = snapshotOf({ ...fields, state: ticket.state });
  run.record.links[ticket.key] = { id: feature.id, local, remote: snapshotOf(ticket) };
  run.report.created_there.push(`${feature.id} ${nameOf(ticket.key)}`);
  if (ticket.state !== fields.state) await syncLink(run, ticket.key, feature);
}
