import { join } from "node:path";
import { Mutex } from "@orchestra/sdk/base";
import { slugify } from "@orchestra/sdk/documents";
import { readTextIfAny } from "@orchestra/sdk/local";
import { byproductsOf } from "../_delivery/byproducts.ts";
import type { ProjectSettings } from "../features/contract.ts";
import { landingOf } from "./landed.ts";
import type { BranchRecord, Records, Subject } from "./records.ts";
import { type Repository, unmet, usesRemote, type Worktree } from "./repository.ts";
import { addWorktree, isOrchestrasOwn, repairWorktrees, worktreePath } from "./worktrees.ts";

/** A feature, with what deciding its place needs. */
export interface Placed extends Subject {
  title: string;
  settings: ProjectSettings;
  /** The branch that it was handed in on, perhaps in another clone. */
  branch?: string;
}

export interface Place {
  record: BranchRecord;
  worktree: Worktree;
}

/** Finds, makes and repairs the branch and the worktree of each feature. */
export class Places {
  /** Whoever reads a place and then changes it holds this, so that no two features get the same one. */
  readonly turn = new Mutex();

  constructor(readonly repository: Repository, readonly records: Records) {}

  /** Where features land: the project's setting, or else the main checkout's branch unless that is a feature's. */
  async baseOf({ base }: ProjectSettings): Promise<string | undefined> {
    if (base) return base;
    const current = await this.repository.ask("branch", "--show-current") || undefined;
    // The main checkout may be on a feature's branch, and stays on it after the landing.
    const landed = current?.startsWith("feat-") ? await this.records.all("landed") : [];
    return [...await this.records.all(), ...landed].find(({ branch }) => branch === current)?.base ?? current;
  }

  /** The feature's record. One whose branch was made in another clone gets a local branch at what was pushed. */
  async recordOf(feature: Placed): Promise<BranchRecord | undefined> {
    const { repository } = this;
    const record = await this.records.branchOf(feature);
    const { branch = feature.branch, base = feature.branch && await this.baseOf(feature.settings) } = record ?? {};
    if (!branch || !base || (record && !usesRemote(feature.settings))) return record;
    const [local, pushed] = await Promise.all([
      repository.tipOf(branch),
      repository.remoteOf(base).then((remote) => repository.fetch(remote, branch)).catch(() => undefined),
    ]);
    if (pushed && pushed !== local && (!local || await repository.isAncestor(local, pushed))) {
      const checkout = (await repository.worktreeOf(branch))?.checkout;
      await (checkout?.fastForward(pushed) ?? repository.git("branch", "--force", "--", branch, pushed)).catch(
        () => {},
      );
    }
    const start = local ?? pushed;
    return record ??
      (start ? await this.records.save(feature, { branch, base, start, made: local ? undefined : branch }) : undefined);
  }

  /** Chooses a free name, and the commit to start from. */
  async planBranch(feature: Placed, wantedBase?: string): Promise<BranchRecord> {
    const { repository } = this;
    await repository.folders();
    const base = wantedBase ?? await this.baseOf(feature.settings);
    if (base === undefined) throw unmet("the workspace is on no branch, so name a base");
    const start = await repository.freshTipOfBase(base, feature.settings);
    if (!start) throw unmet(`there is no local branch ${JSON.stringify(base)} with a commit`);
    // Only letters, digits and inner hyphens: git takes any such name, and none looks like an option.
    const name = slugify(`${feature.id} ${feature.title}`);
    let branch = name;
    for (let number = 2; await repository.tipOf(branch); number++) branch = `${name}-${number}`;
    return { branch, base, start };
  }

  /** Makes a planned branch in a new worktree. The record goes first, since a branch without one would be lost. */
  async make(feature: Placed, planned: BranchRecord): Promise<Place> {
    const { branch, start } = planned;
    const record = await this.records.save(feature, { ...planned, worktree: worktreePath(this.repository, branch) });
    return this.#settle(feature, record, await addWorktree(this.repository, branch, ["-b", branch, start]));
  }

  /** Whether a worktree's branch could be a feature's: it is not the base, and no other open feature has it. */
  async isFree(feature: Placed, worktree: Worktree): Promise<boolean> {
    if (isOrchestrasOwn(this.repository, worktree.top)) return false;
    const base = await this.baseOf(feature.settings);
    if (base === undefined || worktree.branch === base || (!worktree.linked && !worktree.branch)) return false;
    return !await this.records.ownerOf(worktree, feature);
  }

  /** Makes a worktree that someone else made the feature's own, with whatever was committed there. */
  async adopt(feature: Placed, worktree: Worktree, wantedBase?: string): Promise<Place> {
    const planned = await this.planBranch(feature, wantedBase);
    if (!worktree.branch) await worktree.checkout.git("switch", "--quiet", "--create", planned.branch);
    const adopted = { ...worktree, branch: worktree.branch ?? planned.branch };
    return this.#settle(feature, planned, adopted);
  }

  /**
   * The place of a feature that has a record, repaired if its folder or its branch was removed, renamed or switched.
   * `caller` is the folder that the call came from.
   */
  async locate(feature: Placed, record: BranchRecord, caller: string): Promise<Place> {
    const { repository } = this;
    const found = await repository.worktreeOf(record.branch) ??
      await repairWorktrees(repository, [caller]).then(() => repository.worktreeOf(record.branch));
    const tip = await repository.tipOf(record.branch);
    if (found) {
      if (!tip) await repository.git("update-ref", `refs/heads/${record.branch}`, await this.#lastTip(record, found));
      return this.#settle(feature, record, found);
    }

    const worktrees = await repository.worktrees();
    const left = worktrees.find(({ top, missing, linked }) => top === record.worktree && linked && !missing);
    const ours = left &&
      ((await byproductsOf(left.checkout)).managed || left.top === (await repository.worktreeAt(caller))?.top);
    if (ours && await this.isFree(feature, left)) return this.#follow(feature, record, tip, left);

    const gone = worktrees.find(({ branch, missing }) => missing && branch === record.branch);
    if (gone) await repository.attempt("worktree", "remove", "--force", gone.top);
    const what = tip ? [record.branch] : ["-b", record.branch, await this.#lastTip(record)];
    return this.#settle(feature, record, await addWorktree(repository, record.branch, what));
  }

  /** Whether a commit has code that its base lacks. */
  async hasUnlanded(commit: string, base: string, settings: ProjectSettings): Promise<boolean> {
    const baseTip = await this.repository.tipOfBase(base, settings);
    return !baseTip || !await landingOf(this.repository, commit, baseTip);
  }

  /** The feature's worktree has gone to another branch or to none. The feature goes with it, unless commits would be lost. */
  async #follow(feature: Placed, record: BranchRecord, tip: string | undefined, worktree: Worktree): Promise<Place> {
    const { checkout, branch, top } = worktree;
    if (await checkout.commitOf("REBASE_HEAD")) throw unmet(`a rebase is under way in ${top}: finish or abort it`);
    if (tip && !await checkout.isAncestor(tip, "HEAD") && await this.hasUnlanded(tip, record.base, feature.settings)) {
      const now = branch ?? "no branch";
      throw unmet(`${top} is on ${now}, which lacks commits of ${record.branch}. Merge those, or switch back`);
    }
    if (!branch) await checkout.git("switch", "--quiet", "--force-create", record.branch);
    return this.#settle(feature, record, { ...worktree, branch: branch ?? record.branch });
  }

  /** Where a deleted branch was last known to be. A worktree's own log of its HEAD outlasts the branch. */
  async #lastTip({ handed_in, start }: BranchRecord, worktree?: Worktree): Promise<string> {
    const log = worktree && readTextIfAny(join((await worktree.checkout.folders()).gitDir, "logs", "HEAD"));
    const logged = [...(log ?? "").matchAll(/^\w+ (?!0+ )(\w+) /gm)].at(-1)?.[1];
    return logged || (handed_in && await this.repository.commitOf(handed_in)) || start;
  }

  async #settle(feature: Placed, record: BranchRecord, worktree: Worktree): Promise<Place> {
    const same = record.worktree === worktree.top && record.branch === worktree.branch;
    const moved = { ...record, branch: worktree.branch!, worktree: worktree.top };
    return { record: same ? record : await this.records.save(feature, moved), worktree };
  }
}
