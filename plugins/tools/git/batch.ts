/** One try at landing several features of one project on one base. */
import { messageOf, oneLine } from "@orchestra/sdk";
import type { HandedIn } from "../features/contract.ts";
import { landingOf } from "./landed.ts";
import { changedFiles, commitTree, mergeTrees } from "./merge.ts";
import { forkOf, type Records } from "./records.ts";
import { nameFiles, type Repository, unmet } from "./repository.ts";
import type { Stage } from "./stage.ts";

/** What became of one feature. One that gets none is simply tried again. */
export type Fate =
  | { kind: "landed"; commit: string; byQueue: boolean }
  | { kind: "sent-back"; reason: string; conflict?: boolean }
  | { kind: "moved"; reason: string }
  /** `costly` means that finding out again takes a run of commands. */
  | { kind: "blocked"; reason: string; costly?: boolean };

export interface BatchDependencies {
  repository: Repository;
  records: Records;
  stage: Stage;
  /** Whether these are all still approved, at the same commits. It is asked just before the base moves. */
  areStillWanted(features: HandedIn[]): Promise<boolean>;
  onChecking(features: HandedIn[]): void;
}

/** A feature, and the base as it would be with that feature and all before it. */
interface Link {
  feature: HandedIn;
  commit: string;
}

export class Batch {
  readonly fates = new Map<HandedIn, Fate>();
  readonly #first: HandedIn;
  /** The first feature that failed. It is sent back only once the features that it failed with are on the base. */
  #culprit: [HandedIn, Fate] | undefined;

  /** `features` are in dependency order. */
  constructor(private readonly dependencies: BatchDependencies, private readonly features: HandedIn[]) {
    this.#first = features[0]!;
  }

  /** Never throws: a fault that is no feature's own blocks all that have no fate yet. */
  async land(): Promise<void> {
    try {
      const commands = await this.dependencies.stage.commandsOf(this.#first.project);
      const { local, start } = await this.#startingPoint();
      const chain = await this.#chainFrom(start);
      if (chain.length === 0) return;
      const check = (commit: string, links: Link[]): Promise<string[]> => {
        const branches = links.map(({ feature }) => feature.branch).reverse();
        return this.dependencies.stage.check(this.#first.project, commands, commit, branches);
      };
      this.dependencies.onChecking(chain.map(({ feature }) => feature));
      const passing = await this.#longestPassing(start, chain, check).catch((error) => {
        this.#block(this.features, messageOf(error), { costly: true });
        return [];
      });
      if (passing.length > 0) await this.#moveBase(local, passing);
    } catch (error) {
      this.#block(this.features, messageOf(error));
    }
  }

  /** The base's own tip, and the commit to build on, which with `push` may be further on. */
  async #startingPoint(): Promise<{ local: string; start: string }> {
    const { repository } = this.dependencies;
    const { base, settings } = this.#first;
    const local = await repository.tipOf(base);
    if (!local) throw unmet(`its base, ${base}, no longer exists`);
    await this.#demandNoRebase();
    const remote = settings.push ? await repository.remoteOf(base) : undefined;
    const pushed = remote && await repository.fetch(remote, base);
    if (!pushed || await repository.isAncestor(pushed, local)) return { local, start: local };
    if (await repository.isAncestor(local, pushed)) return { local, start: pushed };
    throw unmet(`${base} and ${remote}/${base} have diverged. Pull, and the queue goes on`);
  }

  /** A rebase that is aborted puts the branch back, and would drop whatever had landed meanwhile. */
  async #demandNoRebase(): Promise<void> {
    const { base } = this.#first;
    const worktree = await this.dependencies.repository.worktreeRebasing(base);
    if (worktree) {
      throw unmet(`${base} is being rebased in ${worktree.top}. Finish or abort that, and the queue goes on`);
    }
  }

  /** Merges each feature onto the one before. One that clashes only with another of the batch waits for the next. */
  async #chainFrom(start: string): Promise<Link[]> {
    const { repository, records } = this.dependencies;
    const { base, settings } = this.#first;
    const home = await repository.worktreeOf(base);
    const edited = new Set((await home?.checkout.changes())?.map(({ path }) => path));
    const chain: Link[] = [];
    for (const feature of this.features) {
      if (!feature.blocked_by.every((id) => chain.some((link) => link.feature.id === id))) continue;
      const fork = forkOf(await records.branchOf(feature), feature.commit);
      const fate = await this.#fateBeforeMerging(feature, start, fork);
      if (fate) {
        this.fates.set(feature, fate);
        continue;
      }
      const tip = chain.at(-1)?.commit ?? start;
      const { tree, conflicts } = await mergeTrees(repository, tip, feature.commit, fork);
      if (conflicts.length > 0) {
        const reason = `It conflicts with ${base} in: ${nameFiles(conflicts)}`;
        if (chain.length === 0) this.fates.set(feature, { kind: "sent-back", reason, conflict: true });
        continue;
      }
      const changed = await changedFiles(repository, tip, tree);
      const overlap = changed.filter((path) => edited.has(path));
      if (overlap.length > 0) {
        this.#block([feature], `${home!.top} has uncommitted changes to the same files: ${nameFiles(overlap)}`);
        continue;
      }
      const [parents, message] = settings.merge_style === "squash"
        ? [[tip], `${feature.id}: ${oneLine(feature.title)}\n\nSquashed from ${feature.commit}.`]
        : [[tip, feature.commit], `Merge ${feature.id}: ${oneLine(feature.title)}`];
      chain.push({ feature, commit: changed.length > 0 ? await commitTree(repository, tree, parents, message) : tip });
    }
    return chain;
  }

  async #fateBeforeMerging(feature: HandedIn, start: string, fork: string | undefined): Promise<Fate | undefined> {
    const { repository } = this.dependencies;
    const { commit, branch, base } = feature;
    if (!await repository.obtain(feature)) {
      return { kind: "blocked", reason: `its commit is not in this clone: push ${branch} from where it was handed in` };
    }
    const landed = await landingOf(repository, commit, start, fork);
    if (landed) return { kind: "landed", commit: landed, byQueue: false };
    // The reviewer saw only what came after the fork, so whatever the base has dropped from before it would land unseen.
    if (!fork || await repository.isAncestor(fork, start) || await landingOf(repository, fork, start)) return undefined;
    return { kind: "moved", reason: `${base} was rewritten after the hand-in, so the diff is another now.` };
  }

  /** Checks the whole chain, and if that fails halves it until the first feature that fails is found. */
  async #longestPassing(
    start: string,
    chain: Link[],
    check: (commit: string, links: Link[]) => Promise<string[]>,
  ): Promise<Link[]> {
    const checkFirst = (count: number): Promise<string[]> => check(chain[count - 1]!.commit, chain.slice(0, count));
    let failures = await checkFirst(chain.length);
    if (failures.length === 0) return chain;
    let [passing, failing] = [0, chain.length];
    while (failing - passing > 1) {
      const middle = Math.floor((passing + failing) / 2);
      const found = await checkFirst(middle);
      if (found.length === 0) passing = middle;
      else [failing, failures] = [middle, found];
    }

    const { base } = this.#first;
    const ofBase = passing === 0 ? await check(start, chain.slice(0, 1)) : [];
    const describe = (lines: string[]): string => lines.join("; ").trimEnd();
    if (ofBase.length > 0) {
      // The rest are tried again without it, since one of them may be the repair.
      this.#block([chain[0]!.feature], `${base} itself is red: ${describe(ofBase)}`, { costly: true });
    } else {
      const reason = `On the result of merging it into ${base}, ${describe(failures)}`;
      this.#culprit = [chain[passing]!.feature, { kind: "sent-back", reason }];
      if (passing === 0) this.fates.set(...this.#culprit);
    }
    return chain.slice(0, passing);
  }

  async #moveBase(local: string, links: Link[]): Promise<void> {
    const { repository, areStillWanted } = this.dependencies;
    const { base, settings } = this.#first;
    const { commit } = links.at(-1)!;
    if (!await areStillWanted(links.map(({ feature }) => feature)) || await repository.tipOf(base) !== local) return;
    const home = (await repository.worktreeOf(base))?.checkout;
    if (!home) await this.#demandNoRebase();
    const advance = (): Promise<unknown> =>
      home?.fastForward(commit) ?? repository.git("update-ref", "-m", "Land", `refs/heads/${base}`, commit, local);
    if (settings.push) {
      await repository.push(await repository.remoteOf(base), commit, base);
      // It has landed now. If a person's edits are in the way here, a pull or the next landing catches up.
      await advance().catch((error) => console.error(messageOf(error)));
    } else await advance();
    for (const { feature, commit } of links) this.fates.set(feature, { kind: "landed", commit, byQueue: true });
    if (this.#culprit) this.fates.set(...this.#culprit);
  }

  #block(features: HandedIn[], reason: string, { costly = false } = {}): void {
    for (const feature of features) this.fates.getOrInsert(feature, { kind: "blocked", reason, costly });
  }
}
