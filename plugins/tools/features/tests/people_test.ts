import assert from "node:assert/strict";
import { until } from "@orchestra/sdk/testing";
import { BOB, ids, pathOf, PERSON, startBoard } from "./board.ts";

Deno.test("an agent's edit never erases, or ticks in place of, what it has not read", async () => {
  await using board = await startBoard();
  const id = await board.create("Lamp", { description: "Bright.", criteria: ["Glows"] });
  await board.get(id);
  await board.call("update_feature", { id, description: "Brighter." });
  await board.put(
    pathOf(id),
    board.text(id).replace("Brighter.", "Brighter.\n\nNever red.").replace("- [ ] Glows", "- [ ] Safe\n- [ ] Glows"),
  );
  await board.call("update_feature", { id, priority: "high" });
  await board.call("get_feature", { id }, { relayed: true });
  await board.refused(
    "update_feature",
    { id, description: "Mine.", check: [1] },
    "conflict",
    /Never red[^]*1\. Safe\n2\. Glows/,
  );
  assert.match(board.text(id), /Never red[^]*\[ \] Safe/);
  await board.call("update_feature", { id, check: [2] });
  await board.call("update_feature", { id, description: "Never read it." }, BOB);
});

Deno.test("a note reaches the holder once, and a hand-in is never the first to carry it", async () => {
  await using board = await startBoard();
  const id = await board.create("Lamp");
  await board.call("save_note", { id, note: "Before the claim" }, PERSON);
  const claim = await board.call("get_next_feature", { claim: true });
  assert.deepEqual([/Before the claim/.test(claim.briefing), claim.messages], [true, undefined]);
  await board.call("save_note", { id, note: "My own" });
  await board.call("save_note", { id, note: "Mind the cable" }, BOB);
  assert.equal((await board.call("list_features", {}, { relayed: true })).messages, undefined);
  const { messages } = await board.call("advance_feature", { id, evidence: "Wrote it" });
  assert.deepEqual(messages, [{ id, project: "demo", from: "bob", text: "Mind the cable" }]);
  await board.put(pathOf(id), board.text(id).replace("## Log", "STOP\n\n## Log"));
  await board.refused("advance_feature", { id, evidence: "Ran it" }, "failed_precondition", /must read first: STOP/);
  assert.equal((await board.call("advance_feature", { id, evidence: "Ran it" })).messages, undefined);
  assert.deepEqual(ids((await board.call("list_features", { assignee: "me" })).features), [id]);
});

Deno.test("a question frees its agent, and only a person's answer brings the feature back", async () => {
  await using board = await startBoard();
  const [id, other] = [await board.create("Lamp"), await board.create("Desk")];
  await board.call("set_wip_limits", { max_per_assignee: 1 });
  await board.call("set_current_feature", { id });
  await board.call("ask_question", { id, question: "Which colour?", options: ["Red", "Blue"] });
  await board.refused("advance_feature", { id, evidence: "Guessed" }, "failed_precondition", /waits for a person/);
  assert.deepEqual((await board.call("list_questions")).features[0].options, ["Red", "Blue"]);
  await board.finish(other);

  const waiting = board.call("get_next_feature", { claim: true, wait: 30 });
  await board.refused("answer_question", { id, answer: "Red" }, "permission_denied", /Only a person/, BOB);
  await board.refused(
    "answer_question",
    { id, answer: "Yes", question: "Another?" },
    "conflict",
    /Which colour/,
    PERSON,
  );
  await board.call("answer_question", { id, answer: "Blue" }, PERSON);
  const reply = await waiting;
  assert.equal(reply.feature.id, id);
  assert.match(reply.messages[0].text, /Answer: Blue/);
  await board.refused("answer_question", { id, answer: "Red" }, "failed_precondition", /no question/, PERSON);
  assert.equal((await board.call("get_next_feature")).feature, null);
});

Deno.test("work whose holder has gone is named, and is offered at once when it is sent back", async () => {
  await using board = await startBoard();
  const [id, dropped] = [await board.create("Lamp"), await board.create("Dropped")];
  await board.create("Behind it", { depends_on: [dropped] });
  await board.call("reject_feature", { id: dropped, reason: "No" });
  await board.call("set_current_feature", { id: await board.create("Desk") }, BOB);
  await board.handIn(id, BOB);
  await board.disconnect("bob");
  await until("the claim lapses", async () => (await board.call("get_project_status")).gone?.length);
  const { reason } = await board.call("get_next_feature");
  assert.match(reason, /held by bob, who has gone.*FEAT-004.*Stuck behind the rejected FEAT-002: FEAT-003/);
  assert.deepEqual((await board.call("get_project_status")).gone, ["bob"]);
  assert.ok((await board.call("check_project")).findings.some(({ kind }) => kind === "stuck"));
  await board.call("submit_review", { id, verdict: "needs-edits", note: "Too dim" });
  const { feature, review_comments } = await board.call("get_next_feature", { claim: true });
  assert.deepEqual([feature.id, feature.assignee, review_comments], [id, "ada", "Too dim"]);
});

Deno.test("the criteria of a part that is given up return to its parent, which is then ordinary work", async () => {
  for (const [tool, args] of [["delete_feature", {}], ["reject_feature", { reason: "Too hard" }]]) {
    await using board = await startBoard();
    const id = await board.create("Lamp", { criteria: ["Easy", "Hard"] });
    const parts = [{ title: "Easy", criteria: ["Easy"] }, { title: "Hard", criteria: ["Hard", "Harder"] }];
    await board.call("split_feature", { id, parts });
    await board.call(tool, { id: `${id}b`, ...args });
    await board.call("update_feature", { id: `${id}a`, check: [1] });
    await board.finish(`${id}a`);
    const { status, criteria } = await board.get(id);
    assert.deepEqual([status, criteria.map(({ text, done }) => `${text} ${done}`)], ["todo", [
      "Easy true",
      "Hard false",
      "Harder false",
    ]]);
    await board.call("update_feature", { id, check: [2, 3] });
    assert.equal((await board.feature("advance_feature", { id })).status, "in-progress");
  }
});

Deno.test("rejecting a parent rejects its open parts", async () => {
  await using board = await startBoard();
  const id = await board.create("Lamp");
  await board.call("split_feature", { id, parts: [{ title: "A" }, { title: "B" }] });
  await board.finish(`${id}a`);
  await board.call("reject_feature", { id, reason: "No" });
  assert.deepEqual((await board.call("list_features")).features.map(({ status }) => status), [
    "rejected",
    "done",
    "rejected",
  ]);
});

Deno.test("a lock that was refused is among its feature's conflicts", async () => {
  await using board = await startBoard();
  const [id, other] = [await board.create("Lamp"), await board.create("Desk")];
  await board.call("set_current_feature", { id });
  await board.call("set_current_feature", { id: other }, BOB);
  await board.call("lock_files", { id: other, files: ["src"] }, BOB);
  await board.refused("lock_files", { id, files: ["src/a.ts"] }, "conflict", /locked/);
  assert.deepEqual((await board.call("check_conflicts", { id })).conflicts.map(({ file, other }) => [file, other]), [[
    "src/a.ts",
    other,
  ]]);
});

Deno.test("an agent cannot shed a project's limits by deleting it", async () => {
  await using board = await startBoard();
  await board.create("Lamp");
  await board.call("update_project", { context_budget: 1000 });
  await board.refused("delete_project", { confirm: true }, "permission_denied", /context_budget is 1000/);
  await board.call("create_project", { name: "side" });
  assert.equal((await board.call("get_project_status", { project: "side" })).settings.context_budget, 1000);
  await board.call("delete_project", { project: "demo", confirm: true }, PERSON);
});
