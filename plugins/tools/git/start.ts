/** What a claim needs of git, and what it gets: a place to work that has the code that the feature builds on. */
import { type Caller, messageOf } from "@orchestra/sdk";
import { sortChanges } from "../_delivery/byproducts.ts";
import { PLAN } from "../_delivery/checkout.ts";
import type { StepQuestion, Verdict } from "../features/contract.ts";
import { landingOf } from "./landed.ts";
import type { Place, Placed, Places } from "./places.ts";
import { nameChanges, usesRemote } from "./repository.ts";
import { updateSubmodules } from "./worktrees.ts";

export function placedOf({ project, settings, feature: { id, title, branch } }: StepQuestion): Placed {
  return { project, id, title, branch, settings };
}

/** A feature must not start without the code of what it waited for. A person may know better, as after a rewrite. */
export async function missingDependencies(places: Places, question: StepQuestion, caller: Caller): Promise<string[]> {
  const { repository, records } = places;
  const { project, settings, dependencies } = question;
  if (dependencies.length === 0 || caller.kind === "person") return [];
  const base = (await records.branchOf(placedOf(question)))?.base ?? await places.baseOf(settings);
  const baseTip = base && await repository.freshTipOfBase(base, settings);
  if (!baseTip) return [];

  const missing = await Promise.all(dependencies.map(async ({ id, commit, landed }) => {
    if (landed && await repository.isAncestor(landed, baseTip)) return [];
    const record = commit ? undefined : await records.branchOf({ project, id });
    const code = commit ?? (record && await repository.tipOf(record.branch));
    if (!code || await landingOf(repository, code, baseTip)) return [];
    return [`${base} lacks the code of ${id}: ${landed ? `pull ${base}` : `land it with merge_feature`}`];
  }));
  return missing.flat();
}

/** Finds or makes the feature's place, and says how it stands. */
export async function prepare(places: Places, question: StepQuestion, caller: Caller): Promise<Verdict> {
  const feature = placedOf(question);
  const [place] = await Promise.all([
    places.turn.run(() => placeFor(places, feature, question.ancestors, caller.worktree)),
    places.records.noteClaim(feature, Date.now()),
  ]);
  if (!place) return {};
  const { record: { branch, base }, worktree: { checkout, top, linked }, isNew } = place;
  const briefing = [
    `Work only in ${checkout.folder}, on the branch ${branch}, which lands on ${base}. ` +
    (linked ? "Handing in commits what you have left uncommitted there." : "Commit your work before you hand it in."),
  ];
  if (!isNew) briefing.push(...await catchUp(places, place, question), ...await describeWork(place));
  const warnings = isNew || place.record.made
    ? await updateSubmodules(places.repository, top).then(
      () => [],
      (error) => [`Its submodules are missing: ${messageOf(error)}`],
    )
    : [];
  return { folder: checkout.folder, briefing, warnings };
}

async function placeFor(
  places: Places,
  feature: Placed,
  ancestors: string[],
  from: string,
): Promise<Place & { isNew?: true } | undefined> {
  const { repository } = places;
  const record = await places.recordOf(feature);
  if (record) return await places.locate(feature, record, from);
  const own = from && from !== repository.folder ? await repository.worktreeAt(from) : undefined;
  if (own?.linked && await places.isFree(feature, own)) return await places.adopt(feature, own);
  const inherited = await places.records.inherit(feature, ancestors);
  if (inherited) return await places.locate(feature, inherited, from);
  // Work in another feature's worktree would move that one's branch.
  const occupied = own?.linked && await places.records.ownerOf(own);
  if (!feature.settings.worktrees && !occupied) return undefined;
  const planned = await places.planBranch(feature);
  return { ...await places.make(feature, { ...planned, made: planned.branch }), isNew: true };
}

/** Merges the base into a branch that needs it, since a sandboxed agent cannot. Conflicts are left for the agent. */
async function catchUp(places: Places, { record, worktree }: Place, question: StepQuestion): Promise<string[]> {
  const { checkout, linked } = worktree;
  const { base, branch } = record;
  const { settings, dependencies } = question;
  const [baseTip, head] = await Promise.all([
    places.repository.freshTipOfBase(base, settings),
    checkout.commitOf("HEAD"),
  ]);
  if (!baseTip || !head || await checkout.isAncestor(baseTip, head) || await checkout.commitOf("MERGE_HEAD")) return [];
  const contained = await Promise.all(dependencies.map(({ landed }) => checkout.isAncestor(landed ?? baseTip, head)));
  // Only the machine whose queue sent the work back has noted that it is behind.
  const isBehind = record.behind ||
    (usesRemote(settings) && settings.land !== "pull-request" && question.feature.branch);
  if (!isBehind && contained.every(Boolean) && await places.hasUnlanded(head, base, settings)) return [];
  const advice = `${base} has code that ${branch} lacks. Merge it first, with "git merge ${base}".`;
  if (!linked) return [advice];

  const options = ["--no-edit", "--ff", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
  const { code } = await checkout.attempt("merge", ...options, "-m", `Merge ${base} into ${branch}`, baseTip);
  if (code !== 0 && !await checkout.commitOf("MERGE_HEAD")) return [advice];
  // The plan is not code, so a conflict there is nobody's to resolve.
  if (code !== 0) await checkout.attempt("checkout", baseTip, "--", PLAN);
  await places.records.update(placedOf(question), { behind: undefined });
  return [`The latest ${base} has been merged into the branch.`];
}

async function describeWork({ worktree: { checkout } }: Place): Promise<string[]> {
  const { true: conflicts, false: edits } = Object.groupBy(
    (await sortChanges(checkout)).work,
    ({ conflicted }) => `${conflicted}`,
  );
  if (conflicts) return [`These have conflicts. Edit them until no conflict marker is left: ${nameChanges(conflicts)}`];
  return edits ? [`The folder has uncommitted work from before. Read it first: ${nameChanges(edits)}`] : [];
}
