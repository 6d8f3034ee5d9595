import type { Host } from "@orchestra/sdk";
import { features } from "../features/contract.ts";

const NOTE = "The feature was edited while you worked. Read it again with get_feature.";

/** Tells an agent when someone changes what it is building. As a note, that cannot be missed before the hand-in. */
export class EditWatcher {
  readonly #briefed = new Map<string, Promise<string | undefined>>();

  constructor(private readonly host: Host, private readonly project: string) {}

  watch(id: string): Disposable {
    this.#briefed.set(id, this.#read(id));
    return { [Symbol.dispose]: () => void this.#briefed.delete(id) };
  }

  async check(id: string): Promise<void> {
    const before = this.#briefed.get(id);
    if (!before) return;
    const now = before.then(() => this.#read(id));
    this.#briefed.set(id, now);
    if (await now && await before !== await now) {
      await this.host.call(features.save_note, { project: this.project, id, note: NOTE });
    }
  }

  #read(id: string): Promise<string | undefined> {
    return this.host.call(features.get_feature, { project: this.project, id, full: true }).then(
      ({ feature: { title, description, criteria } }) =>
        JSON.stringify([title, description, criteria.map(({ text }) => text)]),
      () => undefined,
    );
  }
}
