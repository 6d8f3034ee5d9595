/** The git merge driver's set-up. It lives in the clone's own git directory, so it never shows in `git status`. */
import { join } from "node:path";
import { messageOf } from "@orchestra/sdk/base";
import { absoluteLaunch, shellLineOf } from "@orchestra/sdk/cli";
import { readTextIfAny } from "@orchestra/sdk/local";

/** Tells a conflict from a failure to run at all. */
export const CONFLICT_EXIT_CODE = 3;

const ATTRIBUTE = "**/.projects/**/*.md merge=orchestra";
const KEY = "merge.orchestra.driver";

export function mergeDriverState(gitDir: string): "missing" | "outdated" | "current" {
  const driver = gitConfig(gitDir, "--default", "", "--get", KEY);
  if (driver === "") return "missing";
  return driver === driverCommand() && hasAttribute(gitDir) ? "current" : "outdated";
}

export function installMergeDriver(gitDir: string): void {
  gitConfig(gitDir, "merge.orchestra.name", "Orchestra's documents, field by field");
  gitConfig(gitDir, KEY, driverCommand());
  if (hasAttribute(gitDir)) return;
  const file = attributesFileOf(gitDir);
  Deno.mkdirSync(join(gitDir, "info"), { recursive: true });
  Deno.writeTextFileSync(file, `${/[^\n]$/.test(readTextIfAny(file) ?? "") ? "\n" : ""}${ATTRIBUTE}\n`, {
    append: true,
  });
}

/** Git runs it with `sh` on every system. Should Orchestra be gone or fail, git's own merge takes over. */
function driverCommand(): string {
  const quoted = shellLineOf(absoluteLaunch(["merge-file"])).replaceAll("%", "%%");
  const fallback = "git merge-file -L ours -L base -L theirs %A %O %B";
  return `${quoted} %O %A %B; case $? in 0) ;; ${CONFLICT_EXIT_CODE}) exit 1 ;; *) ${fallback} ;; esac`;
}

function hasAttribute(gitDir: string): boolean {
  return readTextIfAny(attributesFileOf(gitDir))?.split(/\r?\n/).includes(ATTRIBUTE) ?? false;
}

function attributesFileOf(gitDir: string): string {
  return join(gitDir, "info", "attributes");
}

function gitConfig(gitDir: string, ...args: string[]): string {
  try {
    const command = new Deno.Command("git", { args: ["config", "--file", join(gitDir, "config"), ...args] });
    const { success, stdout, stderr } = command.outputSync();
    if (!success) throw new Error(new TextDecoder().decode(stderr).trim());
    return new TextDecoder().decode(stdout).trim();
  } catch (error) {
    throw new Error(`Cannot use git's configuration: ${messageOf(error)}`);
  }
}
