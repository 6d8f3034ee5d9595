import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../sdk/testing/mod.ts";
import { onMain } from "./support/landing.ts";
import { ORCHESTRA } from "./support/sandbox.ts";
import { lacksTerminal, onTerminal } from "./support/terminal.ts";
import { ids, workSandbox } from "./support/work.ts";

Deno.test("a plan becomes merged code, past a failed check, a review comment and a conflict", async () => {
  await using sandbox = await workSandbox({ review: "other" });
  const all = [await sandbox.add("shares a"), await sandbox.add("shares b"), await sandbox.add("slips")];
  all.push(await sandbox.add("displeases $(touch injected)", { depends_on: [all[2]], criteria: ["Loud"] }));
  const { code, done, waiting, failed, cost_usd } = await sandbox.work(["--with", "one,two", "--agents", "3"]);
  assert.deepEqual([code, ids(done), waiting, failed], [0, all, [], []]);
  assert.deepEqual(await onMain(sandbox), [...all.map((id) => `${id}.txt`), "a.txt"]);
  assert.equal(sandbox.read(`${all[3]}.txt`), "Louder\n");

  const prompts = sandbox.diary("prompt");
  assert.ok(prompts.some(({ text }) => /These have conflicts.*a\.txt/.test(text)));
  assert.ok(prompts.some(({ text }) => /still in-testing[^]*the check "t" failed/.test(text)));
  const [built, reviewed] = ["build", "review"].map((role) =>
    prompts.find((each) => each.role === role && each.id === all[3])
  );
  assert.notEqual(built.agent.split(".")[0], reviewed.agent.split(".")[0]);
  assert.equal(sandbox.diary("load", all[3])[0].session, sandbox.diary("new", all[3])[0].session);

  const usage = await sandbox.call("get_project_cost");
  assert.deepEqual([cost_usd, usage.cost_usd, usage.tokens], [0.25, 0.25, 110].map((each) => each * prompts.length));
  assert.match(await sandbox.ok(["work", "log", all[2]]), /orchestra: # FEAT-003[^]*→ advance_feature/);
  assert.deepEqual([await sandbox.git(["status", "--porcelain"]), sandbox.list(".worktrees")], ["", ["_queue"]]);
  await sandbox.noneLeft();
});

Deno.test("work goes by priority and then by the longest chain, in worktrees even with no settings", async () => {
  await using sandbox = await workSandbox({ worktrees: false, land: "manual", commands: null });
  const [alone, first] = [await sandbox.add("Alone"), await sandbox.add("First")];
  const second = await sandbox.add("Second", { depends_on: [first] });
  const urgent = await sandbox.add("Urgent", { priority: "high" });
  await sandbox.add("Later", { status: "backlog" });
  const { code, stdout } = await sandbox.run(["work", "--agents", "1"]);
  assert.deepEqual([code, sandbox.diary("prompt").map(({ id }) => id)], [0, [urgent, first, alone, second]]);
  assert.match(stdout, /^build +FEAT-004, by one[^]*Ended\. 4 done, 0 waiting, 0 failed, in .*, for \$1\.00\n$/);
});

Deno.test("work keeps to a milestone, and the person's order comes before the longest chain", async () => {
  await using sandbox = await workSandbox({ commands: null });
  await sandbox.add("Elsewhere");
  const first = await sandbox.add("First", { milestone: "v1" });
  const second = await sandbox.add("Second", { milestone: "v1", depends_on: [first] });
  const chosen = await sandbox.add("Chosen", { milestone: "v1" });
  await sandbox.ok(["order", chosen]);
  assert.match((await sandbox.run(["work", "--milestone", "v2"])).stderr, /no milestone "v2"/);
  await sandbox.ok(["work", "--agents", "1", "--milestone", "V1"]);
  assert.deepEqual(sandbox.diary("prompt").map(({ id }) => id), [chosen, first, second]);
});

Deno.test("under review: person, work waits in the inbox, a question frees its agent, and the next run goes on", async () => {
  await using sandbox = await workSandbox({ review: "person" });
  const [plain, asking] = [await sandbox.add("Plain"), await sandbox.add("asks")];
  const later = await sandbox.add("Later", { depends_on: [plain] });
  const { code, waiting } = await sandbox.work();
  assert.deepEqual([code, waiting.map(({ reason }) => reason)], [7, [
    "It awaits your review",
    "It asks: Which colour?",
    `It waits on ${plain}`,
  ]]);
  const { recent } = await sandbox.call("get_notification_config");
  assert.match(recent.map(({ title }) => title).sort().join(), /needs you.*needs you.*has ended/);

  await sandbox.ok(["work", "say", asking, "Blue"]);
  await sandbox.ok(["review", plain]);
  await sandbox.ok(["review", plain, "--approve"]);
  const next = await sandbox.work();
  assert.deepEqual(ids(next.waiting), [asking, later]);
  assert.match(sandbox.diary("prompt", asking)[1].text, /A message from tester: .*\nAnswer: Blue/);
  assert.equal(sandbox.diary("load", asking).length, 1);
});

Deno.test("a detached run is steered by a person alone, and follows edits, rejections and deletions", async () => {
  await using sandbox = await workSandbox();
  const go = join(sandbox.folder, "go");
  const held = [];
  for (let count = 0; count < 4; count++) held.push(await sandbox.add("waits", { description: go }));
  const [edited, rejected, deleted, stopped] = held;
  await assert.rejects(sandbox.call("start_work"), /Only a person/);
  assert.match((await sandbox.run(["work"], { env: { ORCHESTRA_WORK: "build x y" } })).stderr, /counts as a person/);
  await sandbox.ok(["work", "--detach", "--agents", "4"]);
  assert.match((await sandbox.run(["work"])).stderr, /under way already/);
  await until("all are at work", () => sandbox.diary("waiting").length === 4);
  await assert.rejects(sandbox.call("steer_work", { action: "stop" }), /Only a person/);

  await sandbox.ok(["work", "pause"]);
  const late = await sandbox.add("Late");
  await sandbox.call("update_feature", { id: edited, description: `${go}\nAnd in red.` });
  await sandbox.ok(["work", "say", edited, "Mind the cable"]);
  await sandbox.call("reject_feature", { id: rejected, reason: "No" });
  await sandbox.call("delete_feature", { id: deleted });
  await sandbox.ok(["work", "stop", stopped]);
  await until("three have stopped", async () => (await sandbox.workStatus()).working.length === 1);
  assert.deepEqual([(await sandbox.workStatus()).state, sandbox.diary("prompt", late)], ["paused", []]);
  Deno.writeTextFileSync(go, "");
  await sandbox.ok(["work", "resume"]);

  const { done, waiting } = await sandbox.ended();
  assert.deepEqual([ids(done), ids(waiting)], [[edited, late], [stopped]]);
  assert.match(JSON.stringify(sandbox.diary("reply", edited)), /edited while you worked[^]*Mind the cable/);
  await sandbox.noneLeft();
});

Deno.test("Ctrl-C once lets the turn finish, and twice stops it, with the work kept", async () => {
  await using sandbox = await workSandbox();
  const [go, never] = [join(sandbox.folder, "go"), join(sandbox.folder, "never")];
  const [quick, slow] = [
    await sandbox.add("waits", { description: go }),
    await sandbox.add("shares waits", { description: never }),
  ];
  const unbegun = await sandbox.add("Third");
  const work = sandbox.spawn(["work"]);
  await until("both are at work", () => sandbox.diary("waiting").length === 2 && work.output.includes(slow));
  work.child.kill("SIGINT");
  await until("it is finishing", async () => (await sandbox.workStatus()).state === "finishing");
  Deno.writeTextFileSync(go, "");
  await until("one has finished", async () => ids((await sandbox.workStatus()).done)[0] === quick);
  work.child.kill("SIGINT");
  assert.equal((await work.child.status).code, 7);
  await sandbox.noneLeft();
  assert.equal(sandbox.read(".worktrees/feat-002-shares-waits/a.txt"), `${slow}\n`);

  Deno.writeTextFileSync(never, "");
  assert.deepEqual(ids((await sandbox.work()).done), [slow, unbegun]);
});

Deno.test("after a kill of the plugin or the host, no agent is left, and the run carries on in the same session", async () => {
  await using sandbox = await workSandbox();
  const go = join(sandbox.folder, "go");
  const id = await sandbox.add("waits", { description: go });
  await sandbox.add("Not asked for");
  const isAtWork = (times) => until("it is at work", () => sandbox.diary("waiting").length === times);
  await sandbox.ok(["work", "1", "--detach"]);
  await isAtWork(1);
  Deno.kill((await sandbox.plugin("tools.agents")).pid, "SIGKILL");
  await isAtWork(2);
  Deno.kill((await sandbox.status()).pid, "SIGKILL");
  await sandbox.noneLeft();
  assert.equal((await sandbox.workStatus()).state, "interrupted");

  const work = sandbox.work();
  await isAtWork(3);
  Deno.kill((await sandbox.status()).pid, "SIGKILL");
  await isAtWork(4);
  Deno.writeTextFileSync(go, "");
  assert.deepEqual([ids((await work).done), sandbox.diary("new").length], [[id], 1]);
});

Deno.test("a planner proposes features for the backlog, cannot edit, and a person accepts them", async () => {
  await using sandbox = await workSandbox();
  sandbox.write("../idea.md", "Two things");
  assert.match((await sandbox.run(["plan", "missing.md"])).stderr, /Cannot read the file/);
  const shown = await sandbox.ok(["plan", "../idea.md"]);
  assert.match(shown, /FEAT-001 First a\.txt\n {2}- It works\nFEAT-002 Second after FEAT-001/);
  assert.match(sandbox.diary("prompt")[0].text, /The idea\nTwo things$/);
  assert.deepEqual([sandbox.diary("permission")[0].answer, sandbox.read("a.txt")], ["reject_once", "one\n"]);
  assert.deepEqual((await sandbox.work()).done, []);

  const [, label] = /--accept ([\w-]+)/.exec(shown);
  assert.match(await sandbox.ok(["inbox"]), new RegExp(`Proposed plans\n${label} .* features\n[^]*--accept ${label}`));
  await sandbox.ok(["plan", "--accept", label]);
  assert.doesNotMatch(await sandbox.ok(["inbox"]), /Proposed plans/);
  assert.equal((await sandbox.work(["--label", label])).done.length, 2);
});

Deno.test("on a terminal, a live table shows the agents, and takes answers to requests and questions", {
  ignore: lacksTerminal("the live table"),
}, async () => {
  await using sandbox = await workSandbox();
  await sandbox.add("requests", { description: '[{"kind": "execute", "rawInput": {"command": "make"}}]' });
  await sandbox.add("asks");
  await using terminal = onTerminal(sandbox, `'${ORCHESTRA}' work`);
  const [, number] = await terminal.shows(/orchestra work allow (\d+)/);
  await terminal.shows(/It asks: Which colour\?[^]*^ *one +FEAT-001 +build .*\$0\.00\nRunning\. 0 done, 1 waiting/m);
  await terminal.type("2 Blue\r");
  await terminal.shows(/done +FEAT-002[^]*Running\. 1 done/);
  assert.equal(terminal.screen.match(/Running\./g).length, 1);
  await terminal.type(`y ${number}\r`);
  assert.equal((await terminal.ended).code, 0);
  assert.match(terminal.screen, /Ended\. 2 done/);
  assert.doesNotMatch(terminal.screen, /Running\./);
  assert.match(sandbox.diary("prompt", "FEAT-002")[1].text, /Answer: Blue/);
});

Deno.test("no turn starts after --until, or under --max-usd with a model that has no price", async () => {
  await using sandbox = await workSandbox();
  const go = join(sandbox.folder, "go");
  await sandbox.add("waits", { description: go });
  const [second, third] = [await sandbox.add("Second"), await sandbox.add("Third")];
  await sandbox.ok(["work", "--detach", "--agents", "1", "--until", "4s"]);
  await until("its time is up", async () => (await sandbox.workStatus()).state !== "running");
  Deno.writeTextFileSync(go, "");
  const timed = await sandbox.ended();
  assert.deepEqual([timed.reason, ids(timed.waiting).slice(-2)], ["Its time is up", [second, third]]);

  const capped = await sandbox.work([second, third, "--agents", "1", "--max-usd", "9"], { env: { UNPRICED: "yes" } });
  assert.deepEqual([ids(capped.done).at(-1), ids(capped.waiting)], [second, [third]]);
  assert.match(capped.reason, /cannot keep to \$9, since tools\.usage has no price for "one"/);
});
