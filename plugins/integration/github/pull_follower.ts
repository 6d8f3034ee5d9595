import { hasCode, type Host, type InputOf, MAX_PAGE_ITEMS, messageOf } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { type FeatureDetails, featureEvents, features, type Status } from "../../tools/features/contract.ts";
import { findPull, missedCommit, pullRequestProjects } from "./feature_pull.ts";
import { citationOf, type Feedback, feedbackOn, mayWrite } from "./feedback.ts";
import type { GitHub } from "./github.ts";
import type { Pull } from "./shapes.ts";

/** The states in which a feature that was once handed in can have a pull request open. */
const FOLLOWED: Status[] = ["in-review", "approved", "needs-edits", "in-progress", "in-testing"];
/** Each costs four requests. With more, the interval grows, so the default uses under half of the 5,000 an hour. */
const PULLS_PER_INTERVAL = 5;

export const FOLLOWER_TOOLS = [
  features.list_projects,
  features.list_features,
  features.save_note,
  features.record_landing,
];

interface Subject {
  project: string;
  id: string;
}

type Outcome = Pick<InputOf<typeof features.record_landing>, "outcome" | "landed" | "reason">;

/** Under `land: pull-request`, tells the board what happens on GitHub. A webhook could not reach this host, so it polls. */
export class PullFollower {
  readonly #turn = new Mutex();
  readonly #stopping = new AbortController();
  /** The addresses of comments by people who cannot write, so that GitHub is asked about each only once. */
  readonly #ignored = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #polls = 0;

  /** `host` is the plugin's own: a note made on an agent's behalf would be no message to that agent. */
  constructor(private readonly github: GitHub, private readonly host: Host) {}

  get isFollowing(): boolean {
    return this.#timer !== undefined || this.#polls > 0;
  }

  async start(): Promise<void> {
    const listener = (): void => this.#pollIn(0);
    await this.host.subscribe({ topics: [featureEvents["review.resumed"].topic], wake: true, listener });
    await this.host.subscribe({ topics: [featureEvents["review.requested"].topic], listener });
    this.#pollIn(0);
  }

  stop(): void {
    this.#stopping.abort();
    clearTimeout(this.#timer);
  }

  /** Passes on the news of one feature's pull request. */
  catchUp(subject: Subject, signal: AbortSignal): Promise<void> {
    return this.#turn.run(async () => {
      const { feature } = await this.host.call(features.get_feature, { ...subject, full: true });
      const pull = feature.branch && await findPull(this.github, feature.branch, signal);
      if (!pull) return;
      const { commit } = feature;
      const news = await this.#newsOf(feature, pull, signal);
      // Work that is not handed in cannot be sent back, so there a request for changes is a note like the rest.
      const requests = commit && pull.state === "open" ? news.filter(({ blocks }) => blocks) : [];
      for (const { text: note } of news.filter((each) => !requests.includes(each))) {
        await this.host.call(features.save_note, { ...subject, note });
      }
      const outcome = commit && await this.#outcomeOf(feature, pull, requests, signal);
      if (!outcome) return;
      // A conflict means that the feature has moved on meanwhile. The next poll sees how.
      await this.host.call(features.record_landing, { ...subject, commit, ...outcome })
        .catch((error) => hasCode(error, "conflict") ? undefined : Promise.reject(error));
    });
  }

  async #newsOf({ body }: FeatureDetails, pull: Pull, signal: AbortSignal): Promise<Feedback[]> {
    const writers = new Map<string, Promise<boolean>>();
    const news: Feedback[] = [];
    for (const feedback of await feedbackOn(this.github, pull, signal)) {
      const { url, author } = feedback;
      if (body.includes(citationOf(url)) || this.#ignored.has(url)) continue;
      if (await writers.getOrInsertComputed(author, () => mayWrite(this.github, author, signal))) news.push(feedback);
      else this.#ignored.add(url);
    }
    return news;
  }

  async #outcomeOf(
    { commit, base }: FeatureDetails,
    pull: Pull,
    requests: Feedback[],
    signal: AbortSignal,
  ): Promise<Outcome | undefined> {
    const sendBack = (reason: string): Outcome => ({ outcome: "sent-back", reason });
    if (pull.state === "open") {
      return requests.length > 0 ? sendBack(requests.map(({ text }) => text).join("\n\n")) : undefined;
    }
    const name = `Pull request #${pull.number} ${citationOf(pull.html_url)}`;
    const again = "Another hand-in opens a new one.";
    if (!pull.merged_at) {
      return sendBack(`${name} was closed without merging. Unless the notes say why, use ask_question. ${again}`);
    }
    if (pull.base.ref !== base) return sendBack(`${name} was merged into ${pull.base.ref}, not ${base}. ${again}`);
    if (await missedCommit(this.github, pull, commit!, signal)) {
      return sendBack(`${name} was merged without the commit ${commit}. ${again}`);
    }
    if (!pull.merge_commit_sha) return undefined;
    return { outcome: "landed", landed: pull.merge_commit_sha, reason: `${name} was merged.` };
  }

  #pollIn(delayMs: number): void {
    clearTimeout(this.#timer);
    if (this.#stopping.signal.aborted) return;
    this.#timer = setTimeout(async () => {
      this.#timer = undefined;
      this.#polls++;
      // After a failure it is not known what there is to follow, so it looks again.
      const count = await this.#poll().catch((error) => this.#complain(error)) ?? 1;
      this.#polls--;
      const intervals = Math.ceil(count / PULLS_PER_INTERVAL);
      if (count > 0 && this.#timer === undefined) this.#pollIn(intervals * this.github.settings.poll_seconds * 1000);
    }, delayMs);
  }

  /** Returns how many features it follows. */
  async #poll(): Promise<number> {
    const followed = this.github.target ? await this.#followed() : [];
    for (const subject of followed) {
      await this.catchUp(subject, this.#stopping.signal).catch((error) => this.#complain(error));
    }
    return followed.length;
  }

  async #followed(): Promise<Subject[]> {
    const { host } = this;
    // By key, since a feature can move on between two lists.
    const followed = new Map<string, Subject>();
    for await (const project of pullRequestProjects(host)) {
      for (const status of FOLLOWED) {
        const page = await host.call(features.list_features, { project, status, limit: MAX_PAGE_ITEMS });
        for (const { id, branch } of page.features) if (branch) followed.set(`${project}/${id}`, { project, id });
      }
    }
    return [...followed.values()];
  }

  #complain(error: unknown): void {
    if (!this.#stopping.signal.aborted) console.error("Cannot follow pull requests: %s", messageOf(error));
  }
}
