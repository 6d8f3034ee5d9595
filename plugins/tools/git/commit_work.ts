/** Which of a worktree's files a hand-in commits, and which it leaves out. */
import { join } from "node:path";
import { ifAny, statIfAny } from "@orchestra/sdk/local";
import { isSecretPath, loadSecretFilter } from "@orchestra/sdk/secrets";
import { byproductsOf, ignoredIn, sortChanges } from "../_delivery/byproducts.ts";
import { type Change, withTemporaryFolder } from "../_delivery/checkout.ts";
import { nameChanges, type Repository, unmet, type Worktree } from "./repository.ts";

/** A larger file is not read for keys or conflict markers. */
const MAX_READ_BYTES = 1024 * 1024;
/** These files are there to be committed, though their names are those of secrets. */
const TEMPLATE = /\.(example|sample|template|dist)$/i;
/** Hidden files, packages and caches, which nobody expects to land. */
const EXPENDABLE = /(^|\/)(\.[^/]+|node_modules|venv|__pycache__)(\/|$)/;

/** Commits what an agent left uncommitted, since a sandboxed one cannot. Returns warnings. */
export async function commitWork({ checkout, top, linked }: Worktree, message: string): Promise<string[]> {
  const [{ work, byproducts, nested }, merging] = await Promise.all([
    sortChanges(checkout),
    checkout.commitOf("MERGE_HEAD"),
  ]);
  const warnings = [
    byproducts.length > 0 &&
    `Left out, as set-up or checks made them: ${nameChanges(byproducts)}. To hand one in, save it again`,
    linked && nested.length > 0 && `Left out, as each is a repository of its own: ${nameChanges(nested)}`,
  ].filter((warning) => warning !== false);
  if (work.length === 0 && !merging) return warnings;
  if (!linked) {
    throw unmet(`${top} has uncommitted changes: ${nameChanges(work)}. Orchestra never commits in the main checkout`);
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
  if (found.length > 0) {
    throw unmet(found.map(([changes, problem]) => `${problem}: ${nameChanges(changes)}`).join("; "));
  }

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

/** Ignored files that may be source, such as a new `lib/`. Checks pass with them, yet they go with the worktree. */
export async function ignoredWork(repository: Repository, { checkout }: Worktree): Promise<string[]> {
  const [ignored, { setUp }, { top: main }] = await Promise.all([
    ignoredIn(checkout),
    byproductsOf(checkout),
    repository.folders(),
  ]);
  return ignored.filter((path) =>
    !EXPENDABLE.test(path) && !setUp?.installed.includes(path) && !statIfAny(join(main, path))
  );
}
