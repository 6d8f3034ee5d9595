import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../sdk/testing/until.ts";
import { assertAccessible, lacksChromium, launchChromium, openDashboard } from "./support/browser.ts";
import { startHost } from "./support/http.ts";
import { begin, onMain, reaches, submit } from "./support/landing.ts";
import { commit } from "./support/repository.ts";
import { workSandbox } from "./support/work.ts";

const ignore = lacksChromium("running agents from the dashboard");

Deno.test("a person runs agents from the dashboard", { ignore }, async ({ step }) => {
  await using sandbox = await workSandbox({ review: "person", config: { max_attempts: 1 } });
  await using browser = await launchChromium();
  await using dashboard = await openDashboard(browser, sandbox, { folded: true });
  const { page, problems } = dashboard;
  const ada = await sandbox.agent("ada");
  const add = async (title, more) => (await ada.call("create_feature", { title, project: "demo", ...more })).feature.id;
  const button = (name) => page.getByRole("button", { name, exact: true });
  const shows = (text, within = page) => within.getByText(text).first().waitFor();
  const views = page.getByRole("navigation", { name: "Views" });
  const go = (name) => views.getByRole("link", { name }).click();
  const card = (id) => page.locator(`.card[data-id="${id}"]`);
  const titled = (pattern) => until(`the title is ${pattern}`, async () => pattern.test(await page.title()));
  /** Presses a key once its button is ready for it. */
  async function decide(key) {
    await page.locator(`[aria-keyshortcuts="${key}"][aria-disabled="false"]`).waitFor();
    await page.keyboard.press(key);
  }

  await step(
    "the board loads in few requests, and its sidebar has three views, with the rest behind More",
    async () => {
      assert.deepEqual(await views.getByRole("link").allTextContents(), ["Inbox", "Board", "Agents"]);
      const files = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      const scripts = files.filter((name) => name.endsWith(".js"));
      assert.ok(scripts.length > 0 && scripts.length <= 5, `The board should need few scripts: ${scripts}`);
      await button("More").click();
      await go("Settings");
    },
  );

  await step("a second project is made, and set up without the console", async () => {
    await page.getByRole("link", { name: "New project" }).click();
    await page.getByLabel("Name").fill("Shop");
    await button("Create").click();
    await page.waitForURL("/settings?project=shop");
    async function save(name, fill) {
      const section = page.getByRole("region", { name, exact: true });
      await fill(section);
      await section.getByRole("button", { name: "Save" }).click();
      await section.getByText("Saved", { exact: true }).waitFor();
    }
    await save("Review and landing", (section) => section.getByLabel("It lands as").selectOption("squash"));
    await save("Limits", (section) => section.getByLabel("Features in progress").fill("7"));
    await save("Checks", async (section) => {
      await section.getByLabel("Copy into it").fill(".env");
    });
    await page.getByLabel("Dollars").fill("$2.50");
    await button("Set the budget").click();
    await shows("The project: $2.50");
    await assertAccessible(page);
    const read = async (project) => (await ada.call("get_project_status", { project })).settings;
    const [shop, demo] = [await read("shop"), await read("demo")];
    assert.deepEqual([shop.merge_style, shop.max_in_progress, demo.merge_style], ["squash", 7, "merge"]);
    assert.deepEqual((await ada.call("get_quality_config", { project: "shop" })).copy, [".env"]);
    await sandbox.ok(["trust", "--yes"]);
    await page.getByLabel("Project", { exact: true }).first().selectOption("demo");
  });

  const gate = join(sandbox.folder, "gate");
  const id = await add("narrates waits", { description: gate });

  await step("one feature is started from its card, and its agent is watched and told something", async () => {
    await go("Board");
    await card(id).hover();
    await button(`Start an agent on ${id}`).click();
    await button("Start").click();
    await shows("Running", card(id));
    await go("Agents");
    await page.getByRole("region", { name: "Timeline" }).getByRole("img", { name: /^In progress for/ }).waitFor();
    await assertAccessible(page);
    await page.getByRole("region", { name: `Building ${id}` }).getByRole("link").click();
    const log = page.getByRole("log");
    for (const text of ["I will retry <b>twice</b>.", "Edit src/retry.ts", "+let tries = 3;"]) await shows(text, log);
    await shows("Add a test", page.getByRole("region", { name: "Plan" }));
    await page.getByLabel("Tell the agent").fill("Mind the tests");
    await button("Send").click();
    await page.locator(".said").waitFor();
    await assertAccessible(page);
    Deno.writeTextFileSync(gate, "");
    await titled(/^\(1\) /);
    assert.match(JSON.stringify(sandbox.diary("reply", id)), /Mind the tests/);
    await shows("$0.25");
  });

  await step("a comment on a line reaches the agent, and the second round shows it with what is new", async () => {
    await go("Inbox");
    await shows(`Orchestra needs you ${id}: It awaits your review`);
    await button("Comment on line 1").click();
    await page.keyboard.type("Say it louder");
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await decide("e");
    await shows("Say it louder", page.getByRole("region", { name: "What was asked" }));
    const { text } = sandbox.diary("prompt", id).at(-1);
    assert.ok(text.includes(`\`${id}.txt:1\`\n\n\`\`\`diff\n+Built\n\`\`\`\n\nSay it louder`), text);
    await shows("-Built", page.getByLabel(`New in ${id}`));
    await decide("a");
    await reaches(ada, id, "done", "demo");
    await page.getByText("Orchestra needs you").waitFor({ state: "detached" });
    assert.ok((await onMain(sandbox)).includes(`${id}.txt`));
  });

  await step("a paused run takes another feature, whose requests are answered one click at a time", async () => {
    await go("Agents");
    await button("Pause").click();
    const commands = ["rm -rf one", "rm -rf two"].map((command) => ({ kind: "execute", rawInput: { command } }));
    const id = await add("requests crashes", { description: JSON.stringify(commands) });
    await go("Board");
    await card(id).press("s");
    await shows("It joins the run");
    await button("Start").click();
    await go("Agents");
    await button("Resume").click();
    await go("Board");
    await shows("Waiting", card(id));
    await go("Inbox");
    await shows("rm -rf one", page.getByRole("article"));
    await button("Allow once").dblclick({ delay: 60 });
    await shows("rm -rf two", page.getByRole("article"));
    await assertAccessible(page);
    await decide("r");
    await shows("Out of cheese", page.getByRole("article"));
    assert.deepEqual(sandbox.diary("permission").map(({ answer }) => answer), ["allow_once", "reject_once"]);
    await go("Agents");
    await button("Stop").click();
    await button("Stop every agent now?").click();
    await shows("Ended");
    await sandbox.noneLeft();
    await go("Inbox");
    await button("Try again").click();
    await shows("Nothing waits for you");
    await page.getByText("Orchestra needs you").waitFor({ state: "detached" });
    await shows("The run has ended");
  });

  await step("a proposed plan is accepted in part", async () => {
    await go("Agents");
    await page.getByLabel("Plan an idea").fill("A shop");
    await button("Plan").click();
    await page.getByRole("link", { name: "Read the proposed plan" }).click();
    await shows("It works");
    await page.getByLabel("Include").last().uncheck();
    await assertAccessible(page);
    await button("Accept 1").click();
    await shows("Second", page.getByRole("navigation", { name: "Waiting" }).filter({ hasNotText: "First" }));
    await button("Discard").click();
    await button("Move 1 to the trash?").click();
    await shows("Nothing waits for you");
    const { features } = await ada.call("list_features", { project: "demo", status: "todo" });
    assert.deepEqual(features.map(({ title }) => title), ["First"]);
  });

  await step("the inbox has every project's work, and a range of lines is quoted from side by side", async () => {
    const code = "const a = 1;\nconst b = `two`;\nconst c = 3;\n";
    const { id } = await begin(ada, "Prices", { "prices.ts": code, "a.txt": "uno\n" }, { project: "demo" });
    await submit(ada, id, { project: "demo" });
    await ada.call("create_feature", { project: "shop", title: "Cart" });
    await ada.call("ask_question", { project: "shop", id: "1", question: "Which currency?", options: ["Euro"] });
    await titled(/^\(2\) Inbox/);
    await button("Side by side").click();
    assert.match(await page.locator(".sides").first().textContent(), /^-one\+uno$/);
    const file = page.locator(".patch-file", { hasText: "prices.ts" });
    assert.equal(await file.locator("[data-token=keyword]").first().textContent(), "const");
    await file.getByRole("button", { name: "Comment on line 2" }).click();
    await file.getByRole("button", { name: "Comment on line 3" }).click({ modifiers: ["Shift"] });
    await page.getByLabel("Your comment on prices.ts:2-3").fill("Name these");
    await page.keyboard.press("Escape");
    await page.keyboard.press("k");
    await button("Euro").click();
    await shows("1 comment goes with your verdict");
    await decide("e");
    await titled(/^Inbox/);
    const { review_comments: comments } = await ada.call("set_current_feature", { project: "demo", id });
    assert.equal(comments, "`prices.ts:2-3`\n\n```diff\n+const b = `two`;\n+const c = 3;\n```\n\nName these");
    assert.match((await ada.call("list_notes", { project: "shop", id: "1" })).notes[0].text, /Euro/);
  });

  await step("an interrupted run is carried on, one agent is stopped, and the run is finished", async () => {
    const id = await add("waits", { description: join(sandbox.folder, "never") });
    const waits = (count) => until("its agent waits", () => sandbox.diary("waiting", id).length >= count, 120_000);
    await page.goto("/board?project=demo");
    await card(id).press("s");
    await button("Start").click();
    await waits(1);
    await go("Agents");
    await sandbox.ok(["stop"]);
    await startHost(sandbox);
    await button("Carry on").click();
    await waits(2);
    await page.getByRole("region", { name: `Building ${id}` }).getByRole("link").click();
    await button("Stop its agent").click();
    await button("Stop it now?").click();
    await button("Start an agent").waitFor();
    await go("Agents");
    await button("Finish").click();
    await button("End after these turns?").click();
    await shows("Ended");
    await sandbox.noneLeft();
  });

  await step("cards say which is being checked on its base, and which is queued behind it", async () => {
    const hold = join(sandbox.folder, "hold");
    const command = `while test -e ${hold}; do sleep 0.1; done`;
    sandbox.write(
      ".projects/demo/tools.quality/checks.trust.json",
      JSON.stringify({ checks: [{ name: "t", command }] }),
    );
    await sandbox.ok(["trust", "--yes"]);
    const bob = await sandbox.agent("bob");
    const ids = [];
    for (const name of ["left", "right"]) {
      ids.push((await begin(bob, name, { [name]: "" }, { project: "demo" })).id);
      await submit(bob, ids.at(-1), { project: "demo" });
    }
    // On a base that has moved, the checks run again.
    await commit(sandbox, sandbox.root, { "moved.txt": "" });
    Deno.writeTextFileSync(hold, "");
    for (const id of ids) {
      await page.goto(`/review/${id}?project=demo`);
      await decide("a");
      await reaches(bob, id, "approved", "demo");
    }
    await go("Board");
    await shows("Checking", card(ids[0]));
    await shows("Queued", card(ids[1]));
    Deno.removeSync(hold);
    await reaches(bob, ids[1], "done", "demo");
  });
  assert.deepEqual(problems, []);
});
