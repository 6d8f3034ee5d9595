import { versionOf } from "./documents.ts";
import type { Lease, Store } from "./store.ts";

/** A store's sequences and leases, by `counterKey`. */
export interface Counters {
  sequences: Record<string, number>;
  leases: Record<string, Lease>;
}

/** A store that `orchestra migrate` can copy from and to. */
export interface PortableStore extends Store {
  counters(): Counters | Promise<Counters>;
  /** Raises the sequences to these, and replaces the leases. */
  adopt(counters: Counters): void | Promise<void>;
  close(): void | Promise<void>;
}

/** What a sequence or a lease is kept under. It can name a file, and is the same in every store. */
export function counterKey(name: string): string {
  const readable = name.replace(/[^\w.-]+/g, "_").slice(-60);
  return `${readable}-${versionOf(name)}`;
}
