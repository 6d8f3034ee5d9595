/** The one diff that every reviewer gets. */
import { cutText, pageOf, REPLY_BYTES } from "@orchestra/sdk";
import { isSecretPath, loadSecretFilter } from "@orchestra/sdk/secrets";
import { sortChanges } from "../_delivery/byproducts.ts";
import type { Checkout } from "../_delivery/checkout.ts";
import type { ProjectSettings } from "../features/contract.ts";
import type { BranchStatus } from "./contract.ts";
import { landingOf } from "./landed.ts";
import { mergeTrees } from "./merge.ts";
import { type BranchRecord, forkOf } from "./records.ts";
import { type Repository, unmet } from "./repository.ts";

/** Plumbing reads none of the user's settings for diffs, and runs none of the repository's drivers. */
const DIFF = ["diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];

export interface Shown extends Pick<BranchRecord, "branch" | "base" | "reviewed" | "fork" | "approved" | "previous"> {
  /** The commit that was handed in. With none, the branch is shown with what is uncommitted in its worktree. */
  commit?: string;
  start?: string;
  settings: ProjectSettings;
}

export interface DiffOptions {
  diff?: boolean;
  since_review?: boolean;
  offset?: number;
  reveal?: boolean;
  /** The most of the diff that one reply holds. */
  pageBytes?: number;
}

/** How a feature's code stands to its base. Undefined if its branch has gone, and it has handed in no commit. */
export async function statusOf(
  repository: Repository,
  shown: Shown,
  options: DiffOptions = {},
): Promise<BranchStatus | undefined> {
  const { branch, base, approved, commit: handedIn } = shown;
  const [commit, worktree, knownBaseTip] = await Promise.all([
    handedIn ? obtained(repository, { branch, base, commit: handedIn }) : repository.tipOf(branch),
    repository.worktreeOf(branch),
    repository.tipOfBase(base, shown.settings),
  ]);
  if (!commit) return undefined;
  const baseTip = knownBaseTip ?? shown.start ?? commit;
  // Work that was sent back is shown against the base as it is now, as its next hand-in will be.
  const fixedFork = handedIn && forkOf(shown, commit);
  const [counts, mergeBase, changes, landed, committedTree] = await Promise.all([
    repository.git("rev-list", "--left-right", "--count", `${baseTip}...${commit}`),
    repository.ask("merge-base", baseTip, commit),
    worktree && sortChanges(worktree.checkout),
    landingOf(repository, commit, baseTip, fixedFork),
    repository.treeOf(commit),
  ]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  const dirt = changes?.work.map(({ path }) => path) ?? [];
  const fork = fixedFork ?? mergeBase ?? await emptyTree(repository);
  const earlier = [approved, shown.previous].find((each) => each && each !== commit);
  const previous = earlier && await repository.commitOf(earlier);
  // What the earlier commit would be on today's base, so that the base's own changes do not show as new.
  const from = options.since_review && previous ? (await mergeTrees(repository, fork, previous)).tree : fork;

  const live = !handedIn && worktree && dirt.length > 0 ? worktree.checkout : undefined;
  const withheld = live && options.diff && !options.reveal ? dirt.filter(isSecretPath) : [];
  const { tree, files, patch } = live
    ? await live.withTree(undefined, async (tree, scratch) => (
      { tree, ...await compare(scratch, { from, to: tree, commit }, withheld, options.diff) }
    ))
    : { tree: committedTree, ...await compare(repository, { from, to: commit, commit }, withheld, options.diff) };
  const text = options.reveal || !patch ? patch : (await loadSecretFilter()).maskPatch(patch);
  const page = text === undefined ? undefined : cutText(text, options.pageBytes ?? REPLY_BYTES * 0.7, options.offset);
  const some = <T>(items: T[]): T[] => pageOf(items, {}, (item) => item, REPLY_BYTES / 5).items;
  return {
    ...{ branch, base, worktree: worktree?.checkout.folder, commit, previous_commit: previous, tree, ahead, behind },
    merged: landed !== undefined && commit !== shown.start,
    dirty: dirt.length > 0,
    uncommitted: some(dirt),
    files_changed: files.length,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
    files: some(files),
    diff: page?.text,
    masked: text !== patch || undefined,
    withheld: withheld.length > 0 ? some(withheld) : undefined,
    next_offset: page?.next,
  };
}

async function obtained(
  repository: Repository,
  code: { branch: string; base: string; commit: string },
): Promise<string> {
  if (await repository.obtain(code)) return code.commit;
  throw unmet(`The commit ${code.commit} is not in this clone. Push ${code.branch} from where it was handed in`);
}

/**
 * Compares without `.gitattributes`, which could call a file binary and so hide its lines. Of the `withheld` files, the
 * patch has only what is committed.
 */
async function compare(
  checkout: Checkout,
  { from, to, commit }: { from: string; to: string; commit: string },
  withheld: string[],
  withPatch = false,
): Promise<{ files: BranchStatus["files"]; patch?: string }> {
  const { prefix } = await checkout.folders();
  return await checkout.withoutAttributes(async (bare) => {
    const diff = (...args: string[]): Promise<string> => bare.git(...DIFF, ...args);
    const code = [".", `:(exclude,literal)${prefix}.projects`];
    const pathspecs = (magic: string): string[] => withheld.map((path) => `:(literal${magic})${path}`);
    const [numbers, ...patches] = await Promise.all([
      diff("--numstat", "-z", from, to, "--", ...code),
      withPatch && diff("--patch", from, to, "--", ...code, ...pathspecs(",exclude")),
      withheld.length > 0 && diff("--patch", from, commit, "--", ...pathspecs("")),
    ]);
    const files = numbers.split("\0").filter(Boolean).map((line) => {
      const [added, removed, ...path] = line.split("\t");
      const binary = added === "-" || undefined;
      return { path: path.join("\t"), added: Number(added) || 0, removed: Number(removed) || 0, binary };
    });
    return { files, patch: withPatch ? patches.filter(Boolean).join("\n") : undefined };
  });
}

/** All of a branch that shares no history with its base is new. */
function emptyTree(git: Checkout): Promise<string> {
  return git.git("hash-object", "-t", "tree", "--stdin");
}
