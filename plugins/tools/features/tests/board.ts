import assert from "node:assert/strict";
import { Harness } from "@orchestra/sdk/testing";
import plugin from "../mod.ts";

export const PERSON = { name: "pat", kind: "person", transient: true };
export const BOB = { name: "bob" };
export const pathOf = (id) => `projects/demo/features/${id}.md`;

/** Set by the tests that run this whole suite on each real store, and on an inline host. */
const STORE = JSON.parse(Deno.env.get("ORCHESTRA_TEST_STORE") ?? "null");
// A host leaves some timers to the end of its process.
if (STORE?.inline) Deno.test.sanitizer({ ops: false, resources: false });

async function start(setting) {
  if (STORE?.inline) return (await import("./inline_host.ts")).startOnInlineHost(plugin, setting, STORE);
  const { documents, fileSizes = {}, gates = {} } = setting;
  const handlers = {
    fileSizes: ({ paths }) => ({ sizes: paths.map((path) => fileSizes[path] ?? 0) }),
    listGates: () => ({ gates: Object.keys(gates).map((step) => ({ plugin: "tools.checks", step })) }),
    gate: ({ step }) => ({ verdictJson: JSON.stringify(gates[step]()) }),
  };
  const options = { workspace: { root: "/demo" }, documents, handlers };
  return STORE
    ? (await import("./real_store.ts")).startOnRealStore(plugin, options, STORE)
    : Harness.start(plugin, options);
}

/**
 * `tools.features` in a workspace named "demo", with a few shorthands. The setting may have the board's `documents`,
 * the `fileSizes` of the code, and another plugin's `gates`.
 */
export async function startBoard(setting = {}) {
  const harness = await start(setting);
  const feature = async (tool, args, as) => (await harness.call(tool, args, as)).feature;
  return Object.assign(harness, {
    feature,
    create: async (title, args) => (await feature("create_feature", { title, ...args })).id,
    get: (id) => feature("get_feature", { id, full: true }),
    text: (id) => harness.store.text(pathOf(id)),
    refused: (tool, args, code, message, as) => assert.rejects(harness.call(tool, args, as), { code, message }),
    async handIn(id, as) {
      await harness.call("set_current_feature", { id }, as);
      await harness.call("advance_feature", { id, evidence: "Wrote it" }, as);
      return await feature("advance_feature", { id, evidence: "Ran it" }, as);
    },
    async finish(id) {
      await this.handIn(id);
      return await feature("submit_review", { id, verdict: "approved" });
    },
  });
}

export const ids = (features) => features.map(({ id }) => id);
