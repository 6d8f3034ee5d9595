import assert from "node:assert/strict";
import jsQR from "jsqr";
import { until } from "../sdk/testing/mod.ts";
import { assertAccessible, lacksChromium, launchChromium, openDashboard } from "./support/browser.ts";
import { startHost } from "./support/http.ts";
import { begin, landingSandbox, onMain, reaches, submit, write } from "./support/landing.ts";
import { lacks, openTab, OTHER_BROWSERS } from "./support/other_browsers.ts";
import { certify, invite, lacksNginx, PHONE, pushService, startProxy } from "./support/phones.ts";

const WEBKIT = OTHER_BROWSERS.find(({ name }) => name === "WebKit");

/** In the page: the pixels of an image. */
async function pixelsOf(image) {
  await image.decode();
  const context = new OffscreenCanvas(240, 240).getContext("2d");
  context.drawImage(image, 0, 0, 240, 240);
  return [...context.getImageData(0, 0, 240, 240).data];
}

/** In the page: records the badge and the notifications, which a browser with no screen does not show. */
function recordAlerts() {
  navigator.setAppBadge = (count) => Promise.resolve(globalThis.badge = count);
  document.hasFocus = () => false;
  globalThis.alerts = [];
  globalThis.Notification = class extends Notification {
    constructor(...args) {
      super(...args);
      globalThis.alerts.push(this);
    }
  };
}

Deno.test("a phone, through nginx", { ignore: lacksChromium("phones") || lacksNginx("phones") }, async ({ step }) => {
  await using sandbox = await landingSandbox({ review: "person" });
  using tls = await certify(sandbox);
  await using service = pushService(tls);
  const config = { ...await startProxy(sandbox, tls), push_services: [service.host] };
  await sandbox.ok(["stop"]);
  sandbox.configure({ plugins: { "transport.team": { config } } });
  let host = await startHost(sandbox);
  const agent = await sandbox.agent("ada");

  await using browser = await launchChromium(["--ignore-certificate-errors"]);
  const permissions = ["notifications"];
  const prepare = (page) => page.addInitScript(recordAlerts);
  await using desk = await openDashboard(browser, sandbox, { host, path: "/devices", permissions, prepare });
  await using phone = await browser.newContext({ viewport: PHONE, isMobile: true, hasTouch: true, permissions });
  phone.setDefaultTimeout(Number(Deno.env.get("ORCHESTRA_BROWSER_TIMEOUT_MS") ?? 90_000));
  const inbox = service.subscribe();
  // Chromium would ask Google's service for a subscription.
  await phone.addInitScript((subscription) => {
    PushManager.prototype.subscribe = ({ applicationServerKey }) => {
      globalThis.boundTo = applicationServerKey;
      return Promise.resolve({ toJSON: () => subscription });
    };
  }, inbox.subscription);
  const page = await phone.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  const button = (name, on = page) => on.getByRole("button", { name, exact: true });
  const shows = (text, on = page) => on.getByText(text).first().waitFor();

  await step("scans the dashboard's code, and is paired", async () => {
    await page.goto(config.public_url);
    await shows("This device is not paired");
    await page.getByLabel("Code").fill("AAAA-AAAA-AAAA");
    await page.getByLabel("name").fill("Pixel");
    await button("Pair").click();
    await shows("wrong, used or expired");
    await assertAccessible(page);

    await desk.page.getByRole("textbox", { name: "Member" }).fill("Grace");
    await button("Show a code", desk.page).click();
    const picture = desk.page.getByAltText("QR code");
    const { data: link } = jsQR(Uint8ClampedArray.from(await picture.evaluate(pixelsOf)), 240, 240);
    await page.goto(link);
    await shows("Name this device");
    assert.ok(!page.url().includes("#"));
    await page.getByLabel("name").fill("Pixel");
    await button("Pair").click();
    await shows("Nothing waits for you");
    await shows("Pixel", desk.page);
    await picture.waitFor({ state: "detached" });
    await assertAccessible(desk.page);
  });

  await step("can be installed, has no console, and turns on pushes", async () => {
    const { data, errors } = await (await phone.newCDPSession(page)).send("Page.getAppManifest");
    assert.deepEqual([JSON.parse(data).start_url, errors], ["/review", []]);
    const iconWidth = () =>
      fetch("/icon.png").then((icon) => icon.blob()).then(createImageBitmap).then(({ width }) => width);
    assert.equal(await page.evaluate(iconWidth), 512);
    await page.goto(`${config.public_url}/console`);
    await shows("not open to this device");
    await button("More").click();
    await page.getByRole("link", { name: "Devices" }).click();
    assert.equal(await page.getByRole("link", { name: /Console|Terminals|Plugins|Chat/ }).count(), 0);
    await button("Turn on").click();
    await button("Turn off").waitFor();
    await button("Turn on", desk.page).click();
    await button("Turn off", desk.page).waitFor();
  });

  const { id, folder } = await begin(agent, "Retry charges", { "retry.ts": "const tries = 1;\n" });
  await submit(agent, id);

  await step("the desktop's app has a badge, and a notification that opens the item", async () => {
    await until(
      "it notifies",
      () => desk.page.evaluate(() => globalThis.badge === 1 && globalThis.alerts.length === 1),
    );
    assert.equal(await desk.page.evaluate(() => globalThis.alerts[0].title), `Review ${id}: Retry charges`);
    await desk.page.evaluate(() => globalThis.alerts[0].dispatchEvent(new Event("click")));
    await desk.page.waitForURL(`**/review/${id}?project=demo`);
    await desk.page.getByRole("link", { name: "Devices" }).click();
  });

  await step("each role is shown only the controls that it may use", async () => {
    const { feature: spare } = await agent.call("create_feature", {
      title: "Spare",
      labels: ["ui"],
      criteria: ["Works"],
    });
    /** The names of the enabled controls at `path`, once `text` is there. */
    async function controlsOf(tab, path, text) {
      await tab.goto(config.public_url + path);
      await shows(text, tab.locator("main"));
      const controls = tab.locator("main :is(button, input, select, textarea):enabled:not([role=search] *)");
      return await controls.evaluateAll((all) =>
        all.map((each) => (each.ariaLabel ?? each.labels[0]?.textContent ?? each.textContent).trim())
      );
    }
    await using viewer = await browser.newPage();
    await viewer.goto((await invite(sandbox, "vic", "--role", "viewer")).link);
    await button("Pair", viewer).click();
    await viewer.waitForURL("**/review/**");
    const pages = {
      "/board": "Spare",
      [`/features/${spare.id}`]: "Works",
      [`/review/${id}`]: "Evidence",
      "/agents": "Timeline",
      "/settings": "Who approves",
      "/prd": "Start from an idea",
    };
    for (const [path, text] of Object.entries(pages)) {
      assert.deepEqual(await controlsOf(viewer, `${path}?project=demo`, text), [], path);
    }
    assert.deepEqual(await controlsOf(viewer, "/list", "Spare"), ["Order"]);
    await sandbox.ok(["member", "revoke", "vic"]);
    await using reviewer = await phone.newPage();
    assert.deepEqual(
      await controlsOf(reviewer, `/features/${spare.id}`, "Works"),
      ["Reject", "Add a note For whoever works on it next", "Add note"],
    );
    await agent.call("delete_feature", { id: spare.id });
  });

  await step("gets a push for a hand-in, comments on a line, and approves the next round, which lands", async () => {
    const devtools = await phone.newCDPSession(page);
    const registered = new Promise((resolve) =>
      devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first))
    );
    await devtools.send("ServiceWorker.enable");
    const { registrationId } = await registered;
    async function tapPush(count) {
      await until("a push arrives", () => inbox.pushes.length === count);
      const data = JSON.stringify(inbox.pushes.at(-1));
      const tap = () =>
        phone.serviceWorkers().at(-1).evaluate(async () => {
          const [notification] = await self.registration.getNotifications();
          if (notification) self.dispatchEvent(new NotificationEvent("notificationclick", { notification }));
          return notification?.title;
        });
      // Under load, Chromium with no screen sometimes lists no notification after a push, so it is delivered again.
      const title = await until("it is shown", async () => {
        await devtools.send("ServiceWorker.deliverPushMessage", { origin: config.public_url, registrationId, data });
        return await until("the worker lists it", tap, 3000);
      });
      assert.equal(title, `Review ${id}: Retry charges`);
      await page.waitForURL(`**/review/${id}?project=demo`);
    }
    await tapPush(1);
    assert.equal(inbox.signer, await page.evaluate(() => globalThis.boundTo));
    await button("Comment on line 1").click();
    await page.getByLabel("Your comment on").fill("Make it three");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    await button("Ask for edits").click();
    await reaches(agent, id, "needs-edits");
    assert.match(JSON.stringify(await agent.call("set_current_feature", { id })), /retry\.ts:1.*Make it three/);
    write(folder, { "retry.ts": "const tries = 3;\n" });
    await submit(agent, id);

    await tapPush(2);
    await shows("which was last reviewed");
    await button("Approve").click();
    const { log } = await reaches(agent, id, "done");
    assert.equal(log.find(({ summary }) => summary.includes("→ approved")).actor, "grace");
    assert.equal(await sandbox.git(["show", "main:retry.ts"]), "const tries = 3;\n");
  });

  await step({
    name: "WebKit pairs, reviews, and is revoked",
    ignore: lacks(WEBKIT),
    async fn() {
      const { id } = await begin(agent, "Log refunds", { "refund.ts": "log();\n" });
      await submit(agent, id);
      await using tab = await openTab(WEBKIT, sandbox, { size: PHONE, acceptInsecureCerts: true });
      const { link, device } = await invite(sandbox, "lin");
      await tab.goto(link);
      await tab.click("button", "Pair");
      await tab.click("button", "Comment on line 1");
      assert.ok(await tab.evaluate("innerWidth") < 500);
      await tab.shows("Your comment on");
      await tab.type("fine");
      await tab.click("button", "Approve");
      const { log } = await reaches(agent, id, "done");
      assert.match(log.find(({ actor }) => actor === "lin").text, /refund\.ts:1[^]*fine/);
      assert.ok((await onMain(sandbox)).includes("refund.ts"));
      await sandbox.ok(["device", "revoke", device]);
      await tab.shows("This device is not paired");
    },
  });

  await step("says that the host is out of reach, whether it was open or not, and comes back", async () => {
    await agent.close();
    await host.process.close();
    await shows("The host is out of reach. This page catches up");
    await page.goto(`${config.public_url}/review`);
    await page.getByRole("heading", { name: "The host is out of reach" }).waitFor();
    host = await startHost(sandbox);
    await shows("Nothing waits for you");
  });

  await step("an open tab loses the board when its device is revoked", async () => {
    await page.getByRole("link", { name: "Board" }).click();
    await shows("Retry charges");
    await button("Revoke", desk.page).click();
    await button("Revoke Pixel?", desk.page).click();
    await shows("This device is not paired");
    await until(
      "nothing of the plan is left",
      () => page.content().then((html) => !/Retry|demo/.test(html), () => false),
    );
    assert.deepEqual([...problems, ...desk.problems], []);
  });
});
