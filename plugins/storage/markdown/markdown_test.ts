import assert from "node:assert/strict";
import { join } from "node:path";
import { ABSENT } from "@orchestra/sdk";
import { Harness, until } from "@orchestra/sdk/testing";
import { testStorageContract } from "../../../sdk/storage/contract.ts";
import { disk } from "../_files/disk.ts";
import plugin from "./mod.ts";

async function start(root = Deno.realPathSync(Deno.makeTempDirSync()), stateDir = join(root, ".projects", ".state")) {
  const harness = await Harness.start(plugin, { workspace: { root, stateDir, gitDir: join(root, ".git") } });
  return {
    root,
    harness,
    host: harness.host,
    storage: harness.host.storage,
    file: (path) => join(root, ".projects", path),
    list: () => harness.host.request("storageList", { prefix: "projects/", onlyPaths: ["*"], withContent: true }),
    async [Symbol.asyncDispose]() {
      await harness[Symbol.asyncDispose]();
      Deno.removeSync(root, { recursive: true });
    },
  };
}

/** Calls `before(step, args)` ahead of each step on the disk, until it is disposed of. */
function intercept(before) {
  const real = { ...disk };
  for (const step of Object.keys(real)) {
    disk[step] = (...args) => {
      before(step, args);
      return real[step](...args);
    };
  }
  return { [Symbol.dispose]: () => Object.assign(disk, real) };
}

const texts = async (store) =>
  Object.fromEntries(
    (await store.list()).entries.map(({ path, content }) => [path, new TextDecoder().decode(content)]),
  );

testStorageContract("storage.markdown", () => start());

Deno.test("reading creates nothing in the workspace", async () => {
  await using store = await start();
  await Promise.all([store.list(), store.storage.read("projects/a.md"), store.storage.inspectLease("state/l")]);
  assert.deepEqual([...Deno.readDirSync(store.root)], []);
});

Deno.test("a write syncs its bytes, then renames, then syncs the folder, and keeps the file's mode", async () => {
  await using store = await start();
  const version = await store.storage.write("projects/p/a.md", "one");
  if (Deno.build.os !== "windows") Deno.chmodSync(store.file("p/a.md"), 0o600);
  const steps = [];
  const { syncSync, syncDataSync } = Deno.FsFile.prototype;
  for (const sync of [syncSync, syncDataSync]) {
    Deno.FsFile.prototype[sync.name] = function () {
      steps.push("sync");
      sync.call(this);
    };
  }
  using _ = intercept((step) => steps.push(step));
  await store.storage.write("projects/p/a.md", "two", version).finally(() =>
    Object.assign(Deno.FsFile.prototype, { syncSync, syncDataSync })
  );
  assert.deepEqual(steps, ["create", "sync", "rename", "syncFolder", ...Deno.build.os === "windows" ? [] : ["sync"]]);
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(store.file("p/a.md")).mode & 0o777, 0o600);
});

Deno.test("an outside edit made while a write is being staged is not overwritten", async () => {
  await using store = await start();
  const version = await store.storage.write("projects/p/a.md", "ours");
  using _ = intercept((step) => step === "create" && Deno.writeTextFileSync(store.file("p/a.md"), "theirs"));
  await assert.rejects(store.storage.write("projects/p/a.md", "ours again", version), { code: "conflict" });
  assert.deepEqual([...Deno.readDirSync(store.file("p"))].map(({ name }) => name), ["a.md"]);
  assert.equal(Deno.readTextFileSync(store.file("p/a.md")), "theirs");
});

Deno.test("a slow batch lets the event loop run, and a read meanwhile sees all of it", async () => {
  await using store = await start();
  const operations = ["a", "b", "c", "d"].map((name) => ({
    path: `projects/${name}.md`,
    expected: ABSENT,
    write: name,
  }));
  const steps = [];
  let reading;
  using _ = intercept((step) => {
    if (step !== "rename") return;
    if (steps.push(step) === 2) {
      setTimeout(() => {
        steps.push("timer");
        reading = texts(store);
      });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
  });
  await store.storage.write("projects/a.md", "").then(() => store.storage.delete("projects/a.md"));
  steps.length = 0;
  await store.storage.batch(operations);
  assert.ok(steps.includes("timer") && steps.lastIndexOf("timer") < steps.lastIndexOf("rename"), steps.join());
  assert.equal(Object.keys(await reading).length, 4);
});

Deno.test("a batch that fails while it is staged or renamed draws no numbers", async () => {
  for (const failing of ["create", "rename"]) {
    await using store = await start();
    const operations = ["a", "b"].map((name) => ({ path: `projects/p/${name}.md`, expected: ABSENT, write: name }));
    using _ = intercept((step, [file]) => {
      if (step === failing && file.startsWith(store.file("p"))) throw new Error("No space left on device");
    });
    await assert.rejects(store.storage.batch(operations, { draw: { name: "state/n", number: 2, tag: "" } }));
    assert.equal((await store.storage.sequence("state/n", { peek: true })).number, 0);
  }
});

for (const outage of ["one failure", "failures until a restart"]) {
  Deno.test(`a batch is whole or undone after ${outage}, at each step in turn`, async () => {
    const before = { "projects/p/a.md": "a", "projects/p/b.md": "b", "projects/p/c.md": "c" };
    const after = { "projects/p/a.md": "A", "projects/q/c.md": "c", "projects/q/d.md": "D" };
    const outcomes = new Set();
    for (let failing = 0, reached = true; reached; failing++) {
      const first = await start();
      const versions = [];
      for (const [path, text] of Object.entries(before)) versions.push(await first.storage.write(path, text));
      let count = 0;
      let acknowledged;
      {
        using _ = intercept(() => {
          if (outage === "one failure" ? count++ === failing : count++ >= failing) {
            throw new Error("No space left on device");
          }
        });
        acknowledged = await first.storage.batch([
          { path: "projects/p/a.md", expected: versions[0], write: "A" },
          { path: "projects/p/b.md", expected: versions[1], delete: true },
          { path: "projects/p/c.md", expected: versions[2], moveTo: "projects/q/c.md" },
          { path: "projects/q/d.md", expected: ABSENT, write: "D" },
        ]).then(() => true, (error) => assert.match(error.message, /No space left/));
      }
      reached = count > failing;
      if (outage !== "one failure") await first.harness[Symbol.asyncDispose]();
      await using store = outage === "one failure" ? first : await start(first.root);
      const found = await texts(store);
      const whole = "projects/q/d.md" in found;
      assert.deepEqual(found, whole || acknowledged ? after : before, `step ${failing}`);
      assert.ok(
        [...Deno.readDirSync(store.file("p"))].every(({ name }) => name.endsWith(".md")),
        `leftovers at step ${failing}`,
      );
      outcomes.add(whole);
    }
    assert.equal(outcomes.size, 2);
  });
}

Deno.test("a single write leaves the old file or the new one, whichever step fails", async () => {
  await using store = await start();
  await store.storage.write("projects/p/a.md", "start");
  for (const failing of ["create", "rename", "syncFolder"]) {
    const { text, version } = await store.storage.read("projects/p/a.md");
    using _ = intercept((step) => assert.notEqual(step, failing, "Input/output error"));
    await assert.rejects(store.storage.write("projects/p/a.md", failing, version), {
      code: "unavailable",
      message: /Input\/output/,
    });
    assert.deepEqual(await texts(store), { "projects/p/a.md": failing === "syncFolder" ? failing : text });
  }
});

Deno.test({
  name: "no symbolic link is followed",
  ignore: Deno.build.os === "windows",
  async fn() {
    await using store = await start();
    Deno.mkdirSync(join(store.root, "outside"));
    Deno.writeTextFileSync(join(store.root, "outside", "secret.md"), "secret");
    Deno.symlinkSync(join(store.root, "outside"), join(store.root, ".projects"));
    await assert.rejects(store.storage.write("projects/new.md", ""), /symbolic link/);
    Deno.removeSync(join(store.root, ".projects"));

    await store.storage.write("projects/p/a.md", "a");
    Deno.symlinkSync(join(store.root, "outside"), store.file("folder"));
    Deno.symlinkSync(join(store.root, "outside", "secret.md"), store.file("p/link.md"));
    for (const path of ["projects/folder/secret.md", "projects/p/link.md"]) {
      await assert.rejects(store.storage.read(path), /symbolic link/);
      await assert.rejects(store.storage.write(path, "x"), /symbolic link/);
    }
    await assert.rejects(store.storage.write("projects/folder/new.md", ""), /symbolic link/);
    assert.ok(!Object.values(await texts(store)).includes("secret"));
    assert.equal([...Deno.readDirSync(join(store.root, "outside"))].length, 1);
  },
});

Deno.test("outside edits become numbered changes, and the store's own are not reported twice", async () => {
  await using store = await start();
  await store.storage.write("projects/p/a.md", "a");
  const { changeNumber: since } = await store.list();
  await store.storage.write("projects/p/own.md", "own");
  Deno.writeTextFileSync(store.file("p/b.md"), "b");
  Deno.removeSync(store.file("p/a.md"));
  await until(
    "the changes are announced",
    () => store.harness.events.some(({ data }) => BigInt(data.change_number) === since + 3n),
  );
  const { entries } = await store.host.request("storageChanges", { prefix: "projects/", since, onlyPaths: ["*"] });
  assert.deepEqual(entries.map(({ path }) => path).sort(), ["projects/p/a.md", "projects/p/b.md", "projects/p/own.md"]);
});

Deno.test("a remote brings a lasting tag", async () => {
  const first = await start();
  assert.equal((await first.storage.sequence("state/n", { atLeast: 6 })).tag, "");
  await first.harness[Symbol.asyncDispose]();
  Deno.mkdirSync(join(first.root, ".git"));
  Deno.writeTextFileSync(join(first.root, ".git", "config"), '[remote "origin"]\n');
  await using store = await start(first.root);
  const { number, tag } = await store.storage.sequence("state/n");
  assert.equal(number, 8);
  assert.match(tag, /^[a-z][a-z0-9]{2}$/);
  assert.equal((await store.storage.sequence("state/n")).tag, tag);
});
