import { relative } from "node:path";
import { until } from "@orchestra/sdk/testing";
import { Sandbox } from "./sandbox.ts";

export const FEATURE = ".projects/demo/features/FEAT-001.md";

/** A repository with one commit, and a board with one feature that is not committed. */
export async function repositoryWithBoard() {
  const sandbox = new Sandbox();
  await sandbox.git(["init"]);
  sandbox.write("code.txt", "code\n");
  await commitAll(sandbox);
  await sandbox.call("create_feature", { title: "One", description: "First." });
  return sandbox;
}

export async function commitAll(sandbox, options) {
  await sandbox.git(["add", "-A"], options);
  await sandbox.git(["commit", "-m", "Save"], options);
}

/** Gives the repository a remote, and returns the options for commands in a second clone of it. */
export async function teammateOf(sandbox, beforeCloning = async () => {}) {
  const [remote, cwd] = [`${sandbox.folder}/remote.git`, `${sandbox.folder}/other`];
  await sandbox.git(["init", "--bare", remote]);
  await sandbox.git(["remote", "add", "origin", relative(sandbox.root, remote)]);
  await sandbox.git(["push", "-u", "origin", "main"]);
  await beforeCloning();
  await sandbox.git(["clone", remote, cwd]);
  return { cwd };
}

export async function warningsOf(sandbox) {
  return ((await sandbox.call("list_projects")).warnings ?? []).join("\n");
}

export function untilWarned(sandbox, pattern) {
  return until(`the warnings match ${pattern}`, async () => pattern.test(await warningsOf(sandbox)));
}
