/**
 * Debian's Firefox, over WebDriver BiDi, and WebKit, over WebDriver. Playwright drives only its own builds of them.
 * Both protocols take the same input actions, so a driver is three functions: `goto`, `evaluate` and `act`.
 */
import { join } from "node:path";
import { findProgram } from "../../sdk/cli/mod.ts";
import { until } from "../../sdk/testing/until.ts";
import { freePort } from "./databases.ts";
import { skipped } from "./sandbox.ts";

async function firefox(sandbox) {
  const profile = join(sandbox.folder, "firefox");
  Deno.mkdirSync(profile);
  // A proxy that leads nowhere keeps the browser's own calls home on this machine. Loopback does not use it.
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": freePort(),
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  Deno.writeTextFileSync(join(profile, "user.js"), lines.join("\n"));
  const args = [
    "--headless",
    "--no-remote",
    "--profile",
    profile,
    "--remote-debugging-port",
    "0",
    "--window-size",
    "1300,900",
  ];
  const process = sandbox.spawn(args, { program: findProgram("firefox-esr") });
  const [address] = await until("Firefox listens", () => /ws:\/\/\S+:\d+/.exec(process.output), 120_000);
  const socket = new WebSocket(`${address}/session`);
  const closed = new Promise((resolve) => socket.onclose = resolve);
  await new Promise((resolve) => socket.onopen = resolve);
  const pending = [];
  socket.onmessage = ({ data }) => {
    const { id, result, message } = JSON.parse(data);
    if (result) pending[id]?.resolve(result);
    else pending[id]?.reject(new Error(message));
  };
  function send(method, params = {}) {
    const id = pending.push(Promise.withResolvers()) - 1;
    socket.send(JSON.stringify({ id, method, params }));
    return pending[id].promise;
  }
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  return {
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    async evaluate(expression) {
      const { result, exceptionDetails } = await send("script.evaluate", {
        expression,
        target: { context },
        awaitPromise: false,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.text);
      return result.value;
    },
    act: (actions) => send("input.performActions", { context, actions }),
    async close() {
      await send("browser.close");
      await Promise.all([closed, process.child.status]);
    },
  };
}

async function webkit(sandbox, { size, ...alwaysMatch } = {}) {
  const screen = sandbox.spawn(["-displayfd", "1", "-screen", "0", "1300x900x24", "-nolisten", "tcp", "-noreset"], {
    program: findProgram("Xvfb"),
  });
  const [display] = await until("the screen is there", () => /^\d+$/m.exec(screen.output));
  const port = freePort();
  const env = { DISPLAY: `:${display}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1", LANG: "en_US.UTF-8", NO_AT_BRIDGE: "1" };
  sandbox.spawn([`--port=${port}`], { program: findProgram("WebKitWebDriver"), env });
  async function send(path, body, method = "POST") {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message || value.error);
    return value;
  }
  await until("WebKit's driver listens", () => send("/status", undefined, "GET").catch(() => false));
  const session = `/session/${(await send("/session", { capabilities: { alwaysMatch } })).sessionId}`;
  if (size) await send(`${session}/window/rect`, size);
  return {
    goto: (url) => send(`${session}/url`, { url }),
    evaluate: (expression) => send(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
    act: (actions) => send(`${session}/actions`, { actions }),
    close: () => send(session, undefined, "DELETE"),
  };
}

export const OTHER_BROWSERS = [
  { name: "Firefox", start: firefox, programs: ["firefox-esr"], packages: "firefox-esr" },
  { name: "WebKit", start: webkit, programs: ["WebKitWebDriver", "Xvfb"], packages: "webkit2gtk-driver and xvfb" },
];

export function lacks({ name, programs, packages }) {
  return !programs.every((program) => findProgram(program)) &&
    skipped(`the dashboard in ${name}`, `Debian's ${packages}`);
}

/** In the page: the middle of the first enabled element of `selector` that has `text`, once it is still and uncovered. */
function middleOf(selector, text) {
  const element = [...document.querySelectorAll(selector)].find((each) =>
    (each.ariaLabel ?? each.textContent).includes(text) && !each.disabled && each.ariaDisabled !== "true"
  );
  element?.scrollIntoView({ block: "center" });
  const { x, y, width, height } = element?.getBoundingClientRect() ?? {};
  const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  const place = JSON.stringify(middle);
  if (globalThis.last?.place !== place) globalThis.last = { place, since: performance.now() };
  const isStill = performance.now() - globalThis.last.since > 100;
  return isStill && element?.contains(document.elementFromPoint(middle.x, middle.y)) ? place : null;
}

/** A tab that takes real clicks and keys. */
export async function openTab({ start }, sandbox, options) {
  const { goto, evaluate, act, close } = await start(sandbox, options);
  const waitFor = (what, expression) =>
    until(what, () => evaluate(expression)).catch(async (error) => {
      throw new Error(`${error.message}. The page says: ${await evaluate("document.body.innerText")}`);
    });
  return {
    goto,
    evaluate,
    shows: (text) => waitFor(`"${text}" is shown`, `document.body.innerText.includes(${JSON.stringify(text)})`),
    async click(selector, text = "") {
      const middle = await waitFor(`"${text}" can be clicked`, `(${middleOf})(...${JSON.stringify([selector, text])})`);
      const actions = [{ type: "pointerMove", ...JSON.parse(middle) }, { type: "pointerDown", button: 0 }, {
        type: "pointerUp",
        button: 0,
      }];
      await act([{ type: "pointer", id: "mouse", actions }]);
    },
    type: (text) =>
      act([{
        type: "key",
        id: "keys",
        actions: [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]),
      }]),
    [Symbol.asyncDispose]: close,
  };
}
