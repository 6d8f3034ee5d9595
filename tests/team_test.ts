import assert from "node:assert/strict";
import redisPlugin from "../plugins/storage/redis/mod.ts";
import { Harness, until } from "../sdk/testing/mod.ts";
import { soakCluster } from "./soak/cluster.ts";
import { lacksPostgres, lacksRedis, PASSWORD, Postgres, Redis } from "./support/databases.ts";
import { teamHost } from "./support/team.ts";

const noPostgres = lacksPostgres("the tests of a team");
const noRedis = lacksRedis("the tests of storage.redis");

const succeeded = async (calls) =>
  (await Promise.allSettled(calls)).filter(({ status }) => status === "fulfilled").length;

Deno.test("two hosts keep one set of IDs, claims, limits and dependencies", { ignore: noPostgres }, async () => {
  await using server = await Postgres.create();
  await using one = teamHost(server);
  await using two = teamHost(server);
  const agents = await Promise.all([one.agent("ada"), two.agent("ada")]);
  const both = (tool, argsOf) => agents.map((agent, index) => agent.call(tool, argsOf(index)));
  const seen = (count) =>
    until(
      "both see it",
      async () =>
        (await Promise.all(both("list_features", () => ({})))).every((page) => page.features.length === count),
    );
  await agents[0].call("create_project", { name: "Demo" });
  for (let round = 0; round < 3; round++) await Promise.all(both("create_feature", () => ({ title: "Work" })));
  await seen(6);

  assert.equal(await succeeded(both("add_dependency", (index) => ({ id: 5 + index, depends_on: 6 - index }))), 1);
  await agents[0].call("set_current_feature", { id: 1 });
  await assert.rejects(agents[1].call("set_current_feature", { id: 1 }), /ada@/);
  await agents[0].call("set_wip_limits", { max_in_progress: 2 });
  assert.equal(await succeeded(both("set_current_feature", (index) => ({ id: 2 + index }))), 1);

  await agents[0].close();
  await until("its work can be taken over", () => agents[1].call("set_current_feature", { id: 1 }));
});

Deno.test("a short soak of a cluster loses nothing", { ignore: noPostgres || noRedis }, async () => {
  const { faults } = await soakCluster({ hosts: 2, agents: 4, kills: 3, seed: 1 });
  assert.deepEqual(Object.values(faults).flat(), []);
});

Deno.test(
  "sync merges what it can, shows what it cannot, and waits out an outage",
  { ignore: noPostgres },
  async () => {
    await using server = await Postgres.create();
    await using one = teamHost(server, { live: false });
    await using two = teamHost(server, { live: false });
    const FILE = ".projects/demo/features/FEAT-001.md";
    const OTHER = ".projects/demo/features/FEAT-002.md";
    const edit = (side, from, to) => side.write(FILE, side.read(FILE).replace(from, to));
    const syncAll = async (...sides) => {
      for (const side of sides) await side.ok(["sync", "--yes"]);
    };
    one.write(FILE, "# Title\n\n## Why\nFirst.\n\n## How\nSecond.\n");
    one.write(OTHER, "# Other\n");
    await syncAll(one, two);

    await server.stop();
    edit(one, "First", "One's");
    edit(two, "Second", "Two's");
    assert.match((await one.run(["sync"])).stderr, /Cannot use PostgreSQL/);
    const made = await Promise.all([one, two].map((side) => side.call("create_feature", { title: "Offline" })));
    assert.ok(made.every(({ feature }) => /^FEAT-003-...$/.test(feature.id)));
    await server.start();
    await syncAll(one, two, one);
    assert.equal(one.read(FILE), "# Title\n\n## Why\nOne's.\n\n## How\nTwo's.\n");
    assert.equal(one.list(".projects/demo/features").length, 4);

    edit(one, "One's", "Left");
    edit(two, "One's", "Right");
    Deno.removeSync(one.path(OTHER));
    two.write(OTHER, "# Still wanted\n");
    assert.match((await one.run(["sync"])).stderr, /Delete 1 from PostgreSQL/);
    await syncAll(one);
    const { code, stdout } = await two.run(["sync"]);
    assert.equal(code, 1);
    assert.match(stdout, /Conflict in .*FEAT-001[^]*Conflict in .*FEAT-002/);
    assert.match((await two.run(["sync"])).stdout, /^Sent 0[^]*still has conflict markers/);
    edit(two, /<<<<<<< ours\nRight.\n=======\nLeft.\n>>>>>>> theirs/, "Both.");
    await syncAll(two, one);
    assert.deepEqual([one.read(FILE), one.read(OTHER)], [
      "# Title\n\n## Why\nBoth.\n\n## How\nTwo's.\n",
      "# Still wanted\n",
    ]);

    const third = `.projects/demo/features/${made[0].feature.id}.md`;
    const older = one.read(third);
    await one.call("save_note", { id: made[0].feature.id, note: "Newer" });
    await syncAll(one);
    one.write(third, older);
    assert.match((await one.run(["sync"])).stderr, /Cannot sync: .* is rewound/);
    await one.ok(["doctor", "--accept"]);
    assert.match((await one.run(["sync"])).stdout, /^Sent 0[^]*older than the one last synced/);
    one.write(third, older.replace(/(version"?: )1/, (_, key) => `${key}3`));
    assert.match(await one.ok(["sync"]), /^Sent 1/);
  },
);

Deno.test(
  "Redis carries events, a cache and limits, and is used again after an outage",
  { ignore: noRedis },
  async () => {
    await using server = await new Redis().start();
    const start = (workspace, url = server.url) => Harness.start(redisPlugin, { config: { url, workspace } });
    await using one = await start("team");
    await using two = await start("team");
    await using other = await start("other");
    const carried = (id) =>
      until("the event arrives", async () => {
        await one.emit("review.requested", { id });
        return two.events.some(({ topic, data }) => topic === "team.review.requested" && data.id === id);
      });
    await carried(1);
    await one.call("cache_set", { key: "k", value: "v", seconds: 600 });
    assert.deepEqual(await two.call("cache_get", { key: "k" }), { found: true, value: "v" });
    assert.deepEqual(await two.call("cache_get", { key: "k" }, { plugin: "tools.else" }), { found: false });
    assert.deepEqual(await other.call("cache_get", { key: "k" }), { found: false });
    const uses = await Promise.all(
      [one, two, one].map((each) => each.call("take_rate_limit", { key: "k", limit: 2, seconds: 600 })),
    );
    assert.equal(uses.filter(({ allowed }) => allowed).length, 2);

    await using wrong = await start("team", server.url.replace(PASSWORD, `${PASSWORD}-not`));
    await assert.rejects(
      wrong.call("cache_get", { key: "k" }),
      ({ message }) => /WRONGPASS/.test(message) && !message.includes(PASSWORD),
    );
    await server.stop("SIGKILL");
    await assert.rejects(one.call("cache_get", { key: "k" }), { code: "unavailable" });
    await server.start();
    await carried(2);
    assert.deepEqual([one.events, other.events], [[], []]);
  },
);
