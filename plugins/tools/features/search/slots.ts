import type { Feature } from "../model/feature.ts";
import type { Segments } from "./segments.ts";
import { type Match, Vocabulary } from "./vocabulary.ts";
import { haveSameWords, wordsOf } from "./words.ts";

/** BM25's constants: how soon repeats stop counting, and how much a document's length does. */
const K1 = 1.2;
const B = 0.5;
const MAX_QUERY_WORDS = 32;
const MIN_STALE_SLOTS = 1000;

export interface Found {
  /** The best, in order. */
  hits: Feature[];
  total: number;
  /** The words of the project that the query matched. */
  words: string[];
  /** The hits lack some word of the query. */
  partial?: true;
}

/** The indexed features, each under the number that postings know it by. One whose words change takes a new slot. */
export class Slots {
  readonly #features: (Feature | undefined)[] = [];
  readonly #lengths: number[] = [];
  readonly #vocabulary: Vocabulary;
  /** By ID. It is made at the first update, since a search has no use for it. */
  #slotOf: Map<string, number> | undefined;
  #size = 0;
  #totalLength = 0;
  #replaced = 0;

  /** Starts with those of the features that are in a segment. `onLeftOut` hears of each other one. */
  constructor(segments: Segments, features: readonly Feature[], onLeftOut: (feature: Feature) => void) {
    const unplaced: (Feature | undefined)[] = [];
    for (const feature of features) if (feature.row) unplaced[feature.row] = feature;
    const firstSlots = new Map<number, number>();
    for (const { segment, documents } of segments.list()) {
      firstSlots.set(segment, this.#features.length);
      for (let at = 0; at < documents.length; at += 2) {
        const row = documents[at]!;
        this.#push(unplaced[row], documents[at + 1]!);
        unplaced[row] = undefined;
      }
    }
    this.#vocabulary = new Vocabulary(segments, firstSlots);
    if (this.#size === features.length) return;
    for (const feature of features) if (!feature.row || unplaced[feature.row]) onLeftOut(feature);
  }

  /** Whether starting again would free more than it costs. */
  get isMostlyStale(): boolean {
    return this.#replaced > this.#size + MIN_STALE_SLOTS;
  }

  update(id: string, after: Feature | undefined): void {
    const slotOf = this.#slotOf ??= this.#slotsById();
    const slot = slotOf.get(id);
    if (slot !== undefined) {
      if (after && haveSameWords(this.#features[slot]!, after)) return void (this.#features[slot] = after);
      this.#features[slot] = undefined;
      slotOf.delete(id);
      this.#size--;
      this.#totalLength -= this.#lengths[slot]!;
      this.#replaced++;
    }
    if (after) this.#push(after, this.#vocabulary.add(this.#features.length, after));
  }

  /** The `count` best features that have every word of the query; failing that, those that have the most. */
  find(query: string, count: number): Found {
    const slots = this.#features;
    const queryWords = [...new Set(wordsOf(query, "query"))].slice(0, MAX_QUERY_WORDS);
    const scores = new Float32Array(slots.length);
    const matched = new Uint8Array(slots.length);
    const words: string[] = [];
    let most = 0;
    for (const word of queryWords) {
      const starting = this.#vocabulary.startingWith(word).filter((match) => this.#isLive(match));
      const matches = starting.length > 0 ? starting : this.#vocabulary.near(word).filter((each) => this.#isLive(each));
      const best = this.#score(matches);
      for (let slot = 0; slot < best.length; slot++) {
        if (best[slot] === 0) continue;
        scores[slot]! += best[slot]!;
        most = Math.max(most, ++matched[slot]!);
      }
      words.push(...starting.length > 0 ? [word] : [...new Set(matches.map((match) => match.word))].sort().slice(0, 3));
    }

    const ahead = (a: number, b: number): number =>
      scores[b]! - scores[a]! || slots[a]!.number - slots[b]!.number || (slots[a]!.id < slots[b]!.id ? -1 : 1);
    let top: number[] = [];
    let last: number | undefined;
    let total = 0;
    for (let slot = 0; most > 0 && slot < slots.length; slot++) {
      if (matched[slot] !== most) continue;
      total++;
      if (last !== undefined && ahead(slot, last) > 0) continue;
      if (top.push(slot) < 2 * count) continue;
      top = top.sort(ahead).slice(0, count);
      last = top.at(-1);
    }
    const partial = (most > 0 && most < queryWords.length) || undefined;
    return { hits: top.sort(ahead).slice(0, count).map((slot) => slots[slot]!), total, words, partial };
  }

  /** Each slot's score for one word of the query, by the closest of its matches. */
  #score(matches: Match[]): Float32Array {
    const best = new Float32Array(this.#features.length);
    const averageLength = this.#totalLength / this.#size;
    let holders = 0;
    for (const { postings, firstSlot, closeness } of matches) {
      for (let index = 0; index < postings.length; index += 2) {
        const slot = firstSlot + postings[index]!;
        if (!this.#features[slot]) continue;
        const weight = postings[index + 1]!;
        const score = closeness * weight / (weight + K1 * (1 - B + B * this.#lengths[slot]! / averageLength));
        if (best[slot] === 0) holders++;
        if (score > best[slot]!) best[slot] = score;
      }
    }
    const rarity = Math.log(1 + (this.#size - holders + 0.5) / (holders + 0.5));
    for (let slot = 0; slot < best.length; slot++) best[slot]! *= rarity;
    return best;
  }

  #isLive({ postings, firstSlot }: Match): boolean {
    for (let index = 0; index < postings.length; index += 2) {
      if (this.#features[firstSlot + postings[index]!]) return true;
    }
    return false;
  }

  #slotsById(): Map<string, number> {
    const slots = new Map<string, number>();
    this.#features.forEach((feature, slot) => feature && slots.set(feature.id, slot));
    return slots;
  }

  #push(feature: Feature | undefined, length: number): void {
    if (feature) {
      this.#slotOf?.set(feature.id, this.#features.length);
      this.#size++;
      this.#totalLength += length;
    }
    this.#features.push(feature);
    this.#lengths.push(length);
  }
}
