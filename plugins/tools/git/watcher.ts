import { dataOf, type Host, messageOf } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { featureEvents, features, type HandedIn } from "../features/contract.ts";
import { cleanUp } from "./clean_up.ts";
import { landingOf } from "./landed.ts";
import type { Places } from "./places.ts";
import { Queue } from "./queue.ts";
import { forkOf, handedInRef, keyOf, type Subject } from "./records.ts";
import { usesRemote } from "./repository.ts";

/** Git announces nothing, and a watch on its refs dies with a repack, so they are polled while anything is handed in. */
const POLL_MS = 500;
/** How often the remote is asked whether a base has moved there. */
const FETCH_MS = 30_000;

/** Keeps the board true to git: a branch that moves is tested again, and code that is merged by hand is done. */
export class Watcher {
  readonly queue: Queue;
  readonly #turn = new Mutex();
  #handedIn: HandedIn[] = [];
  /** By feature, the commit and the base's tip at which it was last found not to have landed. */
  #unlanded = new Map<string, string>();
  #fetchedAt = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopped = false;

  constructor(private readonly host: Host, private readonly places: Places) {
    this.queue = new Queue(host, places, () => this.look());
  }

  get isWatching(): boolean {
    return this.#handedIn.length > 0;
  }

  async start(): Promise<void> {
    const wakeTopics = [featureEvents["review.resumed"], featureEvents["review.submitted"]].map(({ topic }) => topic);
    await this.host.subscribe({ topics: wakeTopics, wake: true, listener: () => this.#lookSoon(0) });
    await this.host.subscribe({
      topics: ["feature.*", "project.*"],
      listener: (events) => {
        for (const event of events) {
          // One that landed in another clone, or through another host, arrives as an update or a reload.
          const { project, feature } = dataOf(event, featureEvents["feature.advanced"]) ??
            dataOf(event, featureEvents["feature.updated"]) ?? {};
          if (feature?.status === "done") this.cleanUp({ project: project!, id: feature.id });
          if (dataOf(event, featureEvents["project.reloaded"])) this.#cleanUpAll();
        }
        this.#lookSoon(0);
      },
    });
    this.#lookSoon(0);
    // A kill may have come between a landing and its clean-up.
    this.#cleanUpAll();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  /** The features that are handed in, after the board has been told of any whose branch has moved or landed. */
  look(): Promise<HandedIn[]> {
    return this.#turn.run(async () => {
      const listed = (await this.host.call(features.list_handed_in, {})).features;
      const changed = listed.length > 0 && await this.#reconcile(listed);
      return this.#handedIn = changed ? (await this.host.call(features.list_handed_in, {})).features : listed;
    });
  }

  /** Removes what a claim made for a feature that has landed. Never throws. */
  cleanUp(subject: Subject): Promise<void> {
    return cleanUp(this.host, this.places, subject).catch(logError);
  }

  #cleanUpAll(): void {
    this.places.records.all().then(async (all) => {
      for (const each of all.filter(({ handed_in, made }) => handed_in ?? made)) await this.cleanUp(each);
    }, logError);
  }

  #lookSoon(delayMs: number): void {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    this.#timer = setTimeout(async () => {
      await this.look().then((handedIn) => this.queue.consider(handedIn)).catch(logError);
      if (this.isWatching) this.#lookSoon(POLL_MS);
    }, delayMs);
  }

  /** Returns whether it told the board anything. */
  async #reconcile(listed: HandedIn[]): Promise<boolean> {
    const { repository, records } = this.places;
    this.#fetchBases(listed);
    const lines = await repository.ask(
      "for-each-ref",
      "--format=%(refname) %(objectname)",
      "refs/heads",
      "refs/remotes",
      "refs/orchestra",
    ) ?? "";
    const refs = new Map(lines.split("\n").map((line) => line.split(" ") as [string, string]));
    const basesNow = (base: string): string => [...refs].filter(([name]) => name.endsWith(`/${base}`)).join();
    const bases = new Map([...new Set(listed.map(({ base }) => base))].map((base) => [base, basesNow(base)]));
    const unlanded = new Map<string, string>();
    let changed = false;
    for (const feature of listed) {
      const { commit, branch, base, settings, status } = feature;
      const state = `${commit} ${status} ${bases.get(base)}`;
      const mayLand = status === "approved" || settings.land === "pull-request";
      const baseTip = mayLand && this.#unlanded.get(keyOf(feature)) !== state &&
        await repository.tipOfBase(base, settings);
      const landed = baseTip &&
        await landingOf(repository, commit, baseTip, forkOf(await records.branchOf(feature), commit));
      // Another clone's copy of the branch may simply be out of date, so only the one that handed it in can tell.
      const tip = refs.get(handedInRef(feature)) === commit ? refs.get(`refs/heads/${branch}`) : undefined;
      if (landed) await this.queue.settle(feature, { kind: "landed", commit: landed, byQueue: false });
      else if (tip && tip !== commit) {
        await this.queue.settle(feature, { kind: "moved", reason: `${branch} is now at ${tip}.` });
      } else unlanded.set(keyOf(feature), state);
      changed ||= !unlanded.has(keyOf(feature));
    }
    this.#unlanded = unlanded;
    return changed;
  }

  /** In the background, since a remote may be slow. The next look sees what came. */
  #fetchBases(listed: HandedIn[]): void {
    if (performance.now() - this.#fetchedAt < FETCH_MS) return;
    const remote = new Map(
      listed.filter(({ settings }) => usesRemote(settings)).map(({ base, settings }) => [base, settings]),
    );
    if (remote.size > 0) this.#fetchedAt = performance.now();
    for (const [base, settings] of remote) this.places.repository.freshTipOfBase(base, settings).catch(logError);
  }
}

function logError(error: unknown): void {
  console.error("%s", messageOf(error));
}
