import type { CallContext } from "@orchestra/sdk";

/** Clients give up on a call that stays silent. */
const PROGRESS_MS = 5000;

/** Long work that goes on whether or not a call is waiting for it. */
export class Work<T> {
  readonly result: Promise<T>;
  readonly #listeners = new Set<() => void>();

  /** `doing` is what a waiting caller hears, until the task says something else. */
  constructor(public doing: string, task: (say: (message: string) => void) => Promise<T>) {
    this.result = task((message) => {
      this.doing = message;
      for (const listener of this.#listeners) listener();
    });
    // A failure is for whoever waits, and there may be nobody.
    this.result.catch(() => {});
  }

  /** Waits for as long as the caller's client can, and reports progress meanwhile. Undefined means not yet. */
  async waitFor({ caller, progress, signal }: CallContext): Promise<{ value: T } | undefined> {
    const { promise: givenUp, resolve, reject } = Promise.withResolvers<undefined>();
    let updates = 0;
    const report = (): void => progress({ progress: ++updates, message: this.doing });
    const cancel = (): void => reject(signal.reason);
    const pulse = setInterval(report, PROGRESS_MS);
    const patience = caller.waitMs ? setTimeout(() => resolve(undefined), caller.waitMs) : undefined;
    this.#listeners.add(report);
    signal.addEventListener("abort", cancel);
    try {
      return await Promise.race([this.result.then((value) => ({ value })), givenUp]);
    } finally {
      clearInterval(pulse);
      clearTimeout(patience);
      this.#listeners.delete(report);
      signal.removeEventListener("abort", cancel);
    }
  }
}
