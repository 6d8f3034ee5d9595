import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { until } from "../sdk/testing/mod.ts";
import { soak } from "./soak/soak.ts";
import { probes } from "./support/probe.ts";
import { isAlive, Sandbox, skipped } from "./support/sandbox.ts";

Deno.test("kills of storage, tools.features and the host in the middle of writes lose nothing", async () => {
  const { acknowledged, faults } = await soak({ agents: 3, kills: 9, seed: 1 });
  assert.ok(acknowledged > 20);
  assert.deepEqual(Object.values(faults).flat(), []);
});

Deno.test("no plugin, hung or not, nor its child, outlives a killed host; its lock and address stop no new one", async () => {
  await using sandbox = new Sandbox();
  sandbox.configure(probes({ "tools.a": { permissions: { run: ["sleep"] } } }));
  const agent = await sandbox.agent();
  const grandchild = (await agent.call("a_spawn")).pid;
  await agent.call("a_hang");
  const { pid, plugins } = await sandbox.status();
  const pids = [grandchild, ...plugins.flatMap(({ pid }) => pid ?? [])];
  assert.ok(pids.length >= 4 && pids.every(isAlive));
  Deno.kill(pid, "SIGKILL");
  await until("they are all gone", () => !pids.some(isAlive));
  assert.equal((await sandbox.status()).running, false);
  assert.equal((await agent.call("create_feature", { title: "A" })).feature.id, "FEAT-001");
});

Deno.test("plugins that misbehave leave the others unaffected", async () => {
  await using sandbox = new Sandbox();
  sandbox.configure(probes({
    "tools.silent": { fault: "never registers" },
    "tools.crashing": { fault: "crashes" },
    "tools.noisy": { fault: "floods" },
    "tools.hung": {},
    "tools.deaf": { fault: "never reads", needs: { events: ["subscribe"] } },
    "tools.talker": { needs: { events: ["publish", "subscribe"] }, provides: { events: ["talk"] } },
  }));
  const agent = await sandbox.agent(undefined, { keepLines: true });
  assert.ok((await agent.request("tools/list")).tools.length >= 37);
  assert.notEqual((await sandbox.plugin("tools.silent")).state, "failed");
  await until(
    "the rest have started",
    () => Promise.all(["noisy", "hung", "deaf", "talker"].map((name) => agent.call(`${name}_echo`))),
  );

  const { pid } = await agent.call("hung_echo");
  await agent.call("hung_hang");
  await agent.call("deaf_listen", { topics: ["*"] });
  await agent.call("talker_listen", { topics: ["feature.*"] });
  await agent.call("talker_publish", { topic: "talk", count: 10_000 });
  await agent.call("create_feature", { title: "A" });
  await until("events still flow", async () => (await agent.call("talker_heard")).heard.length === 1);

  await until("the crashing one has failed", async () => (await sandbox.plugin("tools.crashing")).state === "failed");
  assert.match(
    (await sandbox.plugin("tools.crashing")).error,
    /restarted 5 times.*exited with code 1[^]*crashed on purpose/,
  );
  await until("the hung one is replaced", () => !isAlive(pid), 60_000);
  assert.notEqual((await agent.call("hung_echo")).pid, pid);
  assert.equal((await sandbox.plugin("tools.features")).restarts, 0);
  assert.ok(agent.lines.every((line) => JSON.parse(line).jsonrpc === "2.0"));
});

Deno.test("a full disk and a read-only one refuse writes by their cause, and lose nothing", async () => {
  await using sandbox = new Sandbox();
  const mount = async (...args) =>
    (await sandbox.exec("mount", [...args, sandbox.path(".projects")]).catch(() => ({}))).code === 0;
  Deno.mkdirSync(sandbox.path(".projects"));
  if (!await mount("-t", "tmpfs", "-o", "size=256k", "tmpfs")) {
    return console.log("Skipped the full disk: it needs the right to mount a tmpfs.");
  }
  try {
    const agent = await sandbox.agent();
    await agent.call("create_feature", { title: "Kept", criteria: ["a", "b"] });
    const before = sandbox.read(".projects/demo/features/FEAT-001.md");
    const refused = async (message) => {
      await assert.rejects(agent.call("save_note", { id: 1, note: "x" }), { code: "unavailable", message });
      await assert.rejects(agent.call("split_feature", { id: 1, parts: [{ title: "a" }, { title: "b" }] }), {
        message,
      });
      await assert.rejects(agent.call("delete_feature", { id: 1 }), { message });
      assert.deepEqual([sandbox.list(".projects/demo/features"), sandbox.read(".projects/demo/features/FEAT-001.md")], [
        ["FEAT-001.md"],
        before,
      ]);
      assert.equal((await agent.call("list_features")).total, 1);
    };
    assert.throws(() => sandbox.write(".projects/.filler", new Uint8Array(512 * 1024)), /No space/);
    await refused(/No space left/);
    Deno.removeSync(sandbox.path(".projects/.filler"));
    assert.ok(await mount("-o", "remount,ro"));
    await refused(/Read-only file system/);
    assert.ok(await mount("-o", "remount,rw"));
    assert.equal((await agent.call("save_note", { id: 1, note: "x" })).feature.version, 2);
  } finally {
    await sandbox.exec("umount", ["--lazy", sandbox.path(".projects")]);
  }
});

const [faketime] = Deno.build.os === "linux" ? globSync("/usr/lib/*/faketime/libfaketimeMT.so.1") : [];

Deno.test({
  name: "certificates that have expired, or are not yet valid, are renewed when the clock jumps, and claims hold",
  ignore: !faketime && skipped("the jumping clock", "Debian's libfaketime"),
  async fn() {
    await using sandbox = new Sandbox();
    const clock = join(sandbox.folder, "clock");
    const setClock = (offset) => {
      Deno.writeTextFileSync(`${clock}.new`, offset);
      Deno.renameSync(`${clock}.new`, clock);
    };
    setClock("+0");
    const env = {
      LD_PRELOAD: faketime,
      FAKETIME_TIMESTAMP_FILE: clock,
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      NO_FAKE_STAT: "1",
    };
    Object.assign(sandbox.env, env);
    sandbox.configure({ plugins: { "storage.markdown": { env }, "tools.features": { env } } });
    const agent = await sandbox.agent("ada");
    await agent.call("create_feature", { title: "Held" });
    await agent.call("set_current_feature", { id: 1 });
    const { pid } = await sandbox.status();

    for (const offset of ["+400d", "-400d"]) {
      setClock(offset);
      assert.equal((await sandbox.call("get_next_feature", { claim: true })).feature, null);
      await agent.call("save_note", { id: 1, note: offset });
    }
    assert.equal((await sandbox.status()).pid, pid);
    await sandbox.ok(["stop"]);
    setClock("+800d");
    const { notes } = await sandbox.call("list_notes", { id: 1 });
    assert.ok(Date.parse(notes[0].time) - Date.parse(notes[1].time) > 799 * 86_400_000);
  },
});

Deno.test(
  "status says that no host runs if one dies while it is asked",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    await using sandbox = new Sandbox();
    await sandbox.call("list_projects");
    const { pid, lifelinePort } = sandbox.address();
    const established = new RegExp(`:${lifelinePort.toString(16).toUpperCase().padStart(4, "0")} 01 `);
    const isAsked = () => established.test(Deno.readTextFileSync("/proc/net/tcp"));
    await until("the first command has gone", () => !isAsked());
    Deno.kill(pid, "SIGSTOP");
    const status = sandbox.status();
    await until("status has dialled", isAsked).finally(() => Deno.kill(pid, "SIGKILL"));
    assert.equal((await status).running, false);
  },
);
