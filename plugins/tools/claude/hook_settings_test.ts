import assert from "node:assert/strict";
import { hookCommand, withHooks } from "./hook_settings.ts";

Deno.test("hooks follow Orchestra when it moves, and keep the file's mark, line ends and comments", () => {
  const original = '\ufeff{\r\n\t// Mine\r\n\t"model": "mine"\r\n}\r\n';
  const moved = withHooks(withHooks(original, `'/old'${hookCommand()}`), hookCommand());
  assert.equal(moved, withHooks(original, hookCommand()));
  assert.match(moved, /^\ufeff\{\r\n\t\/\/ Mine\r\n\t"model": "mine",\r\n\t"hooks"/);
});

Deno.test("settings that cannot be read are refused, with the place", () => {
  assert.throws(() => withHooks('{\n"model": }', "x"), /line 2.*is not valid JSON/);
  assert.throws(() => withHooks('{"hooks": {"Stop": {}}}', "x"), /"hooks.Stop" must be a list/);
});
