import { join } from "node:path";
import { readJsonIfAny, writePrivateJson } from "../../sdk/local/files.ts";
import { versionOf } from "../../sdk/storage/documents.ts";
import type { Description } from "../catalogue.ts";
import type { Entry } from "../config/types.ts";

interface Cached {
  /** A hash of the entry and its program. If either has changed, `description` is out of date. */
  fingerprint?: string;
  description?: Description;
  wakeTopics?: string[];
}

/** What the host remembers of one plugin between runs, so that it need not start the plugin to find out. */
export class ManifestCache {
  readonly #file: string;
  #cached: Cached;

  /** `stamp` is the entry's `programStamp`. */
  constructor(hostDir: string, private readonly entry: Entry, private readonly stamp: string) {
    this.#file = join(hostDir, "plugins", `${entry.id}.json`);
    this.#cached = readJsonIfAny<Cached>(this.#file) ?? {};
  }

  /** Undefined if the entry or its program is new or has changed. */
  get description(): Description | undefined {
    return this.#cached.fingerprint === this.#fingerprint() ? this.#cached.description : undefined;
  }

  set description(description: Description) {
    this.#save({ fingerprint: this.#fingerprint(), description });
  }

  get wakeTopics(): string[] {
    return this.#cached.wakeTopics ?? [];
  }

  set wakeTopics(wakeTopics: string[]) {
    if (wakeTopics.join() !== this.wakeTopics.join()) this.#save({ wakeTopics });
  }

  #save(changes: Cached): void {
    this.#cached = { ...this.#cached, ...changes };
    writePrivateJson(this.#file, this.#cached);
  }

  #fingerprint(): string {
    return versionOf(JSON.stringify([this.entry, this.stamp]));
  }
}
