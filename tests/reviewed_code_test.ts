/** What lands is the diff that the reviewer read, whatever ordinary git has done to the branch or the base. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { until } from "../sdk/testing/mod.ts";
import { approved, begin, landingSandbox, onMain, reaches, submit } from "./support/landing.ts";
import { approve, commit } from "./support/repository.ts";

Deno.test("what lands is the diff that was reviewed", async (t) => {
  const files = { ".gitattributes": "ours merge=ours\nlog merge=union\n", "ours": "", "log": "" };
  await using sandbox = await landingSandbox({ land: "manual", commands: null, files });
  const ada = await sandbox.agent("ada");
  const merge = ({ id }) => ada.call("merge_feature", { id });
  const shown = async ({ id }) => (await ada.call("get_branch_status", { id })).files.map(({ path }) => path);
  const lacking = async (...paths) => [...new Set(paths).difference(new Set(await onMain(sandbox)))];

  /** Two features in review. The second has merged the first, and taken its file out again. */
  async function entangled(name) {
    const first = await begin(ada, name, { [`${name}-first`]: "1" });
    const { branch } = (await submit(ada, first.id)).feature;
    const second = await begin(ada, name, { [`${name}-second`]: "2" });
    await sandbox.git(["-C", second.folder, "merge", "--quiet", branch]);
    await sandbox.git(["-C", second.folder, "rm", "--quiet", `${name}-first`]);
    await submit(ada, second.id);
    return [first, second];
  }

  for (const name of ["in-order", "reversed"]) {
    await t.step(`a branch that tried another and undid it takes none of that one's code away, ${name}`, async () => {
      const both = await entangled(name);
      const read = await Promise.all(both.map(shown));
      for (const at of name === "reversed" ? [1, 0] : [0, 1]) {
        assert.deepEqual(await shown(both[at]), read[at]);
        await approve(ada, both[at].id);
        await merge(both[at]);
      }
      assert.deepEqual(await lacking(`${name}-first`, `${name}-second`), []);
    });
  }

  await t.step("a merge by hand that was reverted before the approval is no landing", async () => {
    const work = await begin(ada, "Early", { early: "x" });
    await sandbox.git(["merge", "--quiet", "--no-ff", "--no-edit", (await submit(ada, work.id)).feature.branch]);
    await sandbox.git(["revert", "--no-edit", "--mainline", "1", "HEAD"]);
    assert.equal((await approve(ada, work.id)).feature.status, "approved");
    await merge(work);
    assert.deepEqual(await lacking("early"), []);
  });

  await t.step("a merge driver resolves a conflict, but never by dropping the feature's change", async () => {
    await sandbox.git(["config", "merge.ours.driver", "true"]);
    const joined = await approved(ada, "Joined", { log: "feature\n" });
    const dropped = await approved(ada, "Dropped", { ours: "feature\n" });
    await commit(sandbox, sandbox.root, { ours: "base\n", log: "base\n" });
    await assert.rejects(merge(dropped), /conflicts with main in: ours/);
    await merge(joined);
    assert.equal(sandbox.read("log"), "base\nfeature\n");
  });

  await t.step("a base that is being rebased does not move, since an abort would drop what landed", async () => {
    const work = await approved(ada, "Patient", { patient: "x" });
    await sandbox.git(["-c", "sequence.editor=echo break >", "rebase", "--quiet", "--interactive", "HEAD"]);
    const refusal = await merge(work).then(() => "", ({ message }) => message);
    await sandbox.git(["rebase", "--abort"]);
    assert.match(refusal, /main is being rebased/);
    await merge(work);
    assert.deepEqual(await lacking("patient"), []);
  });

  await t.step("a commit that the base dropped while the reviewer read does not come back", async () => {
    await commit(sandbox, sandbox.root, { regretted: "x" });
    const work = await begin(ada, "Later", { later: "x" });
    await submit(ada, work.id);
    await sandbox.git(["reset", "--quiet", "--hard", "HEAD~"]);
    await approve(ada, work.id);
    await assert.rejects(merge(work), /main was rewritten/);
  });

  await t.step("work that was begun before a split lands with the first part", async () => {
    const { id, folder } = await begin(ada, "Whole", { half: "x" });
    const { children } = await ada.call("split_feature", { id, parts: [{ title: "One" }, { title: "Two" }] });
    const folders = [];
    for (const part of children) folders.push((await ada.call("set_current_feature", { id: part.id })).folder);
    assert.deepEqual(folders.map((each) => each === folder), [true, false]);
    for (const part of children) {
      await submit(ada, part.id, { folder: folders.shift() });
      await approve(ada, part.id);
      await merge(part);
    }
    await reaches(ada, id, "done");
    assert.deepEqual([await lacking("half"), existsSync(folder)], [[], false]);
  });

  await t.step("the agent and the reviewer are told of new source that git ignores", async () => {
    const files = { ".gitignore": "lib/\nnode_modules/\n", "lib/new.js": "x", "node_modules/a/index.js": "x" };
    const { id } = await begin(ada, "Ignored", files);
    assert.match((await submit(ada, id)).warnings[0], /git ignores them: lib\/\. /);
    assert.match(await sandbox.ok(["review", id]), /git ignores them: lib\//);
  });

  await t.step("a worktree goes when its feature has landed elsewhere, if the base here has the code", async () => {
    const [absent, present] = [await begin(ada, "Absent", { absent: "x" }), await begin(ada, "Here", { here: "x" })];
    for (const work of [absent, present]) {
      const { commit: landed } = (await submit(ada, work.id)).feature;
      if (work === present) await sandbox.git(["merge", "--quiet", "--ff-only", landed]);
      const path = `.projects/demo/features/${work.id}.md`;
      sandbox.write(path, sandbox.read(path).replace(`"in-review"`, `"done", "landed": "${landed}"`));
      await reaches(ada, work.id, "done");
    }
    await until("the worktree has gone", () => !existsSync(present.folder));
    await merge(absent);
    assert.ok(existsSync(absent.folder));
  });
});
