import assert from "node:assert/strict";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { until } from "../sdk/testing/mod.ts";
import { assertAccessible, lacksChromium } from "./support/browser.ts";
import { EXTENSION, openExtension, servePage } from "./support/extension.ts";
import { startHost } from "./support/http.ts";
import { Sandbox } from "./support/sandbox.ts";

const ignore = lacksChromium("the extension's tests");
const SELECTION = "Pay now\n```\n## Log\n![x](https://example.com/x.png)";

Deno.test("the zip is the folder, which asks for no site and lets no page in", () => {
  const zipped = { ...unzipSync(Deno.readFileSync(`${EXTENSION}.zip`)) };
  const names = [...Deno.readDirSync(EXTENSION)].map(({ name }) => name);
  assert.deepEqual(zipped, Object.fromEntries(names.map((name) => [name, Deno.readFileSync(join(EXTENSION, name))])));
  const manifest = JSON.parse(Deno.readTextFileSync(join(EXTENSION, "manifest.json")));
  assert.deepEqual(manifest.permissions, ["activeTab", "alarms", "scripting", "sidePanel", "storage"]);
  assert.deepEqual(manifest.externally_connectable, { ids: [] });
  assert.doesNotMatch(Object.keys(manifest).join(), /host_permissions|content_scripts|web_accessible_resources/);
});

Deno.test("only a person pairs an extension, and its token works from that extension alone", async ({ step }) => {
  await using sandbox = new Sandbox();
  const { url, tokens } = await startHost(sandbox);
  const [own, other] = ["a".repeat(32), "b".repeat(32)];
  const key = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode("secret"))).toHex();
  async function status(method, path, token, origin) {
    const headers = { authorization: `Bearer ${token}`, ...origin && { origin } };
    const response = await fetch(url + path, { method, headers });
    await response.body.cancel();
    return response.status;
  }
  const ticket = (token, origin) => status("POST", "/chrome/ticket", token, origin);
  const pair = (token, origin) => status("PUT", `/api/extensions/${own}/${key}`, token, origin);

  assert.equal(await ticket("secret", `chrome-extension://${own}`), 401);
  assert.deepEqual([await pair(tokens.agent), await pair(tokens.person, `chrome-extension://${own}`)], [401, 403]);
  assert.equal(await pair(tokens.person), 200);
  assert.equal(await ticket("secret", `chrome-extension://${own}`), 200);
  assert.equal(await ticket(key, `chrome-extension://${own}`), 401);
  assert.equal(await ticket("secret", `chrome-extension://${other}`), 401);
  assert.deepEqual([await ticket("secret", "https://example.com"), await ticket("secret")], [403, 403]);
  assert.equal(await status("POST", "/api/ticket", "secret"), 401);

  await step("its badge is counted with no more calls when the backlog is long", async () => {
    async function listCalls() {
      const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${tokens.agent}` } });
      const counts = (await metrics.text()).matchAll(/_count\{.*(?:list|query)_features"\} (\d+)/g);
      return counts.reduce((sum, [, count]) => sum + Number(count), 0);
    }
    async function countBadge() {
      const before = await listCalls();
      const headers = { authorization: "Bearer secret", origin: `chrome-extension://${own}` };
      const { total } = await (await fetch(`${url}/chrome/waiting`, { method: "POST", headers })).json();
      return { total, calls: await listCalls() - before };
    }
    const agent = await sandbox.agent();
    await agent.call("create_feature", { title: "Proposed", status: "backlog", labels: ["plan-0a1b2c"] });
    const { calls } = await countBadge();
    assert.ok(calls > 0);
    const features = Array.from({ length: 500 }, (_, index) => ({ title: `Later ${index}`, status: "backlog" }));
    await agent.call("create_features", { features });
    assert.deepEqual(await countBadge(), { total: 1, calls });
  });
});

Deno.test("a screenshot must be a JPEG, and is read only from its own folder", async () => {
  await using sandbox = new Sandbox();
  await sandbox.call("create_feature", { title: "A" });
  await assert.rejects(sandbox.call("save_screenshot", { data: btoa("<svg/>") }), /not a JPEG/);
  await assert.rejects(sandbox.call("save_screenshot", { data: "A" }), /must be base64/);
  const ofBytes = (count) => ({ data: new Uint8Array(count).fill(0xff).with(1, 0xd8).toBase64() });
  const { name } = await sandbox.call("save_screenshot", ofBytes(4 << 20));
  assert.deepEqual(sandbox.list(".projects/screenshots"), [name]);
  await assert.rejects(sandbox.call("save_screenshot", ofBytes((4 << 20) + 1)), /4 MiB/);
  await assert.rejects(sandbox.call("get_screenshot", { name: "../demo/project.md" }), /screenshots\/project.md/);
});

Deno.test("the extension pairs, makes a feature from a page, and approves a review", { ignore }, async () => {
  await using sandbox = new Sandbox();
  let host = await startHost(sandbox);
  const agent = await sandbox.agent("ada");
  await agent.call("create_feature", { title: "Retry failed payments", labels: ["billing"] });
  await using shop = servePage("Checkout <b>", SELECTION);
  await using browser = await openExtension(sandbox);
  const { context, panel, problems } = browser;

  await panel.getByLabel("Address").fill("https://example.com");
  await panel.getByRole("button", { name: "Pair" }).click();
  await panel.getByRole("alert").waitFor();
  await browser.shoot(panel, "pair");
  await using other = servePage("Not a host", "");
  await panel.getByLabel("Address").fill(other.url);
  await panel.getByRole("button", { name: "Pair" }).click();
  await panel.getByText("No Orchestra host answers").waitFor();
  await panel.getByLabel("Address").fill(`${host.url}/#token=${host.tokens.person}`);
  const [refusing] = await Promise.all([context.waitForEvent("page"), panel.getByLabel("Address").press("Enter")]);
  await refusing.getByRole("button", { name: "Refuse" }).click();
  await panel.getByText("The pairing was refused").waitFor();
  await refusing.close();
  await panel.getByRole("button", { name: "Start again" }).click();
  await panel.getByLabel("Address").fill(`${host.url}/#token=${host.tokens.person}`);
  const [dashboard] = await Promise.all([context.waitForEvent("page"), panel.getByLabel("Address").press("Enter")]);
  assert.equal(await dashboard.locator(".code").textContent(), await panel.locator(".code").textContent());
  assert.ok(!(await sandbox.status()).clients.some(({ plugin }) => plugin === "ui.chrome"));
  await browser.shoot(dashboard, "consent");
  await assertAccessible(dashboard);
  await dashboard.getByRole("button", { name: "Allow" }).click();
  await panel.getByRole("link", { name: /Retry failed payments/ }).waitFor();
  assert.ok((await sandbox.status()).clients.some(({ plugin }) => plugin === "ui.chrome"));

  const page = await context.newPage();
  await page.goto(shop.url);
  await page.locator("pre").selectText();
  const fromPage = panel.getByRole("button", { name: "Make a feature from this page" });
  await fromPage.dispatchEvent("click");
  await panel.getByText("Click Orchestra's button in the toolbar").waitFor();
  await browser.clickToolbar(page);
  await fromPage.dispatchEvent("click");
  await panel.getByRole("button", { name: "Add a screenshot" }).dispatchEvent("click");
  await panel.getByRole("img", { name: "Screenshot" }).waitFor();
  await panel.bringToFront();
  await panel.getByLabel("What should change").fill("The button does **nothing**.");
  for (let press = 0; press < 2; press++) await panel.keyboard.press("Escape");
  await browser.shoot(panel, "from-page");
  await panel.getByRole("button", { name: "Create" }).click();
  await panel.getByRole("heading", { name: "Checkout <b>" }).waitFor();
  assert.equal(await panel.locator(".markdown pre").textContent(), SELECTION);
  await until("the screenshot is drawn", () => panel.locator(".markdown img").evaluate((image) => image.naturalWidth));
  await browser.shoot(panel, "feature");
  const [name] = sandbox.list(".projects/screenshots");
  const file = sandbox.read(".projects/demo/features/FEAT-002.md");
  assert.ok(file.includes(`From <${shop.url}>`) && file.includes(`(../../screenshots/${name})`), file);
  assert.equal((await agent.call("list_projects")).total, 1);

  const reach = (url) => fetch(`${url}/chrome/ticket`, { method: "POST" }).then(() => "answered", () => "refused");
  assert.equal(await page.evaluate(reach, host.url), "refused");
  assert.equal(await page.evaluate(() => globalThis.chrome?.runtime), undefined);

  await agent.call("set_current_feature", { id: "1" });
  for (const evidence of ["Added a retry", "12 tests pass"]) await agent.call("advance_feature", { id: "1", evidence });
  await until("the badge counts it", async () => await browser.badge() === "1");
  await panel.getByRole("link", { name: "Board" }).click();
  await panel.getByRole("link", { name: /Retry failed payments/ }).hover();
  await browser.shoot(panel, "board");
  await assertAccessible(panel);
  await panel.getByRole("link", { name: /^Inbox/ }).click();
  await panel.getByText("12 tests pass").waitFor();
  await browser.shoot(panel, "review");
  await assertAccessible(panel);
  await panel.getByRole("button", { name: "Approve" }).click();
  await until("the badge is cleared", async () => await browser.badge() === "");
  assert.match((await agent.call("get_feature", { id: "1" })).feature.body, /tester.*in-review → done/);

  await agent.call("set_current_feature", { id: "2" });
  await panel.goto("about:blank");
  for (const evidence of ["Wired it up", "It works"]) await agent.call("advance_feature", { id: "2", evidence });
  const { feature: { id } } = await agent.call("create_feature", { title: "Pick a currency" });
  await agent.call("ask_question", { id, question: "Euro?" });
  for (const title of ["One", "Two"]) {
    await agent.call("create_feature", { title, status: "backlog", labels: ["plan-0a1b2c"] });
  }
  await browser.ringAlarm();
  await until(
    "with the panel closed, it counts a review, a question and a plan",
    async () => await browser.badge() === "3",
  );

  await agent.close();
  await host.process.close();
  host = await startHost(sandbox);
  await panel.goto(browser.panelUrl);
  await panel.getByRole("link", { name: /Checkout/ }).waitFor();
  await dashboard.bringToFront();
  await browser.shoot(dashboard, "paired");
  await dashboard.getByRole("button", { name: "Remove" }).click();
  await panel.getByText("Allow it in the dashboard").waitFor();
  assert.deepEqual(problems, []);
});
