/**
 * Two-way sync of a project with a tracker. Links are a cache: a ticket made here carries its feature's ID, and a
 * feature made from a ticket carries the ticket's key, so a run that is cut short, or a new clone, finds both again.
 */
import { messageOf } from "@orchestra/sdk";
import { syncDueDates } from "./due_dates.ts";
import { exchange } from "./exchange.ts";
import { featuresToPublish, publish } from "./publish.ts";
import { snapshotOf } from "./reconcile.ts";
import { checkRoom, type Link } from "./sync_record.ts";
import { nameOf, type Report, type SyncRun } from "./sync_run.ts";
import type { Ticket } from "./tracker.ts";

export async function sync(run: SyncRun): Promise<Report> {
  const { record } = run;
  try {
    await run.loadFeatures();
    const { changed, since } = await list(run);
    const unlinked = await unclaimed(run, relink(run, changed));
    await exchange(run, changed);
    const unpublished = await featuresToPublish(run);
    checkRoom(record, [...unlinked, ...unpublished.map((feature) => run.fieldsOf(feature))]);
    // A ticket that failed to come over must be listed again.
    if (await importTickets(run, unlinked)) record.since = since;
    await publish(run, unpublished);
    await syncDueDates(run);
    const { conflicts, failed } = run.report;
    Object.assign(record, { time: new Date().toISOString(), conflicts, failed, error: undefined });
    return run.report;
  } catch (error) {
    record.error = messageOf(error);
    throw error;
  } finally {
    await run.save();
  }
}

/** The tickets that changed, and where the next list must start so as to miss none that this one lags behind. */
async function list(run: SyncRun): Promise<{ changed: Map<string, Ticket>; since?: string }> {
  const { tracker } = run;
  const before = run.record.since;
  const changed = new Map<string, Ticket>();
  let since: string | undefined;
  for await (const { tickets, headers } of tracker.changes(before ? new Date(before) : undefined)) {
    const served = Date.parse(headers.get("date") ?? "");
    if (served) since ??= new Date(served - tracker.lagMs).toISOString();
    for (const ticket of tickets) changed.set(ticket.key, ticket);
  }
  return { changed, since };
}

/** Links the tickets that already have a feature, and returns the open ones that need one. */
function relink(run: SyncRun, tickets: Map<string, Ticket>): Ticket[] {
  const { tracker, options: { slug, publishes } } = run;
  const { links, strays } = run.record;
  const linked = run.linkedIds();
  const imported = new Map(run.features.values().map((feature) => [feature.imported_from, feature.id]));
  const unlinked: Ticket[] = [];
  for (const ticket of tickets.values().filter(({ key }) => !links[key])) {
    const { key, madeFor } = ticket;
    const importedAs = imported.get(`${tracker.source}#${key}`);
    const id = importedAs ?? (madeFor?.startsWith(`${slug}/`) ? madeFor.slice(slug.length + 1) : undefined);
    if (id === undefined) {
      if (!madeFor && !run.isClosed(ticket)) unlinked.push(ticket);
    } else if (!linked.has(id)) {
      const feature = run.features.get(id);
      // Anyone who can open a ticket can name a feature in it, which must not draw out one that is private.
      if (importedAs || (feature && publishes(feature.labels))) {
        links[key] = linkTo(run, id, ticket);
        linked.add(id);
      } else strays[id] ??= key;
    }
  }
  return unlinked;
}

/** A ticket has one feature in the whole workspace, so those that another project has are left to it. */
async function unclaimed(run: SyncRun, tickets: Ticket[]): Promise<Ticket[]> {
  if (tickets.length === 0) return tickets;
  const owners = await run.linksElsewhere();
  for (const { key } of tickets.filter(({ key }) => owners.has(key))) {
    run.report.linked_elsewhere.push(`${owners.get(key)} ${nameOf(key)}`);
  }
  return tickets.filter(({ key }) => !owners.has(key));
}

/** What was sent to make a ticket is what both sides last agreed on. Without that, they have agreed on nothing. */
function linkTo(run: SyncRun, id: string, ticket: Ticket): Link {
  const sent = run.record.attempts[id]?.sent;
  delete run.record.attempts[id];
  const agreed = !sent ? {} : run.isClosed(ticket) ? sent : { ...sent, state: snapshotOf(ticket).state };
  return { id, local: agreed, remote: agreed, again: true };
}

/** Makes a feature of each ticket, and returns whether it could. */
async function importTickets(run: SyncRun, tickets: Ticket[]): Promise<boolean> {
  const { tracker } = run;
  const failedBefore = run.report.failed.length;
  for (const ticket of tickets) {
    const { key, title, description, labels, milestone, state } = ticket;
    await run.trying(nameOf(key), async () => {
      if (run.options.dryRun) return void run.report.created_here.push(nameOf(key));
      const [imported_from, status] = [`${tracker.source}#${key}`, tracker.statusOf(state)];
      const feature = await run.write({ imported_from, title, description, labels, milestone, status });
      const local = snapshotOf(run.fieldsOf(feature));
      run.record.links[key] = { id: feature.id, local, remote: snapshotOf(ticket) };
      run.report.created_here.push(`${feature.id} ${nameOf(key)}`);
    });
  }
  return run.report.failed.length === failedBefore;
}
