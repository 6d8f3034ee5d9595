import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { until } from "../sdk/testing/mod.ts";
import { commitAll } from "./support/board.ts";
import { lacksPostgres, Postgres } from "./support/databases.ts";
import { repository } from "./support/repository.ts";
import { Sandbox } from "./support/sandbox.ts";
import { teamHost } from "./support/team.ts";

const ignore = lacksPostgres("keeping to PostgreSQL");
const create = async (client, title) => (await client.call("create_feature", { title })).feature.id;
const titles = async (client) => (await client.call("list_features")).features.map(({ title }) => title).sort();

Deno.test("neither a clean nor an older branch takes a clone out of SQLite", async () => {
  await using sandbox = await repository();
  await create(sandbox, "One");
  await commitAll(sandbox);
  await sandbox.git(["branch", "older"]);
  await sandbox.ok(["migrate", "--to", "sqlite", "--yes"]);
  assert.equal(await create(sandbox, "Two"), "FEAT-002");

  await sandbox.git(["clean", "-fdxq"]);
  await sandbox.ok(["tools"]);
  assert.deepEqual(await titles(sandbox), ["One", "Two"]);
  await sandbox.ok(["migrate", "--to", "sqlite"]);
  await commitAll(sandbox);
  await sandbox.ok(["stop"]);
  await sandbox.git(["checkout", "-q", "older"]);
  assert.equal(await create(sandbox, "Three"), "FEAT-003");
  assert.deepEqual(sandbox.list(".projects/demo/features"), ["FEAT-001.md"]);

  await sandbox.ok(["migrate", "--to", "markdown", "--yes"]);
  assert.equal(await create(sandbox, "Four"), "FEAT-004");
  assert.equal(sandbox.list(".projects/demo/features").length, 4);
});

Deno.test("a clone that pulled the marker keeps to PostgreSQL, and follows the team back out", { ignore }, async () => {
  await using server = await Postgres.create();
  await using ada = await repository();
  await using bob = new Sandbox();
  await create(ada, "One");
  await commitAll(ada);
  const settings = (config) => ({ plugins: { "storage.postgres": { enabled: false, config } } });
  for (const each of [ada, bob]) each.configure(settings({ url: server.url }));
  ada.write(".projects/plugins.yaml", JSON.stringify(settings({ workspace: "shop" })));
  await ada.ok(["trust", "--yes"]);
  await ada.ok(["migrate", "--to", "postgres", "--yes"]);
  await commitAll(ada);
  await create(ada, "Two");

  await bob.git(["clone", "-q", ada.root, "."]);
  await bob.ok(["trust", "--yes"]);
  await bob.ok(["stop"]);
  await bob.git(["checkout", "-q", "HEAD~"]);
  assert.deepEqual(await titles(bob), ["One", "Two"]);

  await bob.git(["checkout", "-q", "main"]);
  await ada.ok(["migrate", "--to", "markdown", "--yes"]);
  await commitAll(ada);
  await bob.git(["pull", "-q"]);
  await until("Bob's host has followed", () => bob.plugin("storage.markdown"), 30_000);
  assert.deepEqual(await titles(bob), ["One", "Two"]);
});

Deno.test("a database that the workspace's settings enable outlasts a change to them, until it is trusted", async () => {
  await using sandbox = await repository();
  const path = ".projects/plugins.yaml";
  sandbox.write(path, "plugins:\n  storage.markdown: { enabled: false }\n  storage.sqlite: {}\n");
  await sandbox.ok(["trust", "--yes"]);
  await create(sandbox, "One");
  for (const change of [() => Deno.removeSync(sandbox.path(path)), () => sandbox.write(path, "plugins: {}\n")]) {
    await sandbox.ok(["stop"]);
    change();
    assert.deepEqual(await titles(sandbox), ["One"]);
  }
  await sandbox.ok(["trust", "--yes"]);
  await sandbox.ok(["stop"]);
  assert.deepEqual((await sandbox.call("list_projects")).projects, []);
});

for (const store of ["markdown", "sqlite"]) {
  Deno.test(`on ${store}, a write after the state folder was replaced by a copy is kept`, async () => {
    await using sandbox = await repository();
    await sandbox.ok(["migrate", "--to", store, "--yes"]);
    const ada = await sandbox.agent("ada");
    await create(ada, "One");
    const [state, copy] = [sandbox.path(".git/orchestra"), join(sandbox.folder, "copy")];
    cpSync(state, copy, { recursive: true });
    Deno.removeSync(state, { recursive: true });
    cpSync(copy, state, { recursive: true });
    await create(ada, "Two");
    await sandbox.ok(["stop"]);
    assert.deepEqual(await titles(ada), ["One", "Two"]);
  });
}

Deno.test("a SQLite file that is gone takes no writes, and an older copy is read afresh", async () => {
  await using sandbox = await repository();
  await sandbox.ok(["migrate", "--to", "sqlite", "--yes"]);
  const ada = await sandbox.agent("ada");
  await create(ada, "One");
  const [state, copy] = [sandbox.path(".git/orchestra"), join(sandbox.folder, "copy")];
  cpSync(state, copy, { recursive: true });
  await create(ada, "After the backup");
  Deno.removeSync(state, { recursive: true });
  await assert.rejects(create(ada, "Lost"), /store.db: it has been moved or removed/);
  Deno.renameSync(copy, state);
  await create(ada, "Two");
  assert.deepEqual(await titles(ada), ["One", "Two"]);
});

Deno.test("a sync with a restored database undoes none of the clone's work", { ignore }, async () => {
  await using server = await Postgres.create();
  await using sandbox = teamHost(server, { live: false });
  await create(sandbox, "One");
  await sandbox.ok(["sync"]);
  assert.ok((await server.run("pg_dump", ["--format=custom", "--file=plan.dump", server.url])).success);
  await create(sandbox, "Two");
  await sandbox.call("save_note", { id: "FEAT-001", note: "After the backup" });
  await sandbox.ok(["sync"]);
  assert.ok((await server.run("pg_restore", ["--clean", `--dbname=${server.url}`, "plan.dump"])).success);

  await sandbox.run(["sync"]);
  assert.equal(sandbox.list(".projects/demo/features").length, 2);
  assert.match(sandbox.read(".projects/demo/features/FEAT-001.md"), /After the backup/);
});
