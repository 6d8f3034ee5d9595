import { basename, dirname, join, relative, sep } from "node:path";
import { OrchestraError } from "../base/errors.ts";
import { BoardGit } from "./board_git.ts";
import { boardBranchName, boardGitFolder } from "./board_names.ts";
import { ifAny, readTextIfAny, refuseLinks, statIfAny } from "./files.ts";

const ATTRIBUTES = ".gitattributes";
const MERGE_RULE = "*.md merge=orchestra\n";
/** The subject of the last commit of a branch that the board has left. No clone takes the board from such a branch. */
const LEFT = "Move the board into the code's branches";

/**
 * `.projects` as a worktree of an orphan branch, which git commands on the code do not reach. Every method that changes
 * anything expects its caller to hold `lock()`, since the host and a command may both be at work.
 */
export class BoardBranch {
  readonly name: string;
  /** Git in `.projects`. */
  readonly git: BoardGit;
  /** Git in the code's checkout. */
  readonly code: BoardGit;
  readonly #subfolder: string;
  readonly #gitFolder: string;

  constructor(private readonly place: { root: string; stateDir: string; gitDir: string }) {
    const subfolders = join(place.gitDir, "orchestra", "subfolders");
    this.#subfolder = place.stateDir.startsWith(subfolders + sep) ? relative(subfolders, place.stateDir) : "";
    this.#gitFolder = boardGitFolder(place.gitDir, this.#subfolder);
    this.name = boardBranchName(this.#subfolder);
    this.git = new BoardGit(join(place.root, ".projects"));
    this.code = new BoardGit(place.root);
  }

  /** Whether this clone keeps the board on the branch. */
  get isInUse(): boolean {
    return statIfAny(this.#gitFolder) !== undefined;
  }

  async lock(): Promise<Disposable> {
    Deno.mkdirSync(this.place.stateDir, { recursive: true });
    const file = Deno.openSync(join(this.place.stateDir, "board.lock"), { create: true, write: true });
    await file.lock(true);
    return file;
  }

  /** Whether the code's checkout tracks files in `.projects`, as an old commit may. They are then not the board's. */
  async isTrackedByCode(): Promise<boolean> {
    return await this.code.run(["ls-files", "--", ".projects"]) !== "";
  }

  /** Puts the board in place in a fresh clone, in a repository that was moved, and after `git clean -ffdx`. It locks. */
  async restore(): Promise<void> {
    const linked = this.#links().every(([file, text]) => readTextIfAny(file) === text);
    if (this.isInUse ? linked : statIfAny(this.git.folder)) return;
    const start = this.isInUse ? undefined : await this.#findBranch();
    if (!this.isInUse && (!start || await this.isTrackedByCode())) return;
    using _lock = await this.lock();
    if (!this.isInUse) await this.#attach(start!);
    else if (statIfAny(join(this.git.folder, ".git"))) return this.#link();
    else this.#link();
    await this.#writeMissingFiles();
  }

  /** Moves the board here from the code's branches. It stages the removal there, and returns whether there was one. */
  async enter(): Promise<boolean> {
    const tracked = await this.isTrackedByCode();
    if (tracked) {
      await this.code.run(["rm", "-r", "--cached", "--force", "--quiet", "--sparse", "--", ".projects"]);
    }
    if (!this.isInUse) {
      // A teammate's branch is not built on: the files here may be older, and `sync` merges the two.
      const own = await this.code.ask(["rev-parse", "--verify", "--quiet", `refs/heads/${this.name}`]);
      const empty = await this.code.run(["mktree"]);
      await this.#attach(own ?? await this.code.run(["commit-tree", "-m", "Start the board", empty]));
    }
    const attributes = join(this.git.folder, ATTRIBUTES);
    if (!statIfAny(attributes)) Deno.writeTextFileSync(attributes, MERGE_RULE);
    await this.git.run(["add", "--force", "--", ATTRIBUTES]);
    await this.commit(await this.changedFiles(), "Move the board to its own branch");
    return tracked;
  }

  /** Makes `.projects` an ordinary folder of the code's checkout. The branch stays, as the board's history. */
  async leave(): Promise<void> {
    await this.commit(await this.changedFiles(), LEFT);
    const attributes = join(this.git.folder, ATTRIBUTES);
    if (readTextIfAny(attributes) === MERGE_RULE) Deno.removeSync(attributes);
    Deno.removeSync(this.#gitFolder, { recursive: true });
    Deno.removeSync(join(this.git.folder, ".git"));
    this.#exclude(false);
  }

  /** The files that differ from the last commit. Hidden ones, such as an editor's or a write's own, are left out. */
  async changedFiles(): Promise<string[]> {
    const lines = await this.git.list(["status", "--porcelain", "-z", "--no-renames", "-uall"]);
    return lines.map((line) => line.slice("XY ".length)).filter((file) => !/(^|\/)\./.test(file));
  }

  /** The files that a merge left in conflict, and that still have its markers. */
  async conflicts(): Promise<string[]> {
    const unmerged = await this.git.list(["diff", "--name-only", "-z", "--diff-filter=U"]);
    return unmerged.filter((file) => /^<{7}( |$)/m.test(readTextIfAny(join(this.git.folder, file)) ?? ""));
  }

  /** Why the files must not be committed as they are now, if they must not. */
  async obstacle(): Promise<string | undefined> {
    if (await this.isTrackedByCode()) {
      return `the code's checkout tracks .projects. Leave that commit, or run "orchestra init --board tracked"`;
    }
    if (await this.git.ask(["symbolic-ref", "--quiet", "HEAD"]) !== `refs/heads/${this.name}`) {
      return `.projects is not on ${this.name}. Switch it back`;
    }
    const [conflict] = this.isMerging ? await this.conflicts() : [];
    return conflict && `.projects/${conflict} has conflict markers. Resolve them`;
  }

  get isMerging(): boolean {
    return statIfAny(join(this.#gitFolder, "MERGE_HEAD")) !== undefined;
  }

  /** Commits these files as they are now, which also concludes a merge. */
  async commit(files: string[], message: string): Promise<void> {
    await this.git.run(
      ["update-index", "--add", "--remove", "-z", "--stdin"],
      files.map((file) => `${file}\0`).join(""),
    );
    await this.git.run(["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"], message);
  }

  /** The tip of the branch, here or else on a remote, unless the board has left it. */
  async #findBranch(): Promise<string | undefined> {
    const refs = [`refs/heads/${this.name}`, `refs/remotes/*/${this.name}`];
    const found = await this.code.ask(["for-each-ref", "--count=1", "--format=%(objectname) %(subject)", ...refs]);
    return found && !found.endsWith(LEFT) ? found.split(" ")[0] : undefined;
  }

  /** Git adds a worktree only in an empty folder, so it is added elsewhere and then pointed at `.projects`. */
  async #attach(commit: string): Promise<void> {
    refuseLinks(this.git.folder, this.git.folder);
    if (statIfAny(join(this.git.folder, ".git"))) {
      throw new OrchestraError("failed_precondition", "Cannot move the board: .projects is a git checkout already");
    }
    const elsewhere = join(this.place.stateDir, basename(this.#gitFolder));
    ifAny(() => Deno.removeSync(elsewhere, { recursive: true }));
    const options = ["--quiet", "--no-checkout", "--lock", "--reason", "It holds Orchestra's board"];
    await this.code.run(["worktree", "add", ...options, "-B", this.name, elsewhere, commit]);
    this.#link();
    Deno.removeSync(elsewhere, { recursive: true });
    await this.git.run(["read-tree", "--no-sparse-checkout", "HEAD"]);
  }

  /** The two pointers of gitrepository-layout. The first is relative, so that it survives a move of the repository. */
  #links(): [file: string, text: string][] {
    const pointer = join(this.git.folder, ".git");
    return [
      [pointer, `gitdir: ${relative(this.git.folder, this.#gitFolder).replaceAll(sep, "/")}\n`],
      [join(this.#gitFolder, "gitdir"), `${pointer}\n`],
    ];
  }

  #link(): void {
    refuseLinks(this.git.folder, join(this.git.folder, ".git"));
    this.#exclude(true);
    Deno.mkdirSync(this.git.folder, { recursive: true });
    for (const [file, text] of this.#links()) {
      Deno.writeTextFileSync(file, text);
    }
  }

  async #writeMissingFiles(): Promise<void> {
    const missing = await this.git.run(["ls-files", "--deleted", "-z"]);
    await this.git.run(["checkout-index", "--index", "-z", "--stdin"], missing);
  }

  #exclude(wanted: boolean): void {
    const file = join(this.place.gitDir, "info", "exclude");
    const rule = `/${join(this.#subfolder, ".projects").replaceAll(sep, "/").replace(/[*?[\\]/g, "\\$&")}/`;
    const others = (readTextIfAny(file) ?? "").split("\n").filter((line) => line.trim() !== rule).join("\n");
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeTextFileSync(file, wanted ? `${others.trimEnd()}\n${rule}\n`.trimStart() : others);
  }
}

/** The workspace's board branch, whether or not it is in use. There is none outside a repository. */
export function boardBranchOf(place: { root: string; stateDir: string; gitDir?: string }): BoardBranch | undefined {
  const { root, stateDir, gitDir } = place;
  return gitDir && stateDir.startsWith(gitDir + sep) ? new BoardBranch({ root, stateDir, gitDir }) : undefined;
}
