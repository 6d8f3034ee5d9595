import { type Caller, type Host, messageOf } from "@orchestra/sdk";
import { versionOf } from "@orchestra/sdk/storage";
import type { Status } from "./contract.ts";
import type { Feature } from "./model/feature.ts";
import { holderLease } from "./model/paths.ts";
import { HELD, WORKING } from "./model/workflow.ts";
import { Heartbeat } from "./heartbeat.ts";
import type { Project } from "./project.ts";

/**
 * How a claim's holder stands.
 * - `present`: connected, to this host or to another on the same store, or a caller without a connection that has
 *   called within `claim_minutes`.
 * - `left`: disconnected, or never seen here. Its work can be taken over on request, and is offered if
 *   it was sent back.
 * - `lapsed`: gone for `claim_minutes`. Its work is offered again.
 */
export type HolderState = "present" | "left" | "lapsed";

/** After a host starts, clients of the one before it come back within this. Until then nobody counts as gone. */
const REATTACH_MS = 2000;
/** A lease is renewed when this share of it has run, so most calls write nothing. */
const RENEW_SHARE = 0.05;
/** The search for the next feature asks after a present holder no more often than this. */
const RECHECK_MS = 250;

export function holderOf({ claimedBy, assignee }: Feature): string | undefined {
  return assignee && (claimedBy ?? assignee);
}

/** The holders of a project's work under way. */
export function holdersIn(project: Project): Set<string> {
  return project.memo("holders", () => {
    return new Set(WORKING.flatMap((status) => [...project.byStatus[status]].flatMap((each) => holderOf(each) ?? [])));
  });
}

export function isHeldBy({ claimedBy, assignee }: Feature, name: string): boolean {
  return assignee !== undefined && (name === assignee || name === claimedBy);
}

/**
 * Knows whether the holders of claims are still there. A claim itself is the `assignee` in a feature's file; a lease
 * for each holder records when it was last seen, and outlasts this process.
 */
export class Claims {
  readonly #renewed = new Map<string, { at: number; ttlMs: number }>();
  readonly #checked = new Map<string, number>();
  readonly #heartbeat: Heartbeat;

  constructor(private readonly host: Host, private readonly projects: () => Project[]) {
    this.#heartbeat = new Heartbeat(host, async (name) => {
      for (const project of projects()) {
        if (holds(project, name, HELD)) await this.renew(project, { name, transient: false });
      }
    });
  }

  stop(): void {
    this.#heartbeat.stop();
  }

  async start(loaded: () => Promise<void>): Promise<void> {
    this.#heartbeat.start();
    await this.host.subscribe({
      topics: ["host.client_disconnected"],
      listener: async (events) => {
        const names = events.filter(({ data }) => !data.transient).map(({ data }) => String(data.name));
        for (const name of names) {
          await loaded().then(() => this.#left(name)).catch((error) => console.error(messageOf(error)));
        }
      },
    });
  }

  /** Notes a call by someone who may hold work. */
  async heard(project: Project, caller: Caller): Promise<void> {
    // A connected holder is present anyway, and reading must work even where writing does not.
    if (caller.transient && holds(project, caller.name, WORKING)) await this.renew(project, caller).catch(() => {});
  }

  /** Records the caller as present. It comes before a claim is written, so that no claim is ever without it. */
  async renew(project: Project, { name, transient }: Pick<Caller, "name" | "transient">): Promise<void> {
    if (!transient) await this.#heartbeat.announce(name);
    const lease = leaseOf(project, name);
    const renewed = this.#renewed.get(lease);
    if (renewed && isFresh(renewed, project)) return;
    const ttlMs = ttlOf(project);
    const kind = transient ? "calls" : "connection";
    const take = (): ReturnType<Host["storage"]["takeLease"]> =>
      this.host.storage.takeLease(lease, kind, Math.min(Math.ceil(ttlMs * (1 + RENEW_SHARE)), 2 ** 32 - 1));
    const { granted, holder } = await take();
    if (!granted) await this.host.storage.releaseLease(lease, holder).then(take);
    this.#renewed.set(lease, { at: performance.now(), ttlMs });
  }

  /** With `patient`, waits until a holder that was attached to an earlier host has had time to come back. */
  async stateOf(project: Project, holder: string, { patient = true } = {}): Promise<HolderState> {
    const { clients, uptimeMs } = await this.host.request("status", {});
    if (clients.some(({ name, transient }) => name === holder && !transient)) return "present";
    const lease = await this.host.storage.inspectLease(leaseOf(project, holder));
    if (lease.shared && await this.#heartbeat.isAnnounced(holder)) return "present";
    if (lease.holder === "calls" && !lease.expired) return "present";
    if (lease.holder === "connection" && uptimeMs < REATTACH_MS) {
      if (!patient) return "present";
      await new Promise((resolve) => setTimeout(resolve, Math.min(100, REATTACH_MS - uptimeMs)));
      return this.stateOf(project, holder);
    }
    return lease.expired ? "lapsed" : "left";
  }

  /** Those of these holders that are no longer present, and how each stands. */
  async absentAmong(project: Project, holders: Set<string>): Promise<Map<string, HolderState>> {
    const absent = new Map<string, HolderState>();
    for (const holder of holders) {
      const key = `${project.slug}/${holder}`;
      if (performance.now() - (this.#checked.get(key) ?? -Infinity) < RECHECK_MS) continue;
      const state = await this.stateOf(project, holder, { patient: false });
      if (state === "present") this.#checked.set(key, performance.now());
      else absent.set(holder, state);
    }
    return absent;
  }

  /** Which of these holders' claims have lapsed. */
  async lapsedAmong(project: Project, holders: Set<string>): Promise<Set<string>> {
    const absent = await this.absentAmong(project, holders);
    return new Set(absent.keys().filter((holder) => absent.get(holder) === "lapsed"));
  }

  /** The time that a claim outlasts its holder counts from now. */
  async #left(name: string): Promise<void> {
    for (const project of this.projects()) {
      const lease = leaseOf(project, name);
      const known = this.#renewed.delete(lease);
      this.#checked.delete(`${project.slug}/${name}`);
      if (holds(project, name, HELD)) {
        await this.renew(project, { name, transient: false });
        this.#renewed.delete(lease);
      } else if (known) await this.host.storage.releaseLease(lease, "connection");
    }
    await this.#heartbeat.withdraw(name);
  }
}

function holds(project: Project, name: string, statuses: readonly Status[]): boolean {
  return statuses.some((status) => project.byStatus[status].values().some((feature) => holderOf(feature) === name));
}

function ttlOf(project: Project): number {
  return project.settings.claim_minutes * 60_000;
}

function isFresh({ at, ttlMs }: { at: number; ttlMs: number }, project: Project): boolean {
  return ttlMs === ttlOf(project) && performance.now() - at < ttlMs * RENEW_SHARE;
}

/** A name may hold anything, and a path may not. */
function leaseOf(project: Project, name: string): string {
  return holderLease(project.slug, versionOf(name));
}
