/** A hand-in turns a feature's place into one commit, which the checks, the reviewer and the landing then share. */
import { join } from "node:path";
import { type CallContext, oneLine } from "@orchestra/sdk";
import { sleep } from "@orchestra/sdk/base";
import { ifAny, statIfAny } from "@orchestra/sdk/local";
import { isSecretPath, loadSecretFilter } from "@orchestra/sdk/secrets";
import { byproductsOf, ignoredIn, isRunningCommands, sortChanges } from "../_delivery/byproducts.ts";
import { type Change, withTemporaryFolder } from "../_delivery/checkout.ts";
import { Work } from "../_delivery/work.ts";
import type { StepQuestion, Verdict } from "../features/contract.ts";
import { removePlace } from "./clean_up.ts";
import type { Place, Placed, Places } from "./places.ts";
import { handedInRef } from "./records.ts";
import { nameFiles, type Repository, unmet, type Worktree } from "./repository.ts";
import { placedOf } from "./start.ts";
import { demandNoStray, hasChangedSince } from "./strays.ts";

const POLL_MS = 100;
/** A larger file is not read for keys or conflict markers. */
const MAX_READ_BYTES = 1024 * 1024;
/** These files are there to be committed, though their names are those of secrets. */
const TEMPLATE = /\.(example|sample|template|dist)$/i;
/** Hidden files, packages and caches, which nobody expects to land. */
const EXPENDABLE = /(^|\/)(\.[^/]+|node_modules|venv|__pycache__)(\/|$)/;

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

/** Ignored files that may be source, such as a new `lib/`. Checks pass with them, yet they go with the worktree. */
async function ignoredWork(repository: Repository, { checkout }: Worktree): Promise<string[]> {
  const [ignored, { setUp }, { top: main }] = await Promise.all([
    ignoredIn(checkout),
    byproductsOf(checkout),
    repository.folders(),
  ]);
  return ignored.filter((path) =>
    !EXPENDABLE.test(path) && !setUp?.installed.includes(path) && !statIfAny(join(main, path))
  );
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

/** Commits what an agent left uncommitted, since a sandboxed one cannot. Returns warnings. */
async function commitWork({ checkout, top, linked }: Worktree, message: string): Promise<string[]> {
  const [{ work, byproducts, nested }, merging] = await Promise.all([
    sortChanges(checkout),
    checkout.commitOf("MERGE_HEAD"),
  ]);
  const pathsOf = (changes: Change[]): string => nameFiles(changes.map(({ path }) => path));
  const warnings = [
    byproducts.length > 0 &&
    `Left out, as set-up or checks made them: ${pathsOf(byproducts)}. To hand one in, save it again`,
    linked && nested.length > 0 && `Left out, as each is a repository of its own: ${pathsOf(nested)}`,
  ].filter((warning) => warning !== false);
  if (work.length === 0 && !merging) return warnings;
  if (!linked) {
    throw unmet(`${top} has uncommitted changes: ${pathsOf(work)}. Orchestra never commits in the main checkout`);
  }

  const filter = await loadSecretFilter();
  const textOf = ({ path }: Change): string => {
    const info = ifAny(() => Deno.lstatSync(join(top, path)));
    return info?.isFile && info.size <= MAX_READ_BYTES ? Deno.readTextFileSync(join(top, path)) : "";
  };
  const isSecret = (change: Change): boolean =>
    change.untracked && statIfAny(join(top, change.path)) !== undefined &&
    ((isSecretPath(change.path) && !TEMPLATE.test(change.path)) || filter.holdsKey(textOf(change)));
  const obstacles: [Change[], string][] = [
    [work.filter(isSecret), "these look like files of secrets, so delete, ignore or commit them yourself"],
    [work.filter(({ dirtySubmodule }) => dirtySubmodule), "these submodules have uncommitted changes"],
    [
      work.filter((change) => change.conflicted && /^(<{7}|>{7})( |$)/m.test(textOf(change))),
      "these still have conflict markers",
    ],
  ];
  const found = obstacles.filter(([changes]) => changes.length > 0);
  if (found.length > 0) throw unmet(found.map(([changes, problem]) => `${problem}: ${pathsOf(changes)}`).join("; "));

  await withTemporaryFolder(async (folder) => {
    const unstaged = work.filter((change) => change.unstaged);
    const list = join(folder, "paths");
    await Deno.writeTextFile(list, unstaged.map(({ path }) => `:(top,literal)${path}`).join("\0"));
    if (unstaged.length > 0) {
      await checkout.git("add", "--all", "--force", "--pathspec-file-nul", `--pathspec-from-file=${list}`);
    }
  });
  await checkout.git("commit", "--quiet", "--no-verify", "--allow-empty", "-m", message);
  return warnings;
}
