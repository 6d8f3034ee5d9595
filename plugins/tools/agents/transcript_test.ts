import assert from "node:assert/strict";
import { loadSecretFilter } from "@orchestra/sdk/secrets";
import { Transcript } from "./transcript.ts";
import { readTranscript } from "./transcript_files.ts";

Deno.test("a call is written once, with the command or path that a later update brings", async () => {
  const folder = Deno.makeTempDirSync();
  const transcript = new Transcript(`${folder}/log`, "one", await loadSecretFilter());
  const begin = (toolCallId, title, kind) =>
    transcript.record({ sessionUpdate: "tool_call", toolCallId, title, kind, status: "pending", rawInput: {} });
  const update = (toolCallId, news) => transcript.record({ sessionUpdate: "tool_call_update", toolCallId, ...news });
  begin("a", "Terminal", "execute");
  begin("b", "Write", "edit");
  update("a", { title: "npm test", rawInput: { command: "npm test" } });
  update("b", { title: "Write src/a.ts", rawInput: { file_path: "/shop/src/a.ts" } });
  update("a", { status: "completed" });
  begin("c", "bash", "execute");
  update("c", { rawInput: { cwd: "/shop" } });
  update("c", { status: "in_progress", title: null, rawInput: { command: "ls -l" } });
  begin("d", "read", "read");
  update("d", { status: "in_progress", locations: [{ path: "/shop/b.ts" }] });
  begin("e", "Cut short", "other");
  transcript.flush();
  assert.deepEqual(
    readTranscript(`${folder}/log`).text.match(/→ .*/g),
    ["→ npm test", "→ Write src/a.ts", "→ bash ls -l", "→ read /shop/b.ts", "→ Cut short"],
  );
  Deno.removeSync(folder, { recursive: true });
});

Deno.test("a reader gets the rotated file too, and one that follows gets each entry once", async () => {
  const folder = Deno.makeTempDirSync();
  const transcript = new Transcript(`${folder}/log`, "one", await loadSecretFilter());
  function readOn(reader) {
    for (let page; (page = readTranscript(`${folder}/log`, reader.cursor, 500_000)).text;) {
      reader.cursor = page.next_cursor;
      reader.numbers.push(...page.text.match(/(?<=entry )\d+/g).map(Number));
    }
    return reader.numbers;
  }
  const [follower, laggard] = [{ numbers: [] }, { numbers: [] }];
  const written = Array.from({ length: 480 }, (_, number) => number);
  for (const number of written) {
    transcript.write("one", `entry ${number} ${"word ".repeat(1500)}`);
    if (number % 50 === 0) readOn(follower);
    if (number === 0) readOn(laggard);
  }
  assert.deepEqual(readOn(follower), written);
  const kept = [`${folder}/log.1`, `${folder}/log`].flatMap((file) => Deno.readTextFileSync(file).match(/entry/g));
  assert.deepEqual(readOn({ numbers: [] }), written.slice(-kept.length));
  assert.deepEqual(readOn(laggard), [0, ...written.slice(-kept.length)]);
  Deno.removeSync(folder, { recursive: true });
});
