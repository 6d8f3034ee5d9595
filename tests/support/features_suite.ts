import assert from "node:assert/strict";
import { ROOT } from "./sandbox.ts";

/** Runs the whole suite of `tools.features` on a real store. `store` is passed to `startOnRealStore` or `startOnInlineHost`. */
export async function passesFeaturesSuite(store, env = {}) {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", "plugins/tools/features/tests/"],
    cwd: ROOT,
    env: { ...env, ORCHESTRA_TEST_STORE: JSON.stringify(store), NO_COLOR: "1" },
  }).output();
  assert.ok(success, [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).slice(-5000)).join("\n"));
}
