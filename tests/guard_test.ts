import assert from "node:assert/strict";
import { until } from "@orchestra/sdk/testing";
import { commitAll, FEATURE, repositoryWithBoard, teammateOf, untilWarned, warningsOf } from "./support/board.ts";
import { approved, landingSandbox, onMain } from "./support/landing.ts";

const NONE = /^$/;
const settingsOf = async (sandbox) => JSON.stringify(await sandbox.call("get_project_status"));
const edit = (sandbox, path, from, to) => sandbox.write(path, sandbox.read(path).replace(from, to));

Deno.test("a stash offers no finished work and loosens no setting, and popping it ends that", async () => {
  await using sandbox = await repositoryWithBoard();
  await commitAll(sandbox);
  await sandbox.call("reject_feature", { id: "1", reason: "No longer wanted." });
  await sandbox.call("create_feature", { title: "Two" });
  await sandbox.call("update_project", { review: "person" });
  const budgets = ".projects/demo/tools.usage/budgets.json";
  await sandbox.call("set_budget", { max_usd: 5 });

  await sandbox.git(["stash", "-u"]);
  for (const pattern of [/FEAT-001.md is rewound: its version/, /FEAT-002.md has vanished/, /project.md is rewound/]) {
    await untilWarned(sandbox, pattern);
  }
  for (const _ of ["running", "restarted"]) {
    assert.equal((await sandbox.call("get_feature", { id: "1" })).feature.status, "todo");
    assert.match(JSON.stringify(await sandbox.call("get_next_feature")), /1 rewound/);
    await assert.rejects(sandbox.call("set_current_feature", { id: "1" }), /rewound/);
    await assert.rejects(sandbox.call("save_note", { id: "1", note: "Lost?" }), /rewound/);
    assert.match(await settingsOf(sandbox), /"review":"person"/);
    assert.throws(() => sandbox.read(budgets));
    assert.match(JSON.stringify(await sandbox.call("get_project_cost")), /"max_usd":5/);
    assert.match(Object.values(await sandbox.run(["board"])).join(), /budgets.json has vanished/);
    const { code, stdout } = await sandbox.run(["doctor"]);
    assert.equal(code, 1);
    assert.match(stdout, /4 problems need attention/);
    await sandbox.ok(["stop"]);
  }
  await untilWarned(sandbox, /rewound/);
  await sandbox.git(["stash", "pop"]);
  await untilWarned(sandbox, NONE);
  await sandbox.call("save_note", { id: "2", note: "Back." });
});

Deno.test("doctor --fix merges the acknowledged text into a stale buffer, and brings back what vanished", async () => {
  await using sandbox = await repositoryWithBoard();
  await sandbox.call("create_feature", { title: "Two" });
  const stale = sandbox.read(FEATURE);
  await sandbox.call("save_note", { id: "1", note: "Keep me." });
  await sandbox.call("update_feature", { id: "1", priority: "high" });
  await sandbox.ok(["stop"]);
  sandbox.write(FEATURE, stale.replace("First.", "Typed later."));
  Deno.removeSync(sandbox.path(FEATURE.replace("001", "002")));
  assert.match(await sandbox.ok(["doctor", "--fix"]), /No problems left/);
  for (const pattern of [/Keep me/, /Typed later/, /"high"/]) assert.match(sandbox.read(FEATURE), pattern);
  assert.equal((await sandbox.call("get_feature", { id: "2" })).feature.title, "Two");
  await untilWarned(sandbox, NONE);
});

Deno.test("a stale buffer of project.md loosens no setting, and doctor --fix keeps what was typed into it", async () => {
  await using sandbox = await landingSandbox({ commands: null });
  const path = ".projects/demo/project.md";
  // The first buffer is from before the file had a version.
  for (const [review, typed] of [["other", "First."], ["person", "Second."]]) {
    const stale = sandbox.read(path);
    await sandbox.call("update_project", { review });
    sandbox.write(path, `${stale}\n${typed}\n`);
    await untilWarned(sandbox, /project.md is rewound: its version/);
    assert.ok((await settingsOf(sandbox)).includes(`"review":"${review}"`));
    await sandbox.ok(["doctor", "--fix"]);
    for (const text of [`"review": "${review}"`, typed]) assert.ok(sandbox.read(path).includes(text), text);
  }
});

Deno.test("only a person accepts rewound files, and what vanished can still be restored", async () => {
  await using sandbox = await repositoryWithBoard();
  await commitAll(sandbox);
  await sandbox.call("save_note", { id: "1", note: "Unwanted." });
  for (const title of ["Two", "Three"]) await sandbox.call("create_feature", { title });
  await sandbox.call("update_project", { review: "person" });
  await sandbox.git(["stash", "-u"]);
  await untilWarned(sandbox, /FEAT-002.md has vanished/);
  assert.equal((await sandbox.call("restore_feature", { id: "2" })).feature.title, "Two");
  await assert.rejects(sandbox.call("check_board", { accept: true }), /Only a person/);
  await sandbox.ok(["doctor", "--accept"]);
  await untilWarned(sandbox, NONE);
  assert.match(await settingsOf(sandbox), /"review":"any"/);
  await sandbox.call("save_note", { id: "1", note: "Onwards." });
  assert.doesNotMatch(sandbox.read(FEATURE), /Unwanted/);
  assert.equal((await sandbox.call("restore_feature", { id: "3" })).feature.title, "Three");
});

Deno.test("edits by hand stand: a reworded note, a relaxed setting and a renamed file", async () => {
  await using sandbox = await repositoryWithBoard();
  await sandbox.call("save_note", { id: "1", note: "Teh note." });
  await sandbox.call("update_project", { review: "person" });
  await commitAll(sandbox);
  edit(sandbox, FEATURE, "Teh", "The");
  edit(sandbox, ".projects/demo/project.md", '"person"', '"any"');
  await until("the setting is read", async () => /"review":"any"/.test(await settingsOf(sandbox)));
  assert.equal(await warningsOf(sandbox), "");
  await sandbox.call("save_note", { id: "1", note: "Another." });
  Deno.renameSync(sandbox.path(FEATURE), sandbox.path(FEATURE.replace(".md", "-first.md")));
  await sandbox.ok(["stop"]);
  await sandbox.ok(["doctor"]);
});

Deno.test("a pull of a teammate's edits, settings and deletion needs no doctor", async () => {
  await using sandbox = await repositoryWithBoard();
  await sandbox.call("create_feature", { title: "Two" });
  await sandbox.call("set_wip_limits", { max_in_progress: 1 });
  await commitAll(sandbox);
  const other = await teammateOf(sandbox);
  await sandbox.call("save_note", { id: "1", note: "Theirs." }, other);
  await sandbox.call("delete_feature", { id: "2" }, other);
  await sandbox.call("set_wip_limits", { max_in_progress: 7 }, other);
  await commitAll(sandbox, other);
  await sandbox.git(["push"], other);
  await sandbox.git(["pull"]);
  await until("the deletion is read", async () => (await sandbox.call("get_project_status")).total === 1);
  await untilWarned(sandbox, NONE);
  assert.equal((await sandbox.call("get_wip_limits")).max_in_progress, 7);
  await sandbox.call("save_note", { id: "1", note: "Ours." });
});

Deno.test("no acknowledged note is lost to git pull --rebase --autostash", async () => {
  await using sandbox = await repositoryWithBoard();
  await sandbox.ok(["init", "--client", "none"]);
  await commitAll(sandbox);
  const other = await teammateOf(sandbox);
  const agent = await sandbox.agent("writer");
  const acknowledged = [];
  let pulling = true;
  const writing = (async () => {
    for (let count = 0; pulling; count++) {
      const note = `Note ${count}.`;
      await agent.call("save_note", { id: "1", note }).then(() => acknowledged.push(note), () => {});
      await new Promise((resolve) => setTimeout(resolve, 3));
    }
  })();
  for (let round = 0; round < 8; round++) {
    await sandbox.git(["commit", "--allow-empty", "-m", `Ours ${round}`]);
    await sandbox.git(["commit", "--allow-empty", "-m", `Theirs ${round}`], other);
    await sandbox.git(["push"], other);
    // Git gives up when a file changes under it, and may then leave its rebase begun.
    await sandbox.exec("git", ["pull", "--rebase", "--autostash"]);
    await sandbox.exec("git", ["rebase", "--abort"]);
    await sandbox.run(["doctor", "--fix"]);
  }
  pulling = false;
  await writing;
  await sandbox.ok(["doctor", "--fix"]);
  const text = sandbox.read(FEATURE);
  assert.ok(acknowledged.length > 8);
  assert.deepEqual(acknowledged.filter((note) => !text.includes(note)), []);
});

Deno.test("an approval that was withdrawn does not land when its file is rewound to it", async () => {
  await using sandbox = await landingSandbox({ land: "manual" });
  const agent = await sandbox.agent("ada");
  const { id } = await approved(agent, "One", { "new.txt": "new\n" });
  const withApproval = sandbox.read(FEATURE);
  await agent.call("reject_feature", { id, reason: "Not wanted after all." });
  sandbox.write(FEATURE, withApproval);
  await untilWarned(sandbox, /rewound/);
  await assert.rejects(agent.call("merge_feature", { id }));
  assert.deepEqual((await agent.call("get_landing_queue")).features, []);
  assert.deepEqual(await onMain(sandbox), ["a.txt"]);
});
