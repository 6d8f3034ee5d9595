import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../sdk/testing/mod.ts";
import { approved, begin, CHECK, landingSandbox, onMain, reaches, submit, write } from "./support/landing.ts";
import { approve, commit } from "./support/repository.ts";

const merges = async (sandbox) => Number(await sandbox.git(["rev-list", "--count", "--merges", "main"]));

function setSetting(sandbox, from, to) {
  sandbox.write(".projects/demo/project.md", sandbox.read(".projects/demo/project.md").replace(from, to));
}

async function blocked(agent, id, reason) {
  await until(
    `${id} is blocked`,
    async () => reason.test((await agent.call("get_branch_status", { id })).landing.reason),
  );
  assert.equal((await agent.call("get_feature", { id })).feature.status, "approved");
}

Deno.test("a batch that fails is split, only the feature at fault is sent back, and it is fixed in four calls", async () => {
  await using sandbox = await landingSandbox({ land: "manual" });
  const ada = await sandbox.agent("ada");
  const work = [];
  for (const name of ["b", "left", "c", "right", "d", "e"]) work.push(await approved(ada, name, { [name]: "x" }));
  setSetting(sandbox, "manual", "auto");
  await reaches(ada, work[5].id, "done");
  const { log, commit: cleared } = await reaches(ada, work[3].id, "needs-edits");
  assert.match(log.at(-1).text, /On the result of merging it into main, the check "t" failed/);
  assert.deepEqual([await onMain(sandbox), cleared], [["a.txt", "b", "c", "d", "e", "left"], undefined]);
  assert.equal((await sandbox.git(["rev-parse", work[3].feature.branch])).trim(), work[3].feature.commit);

  const { feature: { id }, folder } = await ada.call("get_next_feature", { claim: true });
  assert.ok(existsSync(join(folder, "left")));
  Deno.renameSync(join(folder, "right"), join(folder, "middle"));
  await ada.call("advance_feature", { id, evidence: "Renamed it" });
  await ada.call("advance_feature", { id, evidence: "Ran it" });
  await approve(ada, id);
  await reaches(ada, id, "done");
});

Deno.test("a conflict is sent back, laid out in the worktree, and reviewed again", async () => {
  await using sandbox = await landingSandbox({ land: "manual", merge_style: "squash" });
  const ada = await sandbox.agent("ada");
  const [first, second] = [
    await approved(ada, "One", { "a.txt": "first\n" }),
    await approved(ada, "Two", { "a.txt": "second\n" }),
  ];
  await ada.call("merge_feature", { id: first.id });
  await assert.rejects(ada.call("merge_feature", { id: second.id }), {
    code: "conflict",
    message: /conflicts with main in: a.txt/,
  });
  const { id } = second;
  assert.match((await ada.call("get_next_feature", { claim: true })).briefing, /have conflicts.*a\.txt/);
  await assert.rejects(submit(ada, id), /conflict markers: a.txt/);
  write(second.folder, { "a.txt": "both\n" });
  assert.equal((await submit(ada, id)).feature.status, "in-review");
  assert.match((await ada.call("get_branch_status", { id, diff: true })).diff, /-first\n\+both/);
  await approve(ada, id);
  await ada.call("merge_feature", { id });
  assert.deepEqual([sandbox.read("a.txt"), await merges(sandbox), existsSync(second.folder)], ["both\n", 0, false]);
});

Deno.test("a person's edits, a red base and a failed set-up leave features approved until they are put right", async () => {
  await using sandbox = await landingSandbox({ files: { "a.txt": "one\n", "b.txt": "one\n" } });
  const ada = await sandbox.agent("ada");
  sandbox.write("a.txt", "mine\n");
  await reaches(ada, (await approved(ada, "Beside", { "b.txt": "two\n" })).id, "done");
  const overlapping = await approved(ada, "Overlapping", { "a.txt": "two\n" });
  await blocked(ada, overlapping.id, /uncommitted changes to the same files: a.txt/);
  assert.deepEqual([sandbox.read("a.txt"), sandbox.read("b.txt")], ["mine\n", "two\n"]);
  assert.match((await sandbox.run(["doctor"])).stdout, /FEAT-002 is approved, and cannot land/);
  await sandbox.git(["checkout", "a.txt"]);
  await reaches(ada, overlapping.id, "done");

  const { id } = await begin(ada, "Innocent", { "c.txt": "x" });
  await submit(ada, id);
  await commit(sandbox, sandbox.root, { broken: "x" });
  await approve(ada, id);
  await blocked(ada, id, /main itself is red/);
  const repair = await begin(ada, "Repair");
  Deno.removeSync(join(repair.folder, "broken"));
  await submit(ada, repair.id);
  await approve(ada, repair.id);
  await reaches(ada, id, "done");

  const last = await begin(ada, "Last", { "d.txt": "x" });
  await submit(ada, last.id);
  await ada.call("set_quality_config", { setup: ["echo No network; false"] });
  await sandbox.ok(["trust", "--yes"]);
  await approve(ada, last.id);
  await blocked(ada, last.id, /set-up command.*failed[^]*No network/);
  await ada.call("set_quality_config", { setup: [] });
  await sandbox.ok(["trust", "--yes"]);
  await reaches(ada, last.id, "done");
});

Deno.test("the queue's worktree has the feature's packages, and is set up again when a lock file changes", async () => {
  const checks = [{ name: "t", command: "cmp deps.lock installed/deps.lock && ! test -e built && touch built" }];
  await using sandbox = await landingSandbox({
    commands: { checks },
    files: { ".gitignore": "installed\nbuilt\n", "deps.lock": "1" },
  });
  const ada = await sandbox.agent("ada");
  const first = await begin(ada, "One", { "one.txt": "1", "installed/deps.lock": "1" });
  await submit(ada, first.id);
  Deno.removeSync(join(first.folder, "built"));
  await approve(ada, first.id);
  await reaches(ada, first.id, "done");

  const log = join(sandbox.folder, "set-ups");
  await ada.call("set_quality_config", {
    setup: [`basename "$PWD" >> ${log}; mkdir -p installed; cp deps.lock installed`],
  });
  await sandbox.ok(["trust", "--yes"]);
  for (const files of [{ "two.txt": "2" }, { "three.txt": "3" }, { "deps.lock": "2" }]) {
    await reaches(ada, (await approved(ada, "More", files)).id, "done");
  }
  assert.equal(readFileSync(log, "utf8").match(/_queue/g).length, 2);
});

Deno.test("a kill during the queue's checks lands the feature once, with its branch never moved", async () => {
  await using sandbox = await landingSandbox();
  const [running, go] = [join(sandbox.folder, "running"), join(sandbox.folder, "go")];
  const hold =
    `case $PWD in *_queue) echo rewritten > a.txt; touch ${running}; until test -e ${go}; do sleep 0.05; done;; esac`;
  const ada = await sandbox.agent("ada");
  await ada.call("set_quality_config", { checks: [{ name: "t", command: `${hold}; ${CHECK}` }] });
  await sandbox.ok(["trust", "--yes"]);
  const { id, feature } = await approved(ada, "One", { "one.txt": "1" });
  await until("the queue is checking", () => existsSync(running));
  Deno.kill((await sandbox.status()).pid, "SIGKILL");
  assert.equal((await sandbox.git(["rev-parse", feature.branch])).trim(), feature.commit);
  Deno.writeTextFileSync(go, "");
  await reaches(ada, id, "done");
  assert.deepEqual([await merges(sandbox), sandbox.read("a.txt")], [1, "one\n"]);
});

Deno.test("an approved feature that is merged, squashed or rebased by hand is done, and any other is a warning", async () => {
  await using sandbox = await landingSandbox({ land: "manual" });
  const ada = await sandbox.agent("ada");
  const ways = {
    merged: (branch) => sandbox.git(["merge", "--quiet", "--no-edit", branch]),
    squashed: (branch) =>
      sandbox.git(["merge", "--quiet", "--squash", branch]).then(() => sandbox.git(["commit", "-qm", "Squash"])),
    rebased: (branch) => sandbox.git(["cherry-pick", branch]),
  };
  for (const [name, byHand] of Object.entries(ways)) {
    const { id, feature } = await approved(ada, name, { [name]: "x\n" });
    await sandbox.ok(["stop"]);
    await commit(sandbox, sandbox.root, { "a.txt": name });
    await byHand(feature.branch);
    const landing = (await sandbox.git(["rev-parse", "main"])).trim();
    await commit(sandbox, sandbox.root, { [name]: "changed again\n" });
    const tip = await sandbox.git(["rev-parse", "main"]);
    assert.equal((await reaches(ada, id, "done")).landed, landing, name);
    assert.deepEqual([(await ada.call("merge_feature", { id })).merged, await sandbox.git(["rev-parse", "main"])], [
      false,
      tip,
    ]);
  }

  const { id } = await begin(ada, "Early", { early: "x" });
  await ways.merged((await submit(ada, id)).feature.branch);
  assert.match((await ada.call("get_branch_status", { id })).warnings[0], /without an approval/);
  assert.match((await sandbox.run(["doctor"])).stdout, /FEAT-004 is in-review, but .* was merged/);
  assert.equal((await approve(ada, id)).feature.status, "done");
});

Deno.test("an approval that was typed into a file lands only once a person confirms it", async () => {
  await using sandbox = await landingSandbox({ review: "person" });
  const ada = await sandbox.agent("ada");
  const { id } = await begin(ada, "One", { "one.txt": "1" });
  await submit(ada, id);
  const path = `.projects/demo/features/${id}.md`;
  sandbox.write(path, sandbox.read(path).replace(`"status": "in-review"`, `"status": "approved"`));
  await reaches(ada, id, "approved");
  await assert.rejects(ada.call("merge_feature", { id }), /a person must confirm/);
  await assert.rejects(approve(ada, id), /it is approved/);
  assert.deepEqual([(await ada.call("get_landing_queue")).features[0].state, await onMain(sandbox)], ["unconfirmed", [
    "a.txt",
  ]]);
});

Deno.test("with push, the queue builds on the remote's base, and a refused push leaves the feature approved", async () => {
  await using sandbox = await landingSandbox({ push: true });
  const [remote, other] = [join(sandbox.folder, "remote.git"), join(sandbox.folder, "other")];
  await sandbox.git(["clone", "--quiet", "--bare", ".", remote]);
  await sandbox.git(["remote", "add", "origin", remote]);
  await sandbox.git(["clone", "--quiet", remote, other]);
  const ada = await sandbox.agent("ada");
  const { id } = await begin(ada, "One", { "one.txt": "1" });
  const { branch, commit: handedIn } = (await submit(ada, id)).feature;
  assert.equal((await sandbox.git(["-C", remote, "rev-parse", branch])).trim(), handedIn);

  await commit(sandbox, other, { "theirs.txt": "x" });
  await sandbox.git(["-C", other, "push", "--quiet"]);
  Deno.writeTextFileSync(join(remote, "hooks/pre-receive"), "#!/bin/sh\necho Protected >&2; exit 1\n", { mode: 0o755 });
  await approve(ada, id);
  await blocked(ada, id, /Protected/);
  assert.deepEqual(await onMain(sandbox), ["a.txt"]);
  Deno.removeSync(join(remote, "hooks/pre-receive"));
  await reaches(ada, id, "done");
  assert.equal(await sandbox.git(["-C", remote, "rev-parse", "main"]), await sandbox.git(["rev-parse", "main"]));
  assert.deepEqual(await onMain(sandbox), ["a.txt", "one.txt", "theirs.txt"]);
});

Deno.test("code that a rewritten base would let in unseen is reviewed again, and signing fails rather than asks", async () => {
  await using sandbox = await landingSandbox({ land: "manual" });
  const ada = await sandbox.agent("ada");
  await commit(sandbox, sandbox.root, { "regretted.txt": "x" });
  const { id } = await approved(ada, "One", { "one.txt": "1" });
  await sandbox.git(["reset", "--quiet", "--hard", "HEAD~"]);
  await assert.rejects(ada.call("merge_feature", { id }), /main was rewritten/);
  await submit(ada, id);
  await approve(ada, id);
  await sandbox.git(["config", "commit.gpgSign", "true"]);
  await sandbox.git(["config", "gpg.program", "false"]);
  await assert.rejects(ada.call("merge_feature", { id }), /failed to sign[^]*stays approved/);
});

Deno.test("a project that an agent makes has the others' gates, and only a person deletes one that has any", async () => {
  await using sandbox = await landingSandbox({ review: "other" });
  const [ada, bob] = await Promise.all([sandbox.agent("ada"), sandbox.agent("bob")]);
  await ada.call("set_budget", { max_tokens: 1000 });
  await ada.call("create_project", { name: "side" });
  const project = "side";
  const { settings } = await ada.call("get_project_status", { project });
  assert.deepEqual([settings.review, settings.land, settings.worktrees], ["other", "auto", true]);
  assert.equal((await ada.call("get_project_cost", { project })).budgets[0].max_tokens, 1000);
  const { id, folder } = await begin(ada, "One", { broken: "x" }, { project });
  await assert.rejects(submit(ada, id, { project }), /"t" failed/);
  Deno.renameSync(join(folder, "broken"), join(folder, "fine"));
  await submit(ada, id, { project });
  await assert.rejects(ada.call("submit_review", { id, project, verdict: "approved" }), /another reviewer/);
  assert.notEqual((await begin(ada, "One", {}, { project: "demo" })).folder, folder);
  await bob.call("submit_review", { id, project, verdict: "approved" });
  await reaches(ada, id, "done", project);

  await ada.call("set_quality_config", { project, checks: [] });
  assert.equal((await ada.call("get_quality_config", { project })).trusted, false);
  await assert.rejects(ada.call("update_project", { project, land: "manual" }), /Only a person can change land/);
  await assert.rejects(ada.call("delete_project", { project, confirm: true }), /Only a person can delete side/);
});

Deno.test("a workspace in a subfolder lands its code, and nothing of its own plan", async () => {
  await using sandbox = await landingSandbox({ commands: null });
  Deno.mkdirSync(sandbox.path("app"));
  Deno.renameSync(sandbox.path(".projects"), sandbox.path("app/.projects"));
  await sandbox.git(["add", "app"]);
  await sandbox.git(["commit", "--quiet", "-m", "Plan"]);
  const ada = await sandbox.agent("ada", { cwd: sandbox.path("app") });
  const { id, folder } = await begin(ada, "One", { "in.txt": "1", "../out.txt": "2", ".projects/extra.md": "x" });
  assert.equal(folder, sandbox.path("app/.worktrees/feat-001-one/app"));
  await sandbox.git(["-C", folder, "add", ".projects"]);
  await submit(ada, id);
  await approve(ada, id);
  await reaches(ada, id, "done");
  assert.deepEqual(await onMain(sandbox), ["a.txt", "app/.projects/demo/project.md", "app/in.txt", "out.txt"]);
});

Deno.test("a branch that version 0.1.0 called done is named by doctor, and lands only as it was approved", async () => {
  await using sandbox = await landingSandbox({ land: "manual" });
  const ada = await sandbox.agent("ada");
  const { id, folder, feature } = await begin(ada, "One", { "one.txt": "1" });
  const { commit: tip, branch } = (await submit(ada, id)).feature;
  const tree = (await sandbox.git(["rev-parse", `${tip}^{tree}`])).trim();
  const path = `.projects/demo/features/${id}.md`;
  await sandbox.ok(["stop"]);
  sandbox.write(
    path,
    sandbox.read(path).replace('"in-review"', '"done"').replace(/^ *"(branch|base|commit)": .*\n/gm, "")
      .replace(/"version": \d+/, `"version": ${feature.version + 9}`) +
      `- 2027-01-02T10:00:00Z **bob** approved code: commit ${tip}, clean, tree ${tree}\n`,
  );
  // The same text is no approval of a branch that this version handed in. Version 0.1.0 kept less about a branch.
  await assert.rejects(sandbox.call("merge_feature", { id }), /has no approval that was made here/);
  await sandbox.ok(["stop"]);
  const recordPath = `.git/orchestra/documents/tools.git/branches/demo/${id}.json`;
  const { base, start } = JSON.parse(sandbox.read(recordPath));
  sandbox.write(recordPath, JSON.stringify({ branch, base, start }));
  assert.match((await sandbox.run(["doctor"])).stdout, new RegExp(`${id} is done, but ${branch} never landed`));
  await commit(sandbox, folder, { "late.txt": "x" });
  await assert.rejects(sandbox.call("merge_feature", { id }), /not the code that was approved/);
  await sandbox.git(["-C", folder, "reset", "--quiet", "--hard", tip]);
  const before = sandbox.read(path);
  await sandbox.call("save_note", { id, note: "Do not merge this yet." });
  sandbox.write(path, before);
  await until("it is rewound", async () => (await sandbox.call("get_feature", { id })).feature.rewound);
  await assert.rejects(sandbox.call("merge_feature", { id }), /Cannot merge .* is rewound/);
  assert.deepEqual(await onMain(sandbox), ["a.txt"]);
  await sandbox.run(["doctor", "--fix"]);
  assert.equal((await sandbox.call("merge_feature", { id })).merged, true);
  assert.deepEqual(await onMain(sandbox), ["a.txt", "one.txt"]);

  // Where not anyone may approve, a line that anyone could have typed is not enough.
  await sandbox.git(["reset", "--quiet", "--hard", "HEAD~"]);
  await sandbox.call("update_project", { review: "person" });
  await assert.rejects(sandbox.call("merge_feature", { id, commit: tip }), /has no approval that was made here/);
  assert.match((await sandbox.run(["merge", id])).stdout, new RegExp(`--commit ${tip.slice(0, 12)}`));
  await sandbox.ok(["merge", id, "--commit", tip]);
  assert.deepEqual(await onMain(sandbox), ["a.txt", "one.txt"]);
});

Deno.test("the parts of a split feature spend its budget", async () => {
  await using sandbox = await landingSandbox({ worktrees: false, commands: null });
  const ada = await sandbox.agent("ada");
  const { feature: { id } } = await ada.call("create_feature", { title: "One" });
  await ada.call("set_budget", { id, max_tokens: 100 });
  await ada.call("record_usage", { id, model: "m", input_tokens: 200, output_tokens: 0 });
  await ada.call("split_feature", { id, parts: [{ title: "A" }, { title: "B" }] });
  assert.equal((await ada.call("get_next_feature", { claim: true })).feature, null);
  await assert.rejects(ada.call("set_current_feature", { id: `${id}a` }), /budget/);
});
