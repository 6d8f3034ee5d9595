import assert from "node:assert/strict";
import { until } from "@orchestra/sdk/testing";
import { BOB, ids, pathOf, PERSON, startBoard } from "./board.ts";

Deno.test("a feature goes through every gate, each refusal lists all that is missing, and each step is logged", async () => {
  await using board = await startBoard();
  const id = await board.create("A", { status: "backlog", criteria: ["One", "Two"] });
  const advance = async (evidence) => (await board.feature("advance_feature", { id, evidence })).status;
  await board.refused("set_current_feature", { id }, "failed_precondition", /it is backlog/);
  assert.deepEqual([await advance(), await advance()], ["todo", "in-progress"]);
  await board.refused("advance_feature", { id, evidence: " " }, "failed_precondition", /evidence is required/);
  await board.refused("request_review", { id, evidence: "x" }, "failed_precondition", /not in-testing/);
  assert.equal(await advance("Wrote it"), "in-testing");
  await board.refused(
    "advance_feature",
    { id },
    "failed_precondition",
    /evidence.*criterion 1 .*"One".*criterion 2 .*"Two"/,
  );
  const status = await board.call("get_workflow_status", { id });
  assert.deepEqual([status.next, status.missing.length], ["in-review", 3]);
  await board.refused("submit_review", { id, verdict: "approved" }, "failed_precondition", /not in-review/);
  await board.call("update_feature", { id, check: [1, 2] });
  assert.equal((await board.feature("request_review", { id, evidence: "Ran it" })).status, "in-review");
  await board.refused("advance_feature", { id, evidence: "x" }, "failed_precondition", /only submit_review/);
  assert.equal(
    (await board.feature("submit_review", { id, verdict: "needs-edits", note: "Again" }, BOB)).status,
    "needs-edits",
  );
  assert.equal((await board.finish(id)).status, "done");
  await board.refused("advance_feature", { id }, "failed_precondition", /it is done/);
  assert.equal((await board.call("get_workflow_status")).counts.done, 1);

  const { log } = await board.get(id);
  assert.deepEqual([log[2].actor, log[2].summary, log[2].text], ["ada", "in-progress → in-testing", "Wrote it"]);
  assert.match(log.at(-1).summary, /in-review → done \(self-approved/);
  await until(
    "reviews are announced",
    () => board.events.filter(({ topic }) => topic === "review.requested").length === 2,
  );
});

Deno.test("a rejected feature loses its claim, and returns through the backlog", async () => {
  await using board = await startBoard();
  const id = await board.create("A");
  await board.call("set_current_feature", { id });
  await board.refused("reject_feature", { id }, "invalid_argument", /"reason" is required/);
  const { status, assignee } = await board.feature("reject_feature", { id, reason: "Not needed" });
  assert.deepEqual([status, assignee], ["rejected", undefined]);
  await board.refused("reject_feature", { id, reason: "Again" }, "failed_precondition", /already rejected/);
  assert.equal((await board.feature("advance_feature", { id })).status, "backlog");
});

Deno.test("the next feature is one sent back, then the most urgent, then the oldest", async () => {
  await using board = await startBoard();
  for (const priority of ["low", "high", "high", "medium"]) {
    await board.create(priority, { priority, labels: priority });
  }
  await board.create("Blocked", { priority: "critical", depends_on: 4 });
  await board.call("assign_feature", { id: await board.create("Reserved", { priority: "critical" }), assignee: "bob" });
  await board.handIn(1);
  await board.call("submit_review", { id: 1, verdict: "needs-edits" });
  assert.equal((await board.feature("get_next_feature", { label: "medium" })).status, "todo");
  const order = [];
  while (order.length < 4) order.push((await board.feature("get_next_feature", { claim: true })).id);
  assert.deepEqual(order, ["FEAT-001", "FEAT-002", "FEAT-003", "FEAT-004"]);
  assert.deepEqual(await board.call("get_next_feature"), {
    feature: null,
    reason: "Nothing is ready to start: 1 blocked, 1 assigned to others, 4 being worked on",
  });
  await board.refused("set_current_feature", { id: 6 }, "conflict", /assigned to bob/);
  assert.equal((await board.feature("get_next_feature", { claim: true }, BOB)).id, "FEAT-006");
});

Deno.test("a claim holds against others until its holder disconnects, and then a takeover is logged", async () => {
  await using board = await startBoard();
  const id = await board.create("A");
  await board.call("set_current_feature", { id, assignee: "alice" });
  const parts = [{ title: "a" }, { title: "b" }];
  for (
    const [tool, args] of [
      ["set_current_feature"],
      ["set_current_feature", { assignee: "alice" }],
      ["advance_feature", { evidence: "x" }],
      ["assign_feature", { assignee: "bob" }],
      ["split_feature", { parts }],
    ]
  ) {
    await board.refused(tool, { id, ...args }, "conflict", /claimed by alice/, BOB);
  }
  await board.refused("set_current_feature", { id, assignee: "other" }, "conflict", /claimed by alice/);
  await board.call("advance_feature", { id, evidence: "The connection that claimed it goes on" });
  await board.disconnect("ada");
  assert.equal(await board.feature("get_next_feature", {}, BOB), null);
  assert.equal((await board.feature("set_current_feature", { id }, BOB)).assignee, "bob");
  assert.match(board.text(id), /bob took over from alice/);
  assert.equal((await board.feature("unassign_feature", { id }, BOB)).status, "todo");
});

Deno.test("a claim lapses after its holder leaves or, with no connection, last called", async () => {
  await using board = await startBoard();
  const shell = { name: "shell", transient: true };
  await board.create("A");
  await board.call("set_current_feature", { id: 1 }, shell);
  await board.refused("set_current_feature", { id: 1 }, "conflict", /claimed by shell/);
  await board.call("update_project", { claim_minutes: 0.001 });
  await board.call("list_features", {}, shell);
  await until("the shell's claim lapses", () => board.feature("get_next_feature", { claim: true }));
  assert.equal(await board.feature("get_next_feature", {}, BOB), null);
  await board.disconnect("ada");
  assert.equal(
    (await until("the claim lapses", () => board.feature("get_next_feature", { claim: true }, BOB))).assignee,
    "bob",
  );
});

Deno.test("who may review goes by the stamped caller", async () => {
  await using board = await startBoard();
  const approve = { id: 1, verdict: "approved" };
  await board.call("update_project", { review: "other" });
  await board.handIn(await board.create("A"));
  await board.call("unassign_feature", { id: 1 });
  await board.refused("submit_review", approve, "permission_denied", /ada worked on it/);
  assert.equal((await board.feature("submit_review", approve, BOB)).status, "done");

  await board.call("update_project", { review: "person" });
  await board.handIn(await board.create("B"));
  await board.refused("submit_review", { ...approve, id: 2 }, "permission_denied", /only a person/, BOB);
  await board.call("update_feature", { id: 2, criteria: ["Added late"] });
  await board.refused("submit_review", { ...approve, id: 2 }, "failed_precondition", /Added late/, PERSON);
  await board.call("update_feature", { id: 2, check: 1 });
  assert.equal((await board.feature("submit_review", { ...approve, id: 2 }, PERSON)).status, "done");
});

Deno.test("reviewers see the evidence, the order, and criteria dropped by tool or by hand", async () => {
  await using board = await startBoard();
  await board.handIn(await board.create("A"));
  const id = await board.create("B", { criteria: ["Easy", "Hard", "Harder"] });
  await board.create("C", { depends_on: id });
  await board.call("set_current_feature", { id });
  await board.call("update_feature", { id, criteria: ["Easy", "Harder"], check: 1 });
  await board.put(pathOf(id), board.text(id).replace("- [ ] Harder\n", ""));
  await board.handIn(id);
  const { features: [first] } = await board.call("get_pending_reviews");
  assert.deepEqual([first.id, first.evidence.map(({ text }) => text), first.dropped_criteria], [id, [
    "Wrote it",
    "Ran it",
  ], ["Hard", "Harder"]]);
  const { features } = await board.call("get_review_queue");
  assert.deepEqual(features.map(({ id, unblocks, waiting_minutes }) => [id, unblocks, waiting_minutes]), [[id, [
    "FEAT-003",
  ], 0], ["FEAT-001", [], 0]]);
});

Deno.test("WIP limits hold overall and for each assignee, even against a change not yet heard of", async () => {
  await using board = await startBoard();
  for (const title of "ABCD") await board.create(title);
  await board.refused("set_wip_limits", {}, "invalid_argument", /Give max_in_progress/);
  await board.call("set_wip_limits", { max_in_progress: 2, max_per_assignee: 1 });
  await board.call("set_current_feature", { id: 1 });
  await board.refused("set_current_feature", { id: 2 }, "failed_precondition", /each assignee is 1/);
  assert.deepEqual([
    (await board.call("check_wip_limit")).allowed,
    (await board.call("check_wip_limit", {}, BOB)).allowed,
  ], [false, true]);
  board.emit = () => {};
  board.store.put(pathOf("FEAT-004"), board.text("FEAT-004").replace("todo", "in-progress"));
  await board.refused("set_current_feature", { id: 2 }, "failed_precondition", /WIP limit is 2/, BOB);
  assert.match((await board.call("get_next_feature", { claim: true }, BOB)).reason, /WIP limit is 2/);
  await board.call("set_wip_limits", { max_in_progress: 0 });
  assert.deepEqual(await board.call("get_wip_limits"), {
    max_in_progress: null,
    max_per_assignee: 1,
    in_progress: 2,
    by_assignee: { ada: 1, "(unassigned)": 1 },
  });
});

Deno.test("a feature past the context budget is not started, and a split shares out its criteria", async () => {
  await using board = await startBoard({ fileSizes: { a: 400_000, b: 400_000 } });
  const id = await board.create("Big", { files: ["a", "b"], criteria: ["1", "2", "3", "4", "5"], priority: "high" });
  const after = await board.create("After", { depends_on: id });
  await board.refused(
    "set_current_feature",
    { id },
    "failed_precondition",
    /about 200\d{3} tokens, past the context budget of 180000/,
  );
  assert.match((await board.call("get_next_feature")).reason, /1 past the context budget/);
  await board.refused("split_feature", { id, parts: [{ title: "Only" }] }, "invalid_argument", /at least 2/);

  const parts = [{ title: "a", criteria: ["3"], files: ["a"] }, { title: "b" }, { title: "c" }];
  const { children } = await board.call("split_feature", { id, parts, ordered: true });
  assert.deepEqual(children.map(({ id, priority, blocked_by }) => [id, priority, blocked_by]), [
    ["FEAT-001a", "high", []],
    ["FEAT-001b", "high", ["FEAT-001a"]],
    ["FEAT-001c", "high", ["FEAT-001b"]],
  ]);
  await board.refused("set_current_feature", { id }, "failed_precondition", /it was split/);
  await board.refused("delete_feature", { id }, "failed_precondition", /delete its parts first/);
  await board.refused(
    "add_dependency",
    { id: "1a", depends_on: after },
    "failed_precondition",
    /FEAT-001a → FEAT-002 → FEAT-001 → FEAT-001a/,
  );
  const shares = [];
  for (const child of ids(children)) {
    assert.equal((await board.feature("get_next_feature")).id, child);
    const { criteria } = await board.get(child);
    shares.push(criteria.map(({ text }) => text).join(""));
    await board.call("update_feature", { id: child, check: criteria.map((_, index) => index + 1) });
    await board.finish(child);
  }
  assert.deepEqual([shares, (await board.get(id)).status, (await board.get(after)).blocked_by], [
    ["3", "12", "45"],
    "done",
    [],
  ]);
  await board.refused("split_feature", { id, parts }, "failed_precondition", /it is done/);
});

Deno.test("dependencies block, refuse cycles with their path, and give the graph", async () => {
  await using board = await startBoard();
  await board.create('A "]; click');
  await board.create("B", { depends_on: 1 });
  await board.create("C", { depends_on: 2 });
  await board.create("D");
  assert.deepEqual((await board.feature("add_dependency", { id: 4, depends_on: 1 })).blocked_by, ["FEAT-001"]);
  await board.refused(
    "add_dependency",
    { id: 1, depends_on: 3 },
    "failed_precondition",
    /FEAT-001 → FEAT-003 → FEAT-002 → FEAT-001/,
  );
  await board.refused("add_dependency", { id: 1, depends_on: 1 }, "failed_precondition", /FEAT-001 → FEAT-001/);
  await board.refused("set_current_feature", { id: 2 }, "failed_precondition", /waits on FEAT-001/);
  const graph = await board.call("get_dependency_graph");
  assert.deepEqual([graph.nodes.length, graph.edges.length, graph.critical_path], [4, 3, [
    "FEAT-001",
    "FEAT-002",
    "FEAT-003",
  ]]);
  assert.match(graph.mermaid, /FEAT_001\["FEAT-001 A #34;#93;#59; click"\][^]*FEAT_001 --> FEAT_002/);
  await board.call("set_estimate", { id: 4, estimate: "XL" });
  assert.deepEqual((await board.call("get_dependency_graph")).critical_path, ["FEAT-001", "FEAT-004"]);
  assert.deepEqual(ids((await board.call("get_dependency_graph", { id: 2 })).nodes).sort(), [
    "FEAT-001",
    "FEAT-002",
    "FEAT-003",
  ]);
  assert.deepEqual((await board.feature("remove_dependency", { id: 4, depends_on: 1 })).depends_on, []);
  await board.refused("remove_dependency", { id: 4, depends_on: 1 }, "not_found", /dependencies are: none/);
  await board.finish(1);
  assert.deepEqual(ids((await board.call("get_blocked_features")).features), ["FEAT-003"]);
});

Deno.test("progress counts each day from the logs", async () => {
  const day = (ago) => new Date(Date.now() - ago * 86_400_000).toISOString();
  const done = `---\nstatus: done\ncreated_at: ${day(2)}\n---\n# A\n## Log\n- ${day(1)} **ada** in-review → done\n`;
  await using board = await startBoard({ documents: { [pathOf("FEAT-001")]: done } });
  await board.create("B");
  const { total, percent, burn_up } = await board.call("get_progress", { flow: true });
  assert.deepEqual([total, percent, burn_up.map(({ total, done }) => [total, done])], [2, 50, [[1, 0], [1, 1], [
    2,
    1,
  ]]]);
  assert.equal(burn_up[0].counts["in-review"], 1);
});
