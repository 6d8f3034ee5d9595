/** The commands that start and steer agents and maintenance tasks, for `shell_commands.ts`. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../../sdk/testing/mod.ts";
import { write } from "../support/landing.ts";
import { commit } from "../support/repository.ts";
import { advisory, FIX, until as fixedIn } from "../support/tasks.ts";
import { withAgents } from "../support/work.ts";

const REQUEST = JSON.stringify([{ kind: "execute", rawInput: { command: "make" } }]);

/** Gives the sandbox scripted agents, and a vulnerable package that no recipe can fix. */
export async function prepareRuns(sandbox) {
  const lock = { lockfileVersion: 1, dependencies: { first: { version: "1.0.0" } } };
  await commit(sandbox, sandbox.root, {
    "a.txt": "one\n",
    "package.json": JSON.stringify({ dependencies: { first: "1.0.0" } }),
    "package-lock.json": JSON.stringify(lock),
  });
  write(sandbox.folder, { "osv/first.json": JSON.stringify(advisory("npm", "first", ...fixedIn("2.0.0"))) });
  await withAgents(sandbox);
}

/** One round. `time(name, task)` records how long a task takes, and `use(name, ...args)` does that for a command. */
export async function useRunCommands(sandbox, time, use) {
  const id = await sandbox.add("requests", { description: REQUEST });
  await use("work --detach", "work", id, "--detach");
  const { number } = await until("the agent asks", async () => (await sandbox.workStatus()).requests[0]);
  await use("work status", "work", "status");
  await use("work pause", "work", "pause");
  await use("work resume", "work", "resume");
  await use("work allow", "work", "allow", String(number));
  await sandbox.ended();
  await use("work log", "work", "log", id);

  const other = await sandbox.add("Plain");
  const { done } = await time("work, until a feature lands", () => sandbox.work([other]));
  assert.equal(done.length, 1);
  const { label } = JSON.parse(await use("plan", "plan", "Two things", "--json"));
  await use("plan --accept", "plan", "--accept", label);

  const scan = ["run", FIX, "--advisories", join(sandbox.folder, "osv"), "--delegate", "--json"];
  const { stdout } = await time("run --delegate", () => sandbox.run(scan));
  const again = ["run", "--resume", JSON.parse(stdout).runs[0].id, "--delegate", "--json"];
  const resumed = await time("run --resume", () => sandbox.run(again));
  assert.equal(JSON.parse(resumed.stdout).delegated.length, 1);
  await use("run --stop", "run", "--stop");
}
