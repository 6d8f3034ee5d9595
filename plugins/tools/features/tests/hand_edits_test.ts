import assert from "node:assert/strict";
import { pathOf, startBoard } from "./board.ts";

const PROJECT = "projects/demo/project.md";
const meta = (fields) => `<!-- META\n${JSON.stringify(fields, null, 2)}\nMETA -->\n`;
const yaml = (fields) => `---\n${Object.entries(fields).map((pair) => pair.join(": ")).join("\n")}\n---\n`;
const withFeature = (text) => startBoard({ documents: { [pathOf("FEAT-001")]: text } });

Deno.test("a header counts below a licence, a formatter's comment or a title, and is edited where it is", async () => {
  const preambles = [
    "<!-- SPDX-License-Identifier: MIT -->\n",
    "\ufeff<!--\n  Copyright\n-->\n\n<!-- prettier-ignore -->\n",
    "[//]: # (generated)\n\n",
    "# Lamp\n\n",
  ];
  const cases = [
    ...preambles.flatMap((above) => [[above, meta], [above, yaml]]),
    ["---\ntags: [plan]\n---\n\n", meta],
    ["<!-- MIT --> ", meta],
  ];
  for (const [above, header] of cases) {
    const documents = {
      [PROJECT]: `${above}${header({ review: "person" })}`,
      [pathOf("FEAT-001")]: `${above}${header({ title: "Lamp", status: "done", version: 1 })}\n## Context\nLight\n`,
    };
    await using board = await startBoard({ documents });
    const { settings, warnings } = await board.call("get_project_status");
    assert.deepEqual([settings.review, warnings], ["person", undefined], above);
    const { status, title } = await board.feature("update_feature", { id: 1, title: "Torch" });
    assert.deepEqual([status, title], ["done", "Torch"], above);
    assert.ok(board.text("FEAT-001").startsWith(above.replace("Lamp", "Torch")));
    assert.equal(board.text("FEAT-001").match(/status/g).length, 1);
  }
});

Deno.test("a slip in project.md is named, and keeps the gates shut", async () => {
  const good = meta({ name: "demo", review: "person" });
  const slips = [
    ["", /empty/],
    ["<!-- ME", /missing or damaged/],
    [good.replace("<!-- META", "<!- META"), /never begins/],
    ["review: person\n---\n# Demo\n", /missing or damaged/],
    [`# Demo\n\n## Notes\n\n${good}`, /below a section/],
    [meta({ reveiw: "person" }), /Did you mean review/],
    [meta({ review_policy: "person" }), /Did you mean review/],
    [meta({ max_in_progres: 1 }), /Did you mean max_in_progress/],
    [meta({ settings: { review: "person" } }), /Move review out of settings/],
    ["---\nreview:\n---\n", /review must be one of/],
    ["---\nreview: person\nreview: any\n---\n", /given twice/],
    [`${meta({ name: "demo" })}\n${good}`, /not in the header/],
  ];
  for (const [text, message] of slips) {
    await using board = await startBoard({ documents: { [PROJECT]: text, [pathOf("FEAT-001")]: "# Lamp\n" } });
    await board.refused("set_current_feature", { id: 1 }, "failed_precondition", message);
    assert.match((await board.call("check_project")).findings[0].message, /project\.md:\d+: /);
  }
});

Deno.test("a project's own fields and prose are no slip", async () => {
  const own = meta({ preview: true, reviewers: ["ada"], budget: "small", description: "review: any" });
  for (const text of [`${own}\n# Demo\n\nReview: on Fridays\n`, "# Demo\n\nAbout it.\n"]) {
    await using board = await startBoard({ documents: { [PROJECT]: text, [pathOf("FEAT-001")]: "# Lamp\n" } });
    assert.equal((await board.feature("set_current_feature", { id: 1 })).status, "in-progress");
  }
});

Deno.test("a finished or blocked feature with a damaged header is not offered as work", async () => {
  for (const text of ["status: done\n---\n# Lamp\n", yaml({ stauts: "done" }), meta({ depend_on: ["FEAT-002"] })]) {
    await using board = await withFeature(text);
    assert.equal(await board.feature("get_next_feature"), null);
    assert.match((await board.call("list_features")).warnings[0], /FEAT-001\.md:\d/);
  }
});

const LIGHTS = "- [x] It lights up\n  within a second\n\n  ```\n  lamp on\n  ```\n";
const DIMS = "* [ ] It dims in steps\n\t- to 10%\n";
const LAMP = `${yaml({ status: "todo" })}# Lamp\n\n## Definition of Done\n${LIGHTS}${DIMS}\nSee the manual.\n`;

Deno.test("details stay with their criterion when others are inserted, removed, moved or reworded", async () => {
  const cases = [
    [["New", "It lights up", "It dims in steps"], `- [ ] New\n${LIGHTS}${DIMS}`],
    [["It lights up", "New", "It dims in steps"], `${LIGHTS}- [ ] New\n${DIMS}`],
    [["It dims in steps", "New"], `${DIMS}- [ ] New\n`],
    [["It dims in steps", "It lights up"], DIMS + LIGHTS],
    [["It lights up", "Dimmable"], LIGHTS + DIMS.replace("It dims in steps", "Dimmable")],
    [["It dims in ten steps"], DIMS.replace("in steps", "in ten steps")],
    [["One", "Two"], "- [ ] One\n- [ ] Two\n"],
  ];
  for (const [criteria, expected] of cases) {
    for (const end of ["\n", "\r\n"]) {
      await using board = await withFeature(LAMP.replaceAll("\n", end));
      await board.call("update_feature", { id: 1, criteria });
      const [, section] = /Done\r?\n([^]*?)\r?\nSee the manual/.exec(board.text("FEAT-001"));
      assert.equal(section, expected.replaceAll("\n", end));
    }
  }
});

Deno.test("a removed criterion is logged with its details, also before work begins", async () => {
  await using board = await withFeature(LAMP);
  await board.call("update_feature", { id: 1, criteria: ["It lights up"] });
  const { log, dropped_criteria } = await board.get(1);
  assert.deepEqual([log.map(({ text }) => text), dropped_criteria], [["- It dims in steps\n\t- to 10%"], []]);
});

Deno.test("numbers given as criteria are refused", async () => {
  await using board = await withFeature(LAMP);
  for (const criteria of [2, "1,2", [1, 2]]) {
    await board.refused("update_feature", { id: 1, criteria }, "invalid_argument", /use check/);
  }
  assert.equal(board.text("FEAT-001"), LAMP);
});

Deno.test("a description is replaced where it stands, and nothing beside it", async () => {
  const header = yaml({ description: "Old words.", status: "todo" });
  const files = [
    `${header}\n# Lamp\n\nOld words.\n`,
    `${header}\n# Lamp\n\nOld words.\n\n---\nKept\n`,
    `${header}\n# Lamp\n\n## Context\nOld words.\n`,
    "# Lamp\r\n\r\nOld words.\r\n\r\n## Other\r\nKept\r\n",
    "# Lamp\nOld words.\n\n### Acceptance criteria\n- [ ] Kept\n",
    "Old words.",
  ];
  for (const file of files) {
    await using board = await withFeature(file);
    for (const description of ["First\n\n## Not a section", "New"]) {
      await board.call("update_feature", { id: 1, description });
      assert.equal((await board.get(1)).description, description, file);
    }
    const text = board.text("FEAT-001");
    assert.doesNotMatch(text, /Old words|First/);
    for (const word of ["Kept", "## Context"]) assert.equal(text.includes(word), file.includes(word), text);
  }
});

Deno.test("closing a feature's ticket does not take it past the project's checks", async () => {
  const documents = { [pathOf("FEAT-001")]: "# Lamp\n" };
  const gates = { close: () => ({ unmet: ["the project has checks"] }) };
  await using board = await startBoard({ documents, gates });
  const args = { id: 1, if_revision: (await board.get(1)).revision, status: "done", moved_by: "closed" };
  assert.equal((await board.feature("sync_feature", args, { plugin: "integration.tracker" })).status, "in-review");
});
