/** A hand-in turns a feature's place into one commit, which the checks, the reviewer and the landing then share. */
import { type CallContext, oneLine } from "@orchestra/sdk";
import { sleep } from "@orchestra/sdk/base";
import { isRunningCommands, sortChanges } from "../_delivery/byproducts.ts";
import { Work } from "../_delivery/work.ts";
import type { StepQuestion, Verdict } from "../features/contract.ts";
import { removePlace } from "./clean_up.ts";
import { commitWork, ignoredWork } from "./commit_work.ts";
import type { Place, Placed, Places } from "./places.ts";
import { handedInRef } from "./records.ts";
import { nameFiles, unmet, type Worktree } from "./repository.ts";
import { placedOf } from "./start.ts";
import { demandNoStray, hasChangedSince } from "./strays.ts";

const POLL_MS = 100;

export async function handIn(places: Places, question: StepQuestion, context: CallContext): Promise<Verdict> {
  const { records, repository } = places;
  const feature = placedOf(question);
  const { place, own } = await places.turn.run(() => findPlace(places, feature, question.folder, context));
  const claim = question.folder === undefined && !context.caller.noCommands
    ? await records.claimOf(feature)
    : undefined;
  if (!place) {
    if (claim && own && !await hasChangedSince(own, claim.at)) await demandNoStray(places, feature, own, claim.at);
    return { folder: own?.checkout.folder };
  }

  const { record, worktree } = place;
  const { checkout } = worktree;
  const running = new Work("Waiting for the commands that are running in its folder", async () => {
    while (!context.signal.aborted && await isRunningCommands(checkout)) await sleep(POLL_MS);
  });
  if (!await running.waitFor(context)) return { pending: "The checks are still running" };

  const warnings = await commitWork(worktree, `${feature.id}: ${oneLine(feature.title)}`);
  const commit = (await checkout.commitOf("HEAD"))!;
  if (claim && !await places.hasUnlanded(commit, record.base, feature.settings)) {
    await demandNoStray(places, feature, worktree, claim.at);
  }
  await repository.git("update-ref", handedInRef(feature), commit);
  if (record.handed_in !== commit) await records.update(feature, { handed_in: commit });
  const code = { branch: record.branch, base: record.base, commit };
  const ignored = await ignoredWork(repository, worktree);
  const text = ignored.length > 0 ? `Left out, as git ignores them: ${nameFiles(ignored)}` : undefined;
  if (text) warnings.push(`${text}. If the feature needs one, change .gitignore, and hand in again`);
  const log = [{ summary: `handed in ${record.branch} at ${commit}`, text }];
  return { code, folder: checkout.folder, warnings, log };
}

/** Work with no branch has no place, and `own` is then the worktree that it is checked in. */
async function findPlace(
  places: Places,
  feature: Placed,
  folder: string | undefined,
  { caller }: CallContext,
): Promise<{ place?: Place; own?: Worktree }> {
  const { repository, records } = places;
  const from = folder ?? caller.worktree;
  const record = await places.recordOf(feature);
  const place = record && await places.locate(feature, record, from);
  if (place && folder === undefined) return { place };
  const own = await repository.worktreeAt(from);
  if (folder !== undefined && !own) throw unmet(`${folder} is not in a worktree of this repository`);
  if (!own || place?.worktree.top === own.top) return { place };

  const owner = await records.ownerOf(own, feature);
  if (owner && own.linked) throw unmet(`${own.top} is the worktree of ${owner.id}`);
  if (place) await leave(places, feature, place, own);
  const claimedHere = !caller.noCommands && (folder !== undefined || await records.claimOf(feature) !== undefined);
  return claimedHere && await places.isFree(feature, own)
    ? { place: await places.adopt(feature, own, record?.base) }
    : { own };
}

/** Gives up a feature's place for another, unless it holds work that the other lacks. */
async function leave(places: Places, feature: Placed, { record, worktree }: Place, other: Worktree): Promise<void> {
  const [{ work }, tip] = await Promise.all([sortChanges(worktree.checkout), worktree.checkout.commitOf("HEAD")]);
  const lost = !await other.checkout.isAncestor(tip!, "HEAD") &&
    await places.hasUnlanded(tip!, record.base, feature.settings);
  if (work.length > 0 || lost) {
    throw unmet(
      `its own folder, ${worktree.checkout.folder}, has work that ${other.top} lacks. Bring it all to one of them`,
    );
  }
  await removePlace(places.repository, record, tip!);
  await places.records.close(feature);
}
