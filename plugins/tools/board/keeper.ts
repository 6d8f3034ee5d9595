import { join } from "node:path";
import { type Host, messageOf } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { type BoardBranch, statIfAny } from "@orchestra/sdk/local";
import { BOARD_CHANGED } from "@orchestra/sdk/storage";
import { featureEvents } from "../features/contract.ts";
import { commitMessage, PendingChanges } from "./commit_message.ts";
import { deliberateAmong } from "./deliberate.ts";
import { accept, type Notice, noticesOf } from "./notices.ts";

/** Changes gather for this long, so that a burst is one commit. */
const DELAY_MS = 1000;
/** While anything is held or has failed, git is asked again this often: a commit or a pull may have settled it. */
const RETRY_MS = 5000;
/** A file that changed this recently waits for the next commit, since the store may not yet have said who wrote it. */
const FRESH_MS = 400;

/** Does the board's work with git, off the path of any call: commits its branch, and drops needless notices. */
export class Keeper {
  /** Why the branch was not committed at the last attempt. */
  problem: string | undefined;
  readonly #turn = new Mutex();
  readonly #changes = new PendingChanges();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isDue = false;
  #stopped = false;
  /** The commit and the notices that git was last asked about. */
  #asked = "";

  constructor(private readonly host: Host, private readonly branch: BoardBranch | undefined) {}

  /** Whether a change waits for its commit. */
  get isWorking(): boolean {
    return this.#isDue;
  }

  get isNeeded(): boolean {
    return this.#timer !== undefined || this.branch?.isInUse === true;
  }

  async start(): Promise<void> {
    if (!this.branch) return;
    await this.host.subscribe({
      topics: [BOARD_CHANGED, ...this.branch.isInUse ? [featureEvents["feature.advanced"].topic] : []],
      listener: (events) => {
        for (const event of events) this.#changes.note(event);
        this.#soon();
      },
    });
    this.#soon();
  }

  /** Commits what is left, so that a host that stops leaves the branch complete. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    if (this.#isDue) await this.catchUp().catch(() => {});
    await this.#turn.run(() => {});
  }

  /** Does now what is due, and returns the notices that remain. */
  catchUp(): Promise<Notice[]> {
    return this.#turn.run(async () => {
      const { branch } = this;
      if (!branch) return await noticesOf(this.host);
      await branch.restore();
      const notices = await this.#dropNeedless(branch);
      this.problem = branch.isInUse ? await this.#commit(branch, notices).catch(messageOf) : undefined;
      return notices;
    });
  }

  #soon(): void {
    if (!this.#isDue) this.#schedule(DELAY_MS);
    this.#isDue = true;
  }

  #schedule(delayMs: number): void {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    this.#timer = setTimeout(async () => {
      this.#timer = undefined;
      this.#isDue = false;
      const held = await this.catchUp().then(({ length }) => length > 0, (error) => this.problem = messageOf(error));
      if (!this.#isDue && (held || this.problem)) this.#schedule(RETRY_MS);
    }, delayMs);
  }

  async #dropNeedless(branch: BoardBranch): Promise<Notice[]> {
    const notices = new Set(await noticesOf(this.host));
    if (notices.size === 0) return [];
    const head = await (branch.isInUse ? branch.git : branch.code).ask(["rev-parse", "HEAD"]);
    const question = [head, ...[...notices].map(({ version }) => version)].join();
    if (question === this.#asked) return [...notices];
    for (const notice of await deliberateAmong(this.host, branch, [...notices])) {
      if (await accept(this.host, notice)) notices.delete(notice);
    }
    this.#asked = question;
    return [...notices];
  }

  /** Returns why it cannot, if it cannot. */
  async #commit(branch: BoardBranch, notices: Notice[]): Promise<string | undefined> {
    using _lock = await branch.lock();
    if (!branch.isInUse) return undefined;
    const obstacle = await branch.obstacle();
    if (obstacle) return obstacle;
    const changed = await branch.changedFiles();
    // Reading a file has the store judge it now, however late its watcher is.
    for (const file of changed) await this.host.request("storageRead", { path: `projects/${file}` }).catch(() => {});
    const held = new Set([...notices, ...await noticesOf(this.host)].map(({ path }) => path));
    const standing = changed.filter((file) => !held.has(`projects/${file}`));
    const modifiedAt = (file: string): number => Number(statIfAny(join(branch.git.folder, file))?.mtime ?? 0);
    const isFresh = (file: string): boolean => Math.abs(Date.now() - modifiedAt(file)) < FRESH_MS;
    const files = standing.filter((file) =>
      this.#stopped || branch.isMerging || this.#changes.has(file) || !isFresh(file)
    );
    if (files.length < standing.length) this.#soon();
    if (files.length === 0) return undefined;
    const known = new Set(await branch.git.list(["ls-files", "-z"]));
    const changes = files.map((file) => {
      const verb = modifiedAt(file) === 0 ? "deleted" : known.has(file) ? "updated" : "created";
      return this.#changes.take(file, verb);
    });
    await branch.commit(files, commitMessage(changes));
    return undefined;
  }
}
