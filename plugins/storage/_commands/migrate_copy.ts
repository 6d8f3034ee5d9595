import { join } from "node:path";
import { replaceFile } from "../_files/durable.ts";
import { OrchestraError } from "@orchestra/sdk/base";
import { readJsonIfAny } from "@orchestra/sdk/local";
import { ABSENT, type Operation, type Store, type StoreKind, versionOf } from "@orchestra/sdk/storage";
import { differences, type Inventory, inventoryOf, readPages } from "./stores.ts";

/**
 * What this clone knows a store that is not in use to hold: each document as it was left, or as a migration meant to
 * write it. Anything else there is someone's work, and is never overwritten.
 */
export class KnownContents {
  readonly #file: string;
  #versions: Map<string, string[]>;

  constructor(stateDir: string, private readonly kind: StoreKind) {
    this.#file = join(stateDir, `left-${kind}.json`);
    this.#versions = new Map(readJsonIfAny<[string, string[]][]>(this.#file));
  }

  /** Refuses to go on if replacing `found` with `wanted` would undo a change. */
  demandUnchanged(found: Inventory, wanted: Inventory): void {
    const emptied = !found.keys().some((path) => path.startsWith("projects/"));
    const changed = differences(found, wanted).filter((path) =>
      !(emptied && !found.has(path)) && !(this.#versions.get(path) ?? [ABSENT]).includes(found.get(path) ?? ABSENT)
    );
    if (changed.length === 0) return;
    const more = changed.length > 5 ? `, and ${changed.length - 5} more` : "";
    const advice =
      "Nothing was overwritten. Undo those changes, or move that store's contents away, and run this again";
    const problem = `The ${this.kind} store has changes that migrating would undo: ${changed.slice(0, 5).join(", ")}`;
    throw new OrchestraError("conflict", `${problem}${more}. ${advice}`);
  }

  /** Records, durably, that each document is as in one of these inventories. */
  expect(...inventories: Inventory[]): void {
    const paths = new Set(inventories.flatMap((inventory) => [...inventory.keys()]));
    this.#versions = new Map([...paths].map((path) => [path, inventories.map((each) => each.get(path) ?? ABSENT)]));
    replaceFile(this.#file, JSON.stringify([...this.#versions]));
  }
}

/** One store being made equal to another that is still in use. */
export class Copy {
  /** What the source held at the end of the last pass. */
  wanted: Inventory = new Map();
  #found: Inventory | undefined;

  constructor(
    private readonly source: Store,
    private readonly destination: Store,
    private readonly known: KnownContents,
  ) {}

  /** Copies what differs. A document that changes meanwhile is left for the next pass. */
  async pass(): Promise<void> {
    const wanted = this.wanted = await inventoryOf(this.source);
    const found = this.#found ??= await inventoryOf(this.destination);
    this.known.demandUnchanged(found, wanted);
    this.known.expect(found, wanted);
    for await (const page of readPages(this.source, differences(found, wanted))) {
      const settled = page.filter(({ path, version }) => version === (wanted.get(path) ?? ABSENT));
      await this.destination.commit({
        operations: settled.map(({ path, content }): Operation => {
          const expected = found.get(path) ?? ABSENT;
          return content ? { path, expected, write: content } : { path, expected, delete: true };
        }),
      });
      for (const { path, content, version } of settled) content ? found.set(path, version) : found.delete(path);
    }
  }

  /** Reads every byte back from the destination, and compares its hash with the source's. */
  async verify(): Promise<void> {
    const copied = await inventoryOf(this.destination, undefined, ({ content }) => versionOf(content!));
    const [path] = differences(copied, this.wanted);
    if (path === undefined) return;
    const advice = "Nothing was switched. Stop whatever is editing it, and run this again";
    throw new OrchestraError("conflict", `The copy differs from the source at ${path}. ${advice}`);
  }
}
