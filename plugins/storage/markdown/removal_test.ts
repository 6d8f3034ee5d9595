import assert from "node:assert/strict";
import { join } from "node:path";
import { ABSENT } from "@orchestra/sdk";
import { disk } from "../_files/disk.ts";
import { MarkdownStore } from "./markdown_store.ts";

Deno.test("a move that is cut off just after it counts is not taken for a file that git removed", async () => {
  await using stack = new AsyncDisposableStack();
  const root = stack.adopt(Deno.makeTempDirSync(), (folder) => Deno.remove(folder, { recursive: true }));
  Deno.writeTextFileSync(join(root, "config"), "");
  const store = new MarkdownStore({ root, stateDir: join(root, "state"), gitDir: root }, () => {});
  stack.defer(() => store.close());
  const path = "projects/demo/features/FEAT-001.md";
  const write = new TextEncoder().encode("# One\n");
  const { versions: [expected] } = await store.commit({ operations: [{ path, expected: ABSENT, write }] });

  const { remove } = disk;
  stack.defer(() => disk.remove = remove);
  disk.remove = (file) => {
    remove(file);
    if (file.includes("journal-")) throw new Error("Cut off");
  };
  await assert.rejects(store.commit({ operations: [{ path, expected, moveTo: "state/trash/FEAT-001.md" }] }));
  assert.deepEqual([(await store.read(path)).version, store.guard.holdsAny], [ABSENT, false]);
});
