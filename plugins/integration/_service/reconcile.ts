/** The three-way merge of one feature and its ticket, field by field. It does no I/O. */
import { tidy } from "@orchestra/sdk/documents";
import { versionOf } from "@orchestra/sdk/storage";
import { SCALARS, type SIDES } from "./contract.ts";

/** What is kept in step. `state` is in the tracker's words, on both sides. */
export interface Fields {
  title: string;
  description: string;
  labels: string[];
  state: string;
  /** Its name, or empty for none. Absent where the tracker has no milestones. */
  milestone?: string;
}

/** Fields as they were at the last sync. Only their hashes are kept, except for labels, which merge as a set. */
export type Snapshot = Partial<Fields>;

/** Each side has a snapshot of its own, so a side that cannot hold a value exactly never seems to have changed it. */
export interface Base {
  local: Snapshot;
  remote: Snapshot;
}

export interface Reconciled {
  pull: Partial<Fields>;
  push: Partial<Fields>;
  conflicts: Scalar[];
}

export type Scalar = typeof SCALARS[number];

export type Side = typeof SIDES[number];

export function snapshotOf(fields: Fields): Snapshot {
  const texts = { ...fields, milestone: fields.milestone?.toLowerCase() };
  const hashes = SCALARS.filter((name) => name !== "milestone" || texts.milestone)
    .map((name) => [name, versionOf(tidy(texts[name]!))]);
  return { ...Object.fromEntries(hashes), labels: [...new Set(fields.labels.map(foldLabel))].sort() };
}

export function hasChanged(fields: Fields, since: Snapshot): boolean {
  const now = snapshotOf(fields);
  return [...SCALARS, "labels" as const].some((name) => String(now[name]) !== String(since[name]));
}

/** With empty snapshots, every difference is a conflict. `prefer` settles conflicts. */
export function reconcile(base: Base, local: Fields, remote: Fields, prefer?: Side): Reconciled {
  const result: Reconciled = { pull: {}, push: {}, conflicts: [] };
  const [ours, theirs] = [snapshotOf(local), snapshotOf(remote)];
  for (const name of SCALARS) {
    if (ours[name] === theirs[name]) continue;
    const [here, there] = [ours[name] !== base.local[name], theirs[name] !== base.remote[name]];
    const winner = here && there ? prefer : here ? "local" : there ? "remote" : "neither";
    if (winner === "local") result.push[name] = local[name];
    else if (winner === "remote") result.pull[name] = remote[name];
    else if (winner === undefined) result.conflicts.push(name);
  }

  const receive = (own: string[], other: string[], otherBefore: string[] = []): string[] | undefined => {
    const [mine, now] = [new Set(own.map(foldLabel)), new Set(other.map(foldLabel))];
    const removed = new Set(otherBefore).difference(now);
    const added = other.filter((label) => !otherBefore.includes(foldLabel(label)) && !mine.has(foldLabel(label)));
    const kept = own.filter((label) => !removed.has(foldLabel(label)));
    return added.length > 0 || kept.length < own.length ? [...kept, ...added] : undefined;
  };
  const [pulled, pushed] = [
    receive(local.labels, remote.labels, base.remote.labels),
    receive(remote.labels, local.labels, base.local.labels),
  ];
  if (pulled) result.pull.labels = pulled;
  if (pushed) result.push.labels = pushed;
  return result;
}

/**
 * A side's snapshot after a sync. A field that was written is as the side now holds it. Any other is as it was read,
 * so that an edit made meanwhile is still news next time; and one in conflict stays as it was before.
 */
export function settle(
  before: Snapshot,
  read: Fields,
  written: Partial<Fields>,
  result: Fields,
  conflicts: (keyof Fields)[],
): Snapshot {
  const taken = Object.fromEntries(Object.keys(written).map((name) => [name, result[name as keyof Fields]]));
  return { ...snapshotOf({ ...read, ...taken }), ...Object.fromEntries(conflicts.map((name) => [name, before[name]])) };
}

/** The base after a pull alone. Labels are left as they were: merging them a second time changes nothing. */
export function settlePulled(base: Base, pull: Partial<Fields>, local: Fields, remote: Fields): Base {
  const taken = (fields: Fields): Snapshot =>
    Object.fromEntries(SCALARS.filter((name) => name in pull).map((name) => [name, snapshotOf(fields)[name]]));
  return { local: { ...base.local, ...taken(local) }, remote: { ...base.remote, ...taken(remote) } };
}

export function sameText(a: string, b: string): boolean {
  return tidy(a) === tidy(b);
}

/** Jira's labels hold no spaces. */
function foldLabel(label: string): string {
  return label.toLowerCase().replace(/\s/g, "_");
}
