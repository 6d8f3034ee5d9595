import { createHash } from "node:crypto";
import { cutText, hasCode, type Host, MAX_PAGE_ITEMS, messageOf } from "@orchestra/sdk";
import { pagesOf } from "@orchestra/sdk/base";
import { vectors as vectorTools } from "../../engine/vectors/contract.ts";
import type { Entry } from "../_shelf/contract.ts";
import type { Shelf } from "../_shelf/shelf.ts";
import { leastSimilarity, UNRELATED_TEXTS } from "./relevance.ts";

/** A search waits this long for the provider, and then goes by words alone. */
const QUERY_TIMEOUT_MS = 3000;
/** After a failure, the provider is left alone for this long. With none, the host is asked again, as one may be enabled. */
const REST_MS = 5000;
const BATCH = 64;
/** No token is shorter than a byte, so this is within OpenAI's 8,192 tokens for one text. */
const MAX_TEXT_BYTES = 8000;

/** Keeps an embedding of each memory in `engine.vectors`. It works in the background, so no save waits or fails for it. */
export class Embeddings {
  /** Why the last attempt failed, if there is a provider at all. */
  problem: string | undefined;
  /** The model in use, and the version of each memory that its collection has. */
  #known: { model: string; versions: Map<string, string> } | undefined;
  #model: string | undefined;
  /** A model's vectors of `UNRELATED_TEXTS`. */
  #unrelated: { model: string; vectors: number[][] } | undefined;
  #restUntil = 0;
  #running = false;
  #wanted = false;

  constructor(private readonly host: Host, private readonly shelf: Shelf) {}

  /** The IDs of the memories nearest in meaning, or none if that cannot be had now. */
  async nearest(host: Host, query: string, limit: number): Promise<string[]> {
    if (performance.now() < this.#restUntil) return [];
    try {
      const { model, vector, least } = await this.#embedQuery(host, query);
      this.catchUp();
      const request = { collection: collectionOf(model), model, vector, limit };
      const { results } = await host.call(vectorTools.search_vectors, request).catch((error) => {
        // There is no collection until the first memory is embedded.
        if (hasCode(error, "not_found")) return { results: [] };
        throw error;
      });
      return results.filter(({ score }) => score > least).map(({ id }) => id);
    } catch (error) {
      if (!hasCode(error, "cancelled")) this.#rest(error);
      return [];
    }
  }

  /** Starts embedding whatever is new or changed. What a failure leaves is taken up by a later call. */
  async catchUp(): Promise<void> {
    this.#wanted = true;
    if (this.#running) return;
    this.#running = true;
    while (this.#wanted && performance.now() >= this.#restUntil) {
      this.#wanted = false;
      await this.#synchronise().catch((error) => this.#rest(error));
    }
    this.#running = false;
  }

  /** The unrelated texts go with the first query, and again if the provider has changed its model. */
  async #embedQuery(host: Host, query: string): Promise<{ model: string; vector: number[]; least: number }> {
    const known = this.#unrelated;
    const texts = known ? [query] : [query, ...UNRELATED_TEXTS];
    const { model, vectors: [vector, ...others] } = await this.#embed(host, texts, QUERY_TIMEOUT_MS);
    const unrelated = known ?? { model, vectors: others };
    this.#unrelated = unrelated.model === model ? unrelated : undefined;
    if (!this.#unrelated) return await this.#embedQuery(host, query);
    return { model, vector: vector!, least: leastSimilarity(vector!, unrelated.vectors) };
  }

  async #synchronise(): Promise<void> {
    const { host, shelf } = this;
    // Only an answer tells which model the provider uses.
    const model = this.#model ?? (await this.#embed(host, ["memory"])).model;
    const collection = collectionOf(model);
    if (this.#known?.model !== model) this.#known = { model, versions: await this.#versionsIn(collection) };
    const { versions } = this.#known;

    const gone = [...versions.keys()].filter((id) => !shelf.versionOf(id));
    if (gone.length > 0) await host.call(vectorTools.delete_vectors, { collection, ids: gone });
    for (const id of gone) versions.delete(id);

    const stale = shelf.entries.values()
      .map((entry) => ({ id: entry.id, text: textOf(entry), version: shelf.versionOf(entry.id)! }))
      .filter(({ id, version }) => versions.get(id) !== version);
    while (stale.length > 0) {
      const batch = stale.splice(-BATCH);
      await this.#store(collection, batch);
      for (const { id, version } of batch) versions.set(id, version);
    }
  }

  /** A text that the provider refuses, as one too long for its model, is left to be found by its words. */
  async #store(collection: string, batch: { id: string; text: string; version: string }[]): Promise<void> {
    const texts = batch.map(({ text }) => cutText(text, MAX_TEXT_BYTES).text);
    const made = await this.#embed(this.host, texts).catch((error) => {
      if (!hasCode(error, "invalid_argument") && !hasCode(error, "too_large")) throw error;
      if (batch.length === 1) console.warn(`Cannot embed the memory ${batch[0]!.id}: ${messageOf(error)}`);
    });
    if (made) {
      const vectors = batch.map(({ id, version }, at) => ({ id, vector: made.vectors[at]!, metadata: { version } }));
      await this.host.call(vectorTools.upsert_vectors, { collection, model: made.model, vectors });
    } else if (batch.length > 1) {
      for (const each of batch) await this.#store(collection, [each]);
    }
  }

  async #versionsIn(collection: string): Promise<Map<string, string>> {
    const versions = new Map<string, string>();
    const args = { collection, limit: MAX_PAGE_ITEMS };
    for await (const page of pagesOf((cursor) => this.host.call(vectorTools.list_vectors, { ...args, cursor }))) {
      for (const { id, metadata } of page.vectors) versions.set(id, String(metadata?.version));
    }
    return versions;
  }

  async #embed(host: Host, texts: string[], timeoutMs?: number): Promise<{ model: string; vectors: number[][] }> {
    const { model, embeddings } = await host.request("aiEmbed", { provider: "embed", texts }, { timeoutMs });
    [this.#model, this.problem] = [model, undefined];
    return { model, vectors: embeddings.map(({ values }) => values) };
  }

  #rest(error: unknown): void {
    this.#restUntil = performance.now() + REST_MS;
    this.#known = undefined;
    const message = messageOf(error);
    this.problem = message.startsWith("No enabled plugin") ? undefined : `Searched by words alone: ${message}`;
  }
}

function collectionOf(model: string): string {
  return `memory-${createHash("sha256").update(model).digest("hex").slice(0, 12)}`;
}

function textOf({ id, title, content }: Entry): string {
  return (title ? `${title}\n${content}` : content) || id;
}
