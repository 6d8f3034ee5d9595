import { abridge, type Host, messageOf } from "@orchestra/sdk";
import { paced } from "@orchestra/sdk/base";
import type { FeatureSummary } from "../features/contract.ts";
import { notify } from "../notify/contract.ts";
import { agentEvents, type RunStatus } from "./contract.ts";
import { summaryOf } from "./summary.ts";

const PACE_MS = 200;
/** A watcher hears at least this often, so that its clock moves. */
const WAIT_MS = 1000;

/** Tells people and watchers what happens in a run. */
export class Reporter {
  version = 1;
  /** By feature, what a person was last told. */
  readonly #told = new Map<string, string>();
  readonly #closed = Promise.withResolvers<void>();
  readonly #watchers = new Set<() => void>();
  readonly #announce: () => void;

  constructor(private readonly host: Host, private readonly project: string, state: () => RunStatus["state"]) {
    this.#announce = paced(PACE_MS, () => {
      host.publish(agentEvents["work.changed"], { project, state: state() });
      for (const wake of this.#watchers) wake();
    }, this.#closed.promise);
  }

  changed(): void {
    this.version++;
    this.#announce();
  }

  /** Resolves at the next announcement, or soon anyway. */
  async next(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, WAIT_MS);
    this.#watchers.add(resolve);
    await promise;
    clearTimeout(timer);
    this.#watchers.delete(resolve);
  }

  /** With a feature, the same news of the same commit is sent once. */
  needsPerson(message: string, feature?: FeatureSummary): void {
    if (feature && this.#told.get(feature.id) === message + feature.commit) return;
    if (feature) this.#told.set(feature.id, message + feature.commit);
    this.host.publish(agentEvents["work.needs_person"], { project: this.project, message });
    this.#send("Orchestra needs you", message);
  }

  forget(id: string): void {
    this.#told.delete(id);
  }

  async close(final: RunStatus | undefined): Promise<void> {
    this.#closed.resolve();
    for (const wake of this.#watchers) wake();
    if (!final) return;
    const { project, host } = this;
    host.publish(agentEvents["work.changed"], { project, state: "ended" });
    host.publish(agentEvents["work.ended"], { project, message: summaryOf(final) });
    await this.#send("The run has ended", summaryOf(final));
  }

  async #send(title: string, message: string): Promise<void> {
    await this.host.call(notify.send_notification, { project: this.project, title, message: abridge(message, 1500) })
      .catch((error) => console.error("%s", `Cannot notify: ${messageOf(error)}`));
  }
}
