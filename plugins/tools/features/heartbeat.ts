import type { Host } from "@orchestra/sdk";
import { versionOf } from "@orchestra/sdk/storage";
import { presenceLease } from "./model/paths.ts";

/** How long an agent still counts as connected after its host has died or lost the database. */
const TTL_MS = 30_000;
const BEAT_MS = 3000;
const HOLDER = "connection";

/** Tells the other hosts on a shared store which holders are connected to this one. On any other it does nothing. */
export class Heartbeat {
  readonly #announced = new Map<string, number>();
  #shared: boolean | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopped = false;

  /** `renew` is called for each connected agent at each beat, and announces those that hold anything. */
  constructor(private readonly host: Host, private readonly renew: (name: string) => Promise<void>) {}

  start(): void {
    this.#timer = setTimeout(async () => {
      // Whoever calls next hears what is wrong with the store.
      await this.#beat().catch(() => {});
      if (this.#shared !== false && !this.#stopped) this.start();
    }, BEAT_MS);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async announce(name: string): Promise<void> {
    if (!await this.#isShared() || performance.now() - (this.#announced.get(name) ?? -Infinity) < BEAT_MS) return;
    await this.host.storage.takeLease(leaseOf(name), HOLDER, TTL_MS);
    this.#announced.set(name, performance.now());
  }

  async withdraw(name: string): Promise<void> {
    if (this.#announced.delete(name)) await this.host.storage.releaseLease(leaseOf(name), HOLDER);
  }

  async isAnnounced(name: string): Promise<boolean> {
    const { holder, expired } = await this.host.storage.inspectLease(leaseOf(name));
    return holder === HOLDER && !expired;
  }

  async #beat(): Promise<void> {
    if (!await this.#isShared()) return;
    const { clients } = await this.host.request("status", {});
    for (const { name, transient } of clients) if (!transient) await this.renew(name);
  }

  async #isShared(): Promise<boolean> {
    return this.#shared ??= (await this.host.storage.inspectLease(leaseOf(""))).shared;
  }
}

function leaseOf(name: string): string {
  return presenceLease(versionOf(name));
}
