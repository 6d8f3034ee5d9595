import { passesFeaturesSuite } from "./support/features_suite.ts";
import { Sandbox } from "./support/sandbox.ts";

Deno.test("storage.markdown: the suite of tools.features passes", async () => {
  await using sandbox = new Sandbox();
  await passesFeaturesSuite({ kind: "markdown", folders: { root: sandbox.root } });
});

Deno.test("with the store and tools.features inline in a host, the suite of tools.features passes", async () => {
  await using sandbox = new Sandbox();
  await passesFeaturesSuite({ inline: true, folders: { root: sandbox.root } }, { ORCHESTRA_HOME: sandbox.home });
});
