import { join } from "node:path";
import { abridge, OrchestraError } from "@orchestra/sdk";
import { statIfAny } from "@orchestra/sdk/local";

/** The pathspec of this workspace's own plan. A folder of that name anywhere else is code like any other. */
export const PLAN = ":(literal).projects";
/** The pathspec of a repository's code: everything but the plan. */
export const CODE = [":/", ":(exclude,literal).projects"];

/** Hooks and monitors may be files of the repository, which must run nothing. Replaced objects would hide commits. */
const SETTINGS = [
  "--no-replace-objects",
  ...["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false"].flatMap((each) => ["-c", each]),
];
/** A host started from a git hook inherits these, and they would point every command at one checkout. */
const LOCATING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
/** Nobody is there to type a password or a passphrase, so whatever needs one must fail instead of asking. */
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", SSH_ASKPASS_REQUIRE: "never", GPG_TTY: "", GIT_EDITOR: "true" };
const TIMEOUT_MS = 10 * 60_000;
const MAX_KEPT_TREES = 200;

/** A file that differs from the last commit. */
export interface Change {
  /** From the top of the worktree. A nested repository's ends in a slash. */
  path: string;
  untracked: boolean;
  staged: boolean;
  /** The file is not as the index has it. */
  unstaged: boolean;
  conflicted: boolean;
  dirtySubmodule: boolean;
}

/** Git, in one worktree. `folder` is the workspace's folder there, which may be below the top. */
export class Checkout {
  #folders: Promise<string[]> | undefined;
  /** The trees of the commits that were last asked about. Each takes git four runs to work out, and never changes. */
  readonly #trees = new Map<string, string>();

  constructor(readonly folder: string, private readonly env: Record<string, string> = {}) {}

  /** The same checkout, with more variables for git. */
  with(env: Record<string, string>): Checkout {
    return new Checkout(this.folder, { ...this.env, ...env });
  }

  #optionsFor(args: string[]): Deno.CommandOptions {
    const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !LOCATING.test(name));
    return {
      args: [...SETTINGS, ...args],
      cwd: this.folder,
      env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", ...NO_PROMPTS, ...this.env },
      clearEnv: true,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      // It finishes even if Orchestra is killed, and so leaves no lock or half-written checkout behind.
      detached: Deno.build.os !== "windows",
    };
  }

  async attempt(...args: string[]): Promise<{ code: number; output: string; complaint: string }> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const child = new Deno.Command("git", this.#optionsFor(args)).spawn();
      child.ref();
      timer = setTimeout(() => child.kill(), TIMEOUT_MS);
      const [output, complaint, { code }] = await Promise.all([child.stdout.text(), child.stderr.text(), child.status]);
      return { code, output: output.replace(/\n$/, ""), complaint: complaint.trim() };
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return { code: 127, output: "", complaint: error.message };
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** What the command prints. A failure is thrown, in git's own words. */
  async git(...args: string[]): Promise<string> {
    const { code, output, complaint } = await this.attempt(...args);
    if (code === 0) return output;
    const command = args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-c");
    throw new OrchestraError("failed_precondition", `git ${command} refused: ${abridge(complaint || output, 4000)}`);
  }

  /** What the command prints, or undefined if it fails. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { code, output } = await this.attempt(...args);
    return code === 0 ? output : undefined;
  }

  /** The items that a command prints with `-z`. */
  async list(...args: string[]): Promise<string[]> {
    return (await this.git(...args)).split("\0").filter(Boolean);
  }

  /** The contents of these blobs, by ID. One that git does not have is left out. */
  async blobs(ids: string[]): Promise<Map<string, Uint8Array>> {
    const found = new Map<string, Uint8Array>();
    if (ids.length === 0) return found;
    const child = new Deno.Command("git", { ...this.#optionsFor(["cat-file", "--batch"]), stdin: "piped" }).spawn();
    child.ref();
    const [{ stdout }] = await Promise.all([child.output(), new Response(ids.join("\n")).body!.pipeTo(child.stdin)]);
    // Each is a line "ID blob SIZE", that many bytes, and a line break.
    for (let at = 0, end; (end = stdout.indexOf(10, at)) >= 0;) {
      const [id, , size] = new TextDecoder().decode(stdout.subarray(at, end)).split(" ");
      at = end + 1;
      if (size === undefined) continue;
      found.set(id!, stdout.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return found;
  }

  /** One blob, for a caller that cannot wait. */
  blobSync(id: string): Uint8Array {
    const { success, stdout, stderr } = new Deno.Command("git", this.#optionsFor(["cat-file", "blob", id]))
      .outputSync();
    if (success) return stdout;
    throw new OrchestraError("failed_precondition", `git cat-file refused: ${new TextDecoder().decode(stderr).trim()}`);
  }

  /** The top of this worktree, its own folder in git's, and the workspace's path from the top with a final slash. */
  async folders(): Promise<{ top: string; gitDir: string; prefix: string }> {
    const asked = (): Promise<string> =>
      this.git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix");
    const [top, gitDir, prefix = ""] = await (this.#folders ??= asked().then((text) => text.split("\n"))).catch(
      (error) => {
        this.#folders = undefined;
        throw error;
      },
    );
    return { top: top!, gitDir: gitDir!, prefix };
  }

  isInRepository(): Promise<boolean> {
    return this.folders().then(() => true, () => false);
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
  }

  tipOf(branch: string): Promise<string | undefined> {
    return this.commitOf(`refs/heads/${branch}`);
  }

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return await this.ask("merge-base", "--is-ancestor", commit, of) !== undefined;
  }

  /** Moves the checkout's branch forward. Edits of other files are kept, and an edit in the way is refused. */
  async fastForward(commit: string): Promise<void> {
    const options = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--no-squash"];
    await this.git("merge", ...options, "--quiet", commit);
  }

  /** The files of code that differ from the last commit, new ones included. */
  async changes(): Promise<Change[]> {
    const options = ["--porcelain=v2", "-z", "--no-renames", "-uall", "--ignore-submodules=none"];
    // git-status(1) gives each kind of line its own number of fields before the path.
    const fieldsBeforePath: Record<string, number> = { "1": 8, "u": 10, "?": 1 };
    return (await this.list("status", ...options, "--", ...CODE)).filter((line) => line[0]! in fieldsBeforePath)
      .map((line) => {
        const fields = line.split(" ");
        const untracked = fields[0] === "?";
        return {
          path: fields.slice(fieldsBeforePath[fields[0]!]).join(" "),
          untracked,
          staged: !untracked && fields[1]![0] !== ".",
          unstaged: untracked || fields[1]![1] !== ".",
          conflicted: fields[0] === "u",
          dirtySubmodule: !untracked && /^S.(M|.U)/.test(fields[2]!),
        };
      });
  }

  /** The tree of the code in a commit or, with none, in the files as they are. Equal code gives an equal tree. */
  async treeOf(commit?: string): Promise<string> {
    const tree = this.#trees.get(commit ?? "") ?? await this.withTree(commit, (tree) => tree);
    if (commit && /^[0-9a-f]{40,64}$/.test(commit)) this.#trees.set(commit, tree);
    if (this.#trees.size > MAX_KEPT_TREES) this.#trees.delete(this.#trees.keys().next().value!);
    return tree;
  }

  /** Lends that tree to `use`. It is built in an index and an object store of its own, so the repository is untouched. */
  async withTree<T>(commit: string | undefined, use: (tree: string, git: Checkout) => T | Promise<T>): Promise<T> {
    const paths = await this.git("rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects");
    const [index, objects] = paths.split("\n") as [string, string];
    return await withTemporaryFolder(async (folder) => {
      const copy = join(folder, "index");
      await Deno.mkdir(join(folder, "info"));
      await Deno.writeTextFile(join(folder, "info", "alternates"), `${objects}\n`);
      const scratch = this.with({ GIT_INDEX_FILE: copy, GIT_OBJECT_DIRECTORY: folder });
      if (commit) await scratch.git("read-tree", commit);
      else {
        const modified = statIfAny(index)?.mtime;
        if (modified) {
          await Deno.copyFile(index, copy);
          // Git reads again the files that are no older than the index, so the copy must keep its time.
          await Deno.utime(copy, modified, modified);
        }
        // It ends with 1 for what it can pass over, such as a nested repository with no commit.
        const { code, complaint } = await scratch.attempt("add", "--all", "--ignore-errors", "--", ...CODE);
        if (code > 1) throw new OrchestraError("failed_precondition", `Cannot read ${this.folder}: ${complaint}`);
      }
      await scratch.git("rm", "--cached", "-r", "--force", "--quiet", "--ignore-unmatch", "--sparse", "--", PLAN);
      return await use(await scratch.git("write-tree"), scratch);
    });
  }

  /** Lends git at the top of an empty worktree with an empty index, where it finds no `.gitattributes`. */
  async withoutAttributes<T>(use: (git: Checkout) => Promise<T>): Promise<T> {
    const { gitDir } = await this.folders();
    return await withTemporaryFolder((empty) => {
      const env = { ...this.env, GIT_DIR: gitDir, GIT_WORK_TREE: empty, GIT_INDEX_FILE: join(empty, "index") };
      return use(new Checkout(empty, env));
    });
  }
}

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await Deno.makeTempDir({ prefix: "orchestra-git-" });
  try {
    return await use(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
