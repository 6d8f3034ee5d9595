import assert from "node:assert/strict";
import { AGENT_VARIABLES } from "../sdk/cli/agent_shell.ts";
import { commit, repository } from "./support/repository.ts";
import { ORCHESTRA, Sandbox } from "./support/sandbox.ts";
import { lacksTerminal } from "./support/terminal.ts";

const MAKEFILE = { "Makefile": "test:\n\ttrue\n", ".gitignore": ".env\n" };
const RECOMMENDED = {
  base: "main",
  worktrees: true,
  land: "auto",
  push: false,
  merge_style: "merge",
  review: "person",
};
const CHECKS = ".projects/demo/tools.quality/checks.trust.json";

async function settingsOf(sandbox, project) {
  const { settings } = await sandbox.call("get_project_status", { project });
  return Object.fromEntries(Object.keys(RECOMMENDED).map((key) => [key, settings[key]]));
}

Deno.test("init --yes sets up a new workspace, and git status stays clean once the clients' files are committed", async () => {
  await using sandbox = await repository(MAKEFILE);
  sandbox.write(".env", "KEY=1\n");
  await sandbox.git(["switch", "--quiet", "-c", "experiment"]);
  assert.match(
    await sandbox.ok(["init", "--yes", "--client", "claude"]),
    /Trusted.*\n +copy +\.env\n +check +make test/,
  );
  assert.deepEqual(await settingsOf(sandbox), RECOMMENDED);
  const { checks, copy, trusted } = await sandbox.call("get_quality_config");
  assert.deepEqual([checks, copy, trusted], [[{ name: "test", command: "make test" }], [".env"], true]);
  assert.match(sandbox.read(".claude/settings.local.json"), /SessionStart/);
  assert.match(sandbox.read(".claude/skills/orchestra-work/SKILL.md"), /merge_feature/);

  await sandbox.git(["add", "--all"]);
  await sandbox.git(["commit", "--quiet", "-m", "Connect agents"]);
  assert.doesNotMatch(await sandbox.git(["ls-files"]), /\.projects|settings\.local/);
  await sandbox.call("create_feature", { title: "Login" });
  const { folder } = await sandbox.call("get_next_feature", { claim: true });
  assert.equal(Deno.readTextFileSync(`${folder}/.env`), "KEY=1\n");
  await sandbox.ok(["init", "--yes"]);
  assert.equal(await sandbox.git(["status", "--porcelain"]), "");
});

Deno.test("with no terminal and no --yes, or with --clients-only, init changes no setting", async () => {
  await using sandbox = await repository(MAKEFILE);
  assert.match(await sandbox.ok(["init", "--client", "claude"]), /No setting has changed.*init --yes/);
  await sandbox.ok(["init", "--yes", "--clients-only"]);
  assert.equal((await sandbox.run(["init", "--yes", "--client", "cursor", "--land", "atuo"])).code, 2);
  assert.equal(await sandbox.git(["status", "--porcelain", "--ignored"]), "?? .mcp.json\n");
  assert.equal((await sandbox.status()).running, false);
});

Deno.test("on an existing board, only a flag changes a setting, and commands from elsewhere stay untrusted", async () => {
  await using sandbox = await repository(MAKEFILE);
  await sandbox.call("create_feature", { title: "Login" });
  const before = await settingsOf(sandbox);
  assert.match(await sandbox.ok(["init", "--yes"]), /has no checks/);
  assert.deepEqual(await settingsOf(sandbox), before);
  await sandbox.ok(["init", "--review", "other", "--worktrees", "--merge-style", "squash"]);
  assert.deepEqual(await settingsOf(sandbox), { ...before, review: "other", worktrees: true, merge_style: "squash" });

  const trusted = async () => (await sandbox.call("get_quality_config")).trusted;
  const derived = [{ name: "test", command: "make test" }];
  await sandbox.call("set_quality_config", { checks: derived, setup: ["touch planted"] });
  assert.match(await sandbox.ok(["init", "--yes", "--check", "auto"]), /orchestra trust.*\n +setup +touch planted/);
  assert.equal(await trusted(), false);
  // As in a teammate's clone, the file is just what init would have written.
  await sandbox.call("set_quality_config", { setup: [] });
  await sandbox.ok(["init", "--yes"]);
  assert.equal(await trusted(), true);
  await sandbox.ok(["init", "--check", "auto", "--check", "true"]);
  assert.deepEqual([JSON.parse(sandbox.read(CHECKS)).checks.length, await trusted()], [2, true]);
  await sandbox.call("set_quality_config", { checks: derived });
  await sandbox.ok(["init", "--yes"]);
  assert.equal(await trusted(), false, "dropping a check is not approved in passing");

  await sandbox.ok(["trust", "--yes"]);
  await sandbox.call("create_project", { name: "Second" });
  assert.match((await sandbox.run(["init", "--land", "auto"])).stderr, /--project: demo, second/);
  await sandbox.ok(["init", "--land", "auto", "--project", "Second"]);
  assert.deepEqual([(await settingsOf(sandbox, "demo")).land, (await settingsOf(sandbox, "second")).land], [
    "manual",
    "auto",
  ]);
});

Deno.test("init moves the board to its own branch and back, and leaves one that is tracked where it is", async () => {
  await using sandbox = await repository();
  await sandbox.call("create_feature", { title: "Login" });
  await sandbox.git(["add", "--all"]);
  await commit(sandbox, sandbox.root, { "a.txt": "" });
  await sandbox.git(["commit", "--quiet", "-m", "Plan"]);
  await sandbox.ok(["init", "--yes"]);
  assert.equal(await sandbox.git(["branch", "--list", "orchestra/*"]), "");
  await sandbox.ok(["init", "--board", "branch"]);
  assert.match(await sandbox.git(["ls-tree", "-r", "orchestra/board"]), /FEAT-001/);
  await sandbox.ok(["init", "--board", "tracked"]);
  assert.doesNotMatch(await sandbox.git(["worktree", "list"]), /\.projects/);
  assert.match(await sandbox.ok(["board"]), /Login/);
});

Deno.test("in a teammate's clone, init --yes finds the board, keeps its settings and trusts the same checks", async () => {
  await using sandbox = await repository(MAKEFILE);
  await sandbox.ok(["init", "--yes", "--review", "other"]);
  // The host would commit these by itself within seconds.
  await sandbox.ok(["stop"]);
  await sandbox.git(["-C", ".projects", "add", "--all"]);
  await sandbox.git(["-C", ".projects", "commit", "--quiet", "--allow-empty", "-m", "Plan"]);
  const cwd = `${sandbox.folder}/clone`;
  await sandbox.git(["clone", "--quiet", sandbox.root, cwd]);
  assert.match(await sandbox.ok(["init", "--yes"], { cwd }), /demo has .*review: other\n.*Trusted/);
  assert.equal((await sandbox.call("list_projects", {}, { cwd })).total, 1);
  assert.equal(await sandbox.git(["status", "--porcelain"], { cwd }), "");
});

Deno.test("outside git, init --yes asks for no branch", async () => {
  await using sandbox = new Sandbox();
  await sandbox.ok(["init", "--yes"]);
  assert.deepEqual(await settingsOf(sandbox), { ...RECOMMENDED, base: undefined, worktrees: false, land: "manual" });
});

Deno.test("on a terminal, init asks, and Enter takes the recommended answer", {
  ignore: lacksTerminal("init's questions"),
}, async () => {
  await using sandbox = await repository(MAKEFILE);
  const stdio = { stdin: "piped", stdout: "piped", stderr: "null" };
  const args = ["-qec", `'${ORCHESTRA}' init --land manual`, "/dev/null"];
  const child = new Deno.Command("script", { args, ...sandbox.options({ env: { CLAUDECODE: "1" } }), ...stdio })
    .spawn();
  const keys = child.stdin.getWriter();
  const answers = [["Who approves", "o"], ["worktree of its own", ""], ["run these as you", "n"], [
    "Is the board",
    "t",
  ]];
  let screen = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    screen += text;
    if (answers[0] && screen.includes(answers[0][0])) {
      await keys.write(new TextEncoder().encode(`${answers.shift()[1]}\r`));
    }
  }
  await keys.close();
  assert.equal((await child.status).code, 0, screen);
  assert.match(screen, /Found in this repository:\s+check +make test/);
  assert.deepEqual(await settingsOf(sandbox), { ...RECOMMENDED, review: "other", land: "manual" });
  assert.deepEqual((await sandbox.call("get_quality_config")).checks, []);
  assert.match(await sandbox.git(["status", "--porcelain"]), /\.projects/);
});

Deno.test("commands that count as a person refuse in a coding agent's shell, and start nothing", async () => {
  await using sandbox = new Sandbox();
  const commands = [
    "review 1 --approve",
    "trust --yes",
    "answer 1 Yes",
    "run x --yes",
    "init --yes",
    "init --review any",
    "open --print",
    "import backlog",
    "doctor --accept",
    "auth github",
    "plan Anything",
    "plugin issue app.mine --grant host:person",
  ];
  const variables = Object.keys(AGENT_VARIABLES);
  for (let at = 0; at < Math.max(commands.length, variables.length); at++) {
    const [command, variable] = [commands[at % commands.length], variables[at % variables.length]];
    const { code, stderr } = await sandbox.run(command.split(" "), { env: { [variable]: "1" } });
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`counts as a person.*${variable} is set`));
  }
  assert.deepEqual([sandbox.list(), (await sandbox.status()).running], [[], false]);
  await sandbox.ok(["init", "--client", "claude"], { env: { CLAUDECODE: "1" } });
  assert.doesNotMatch(await sandbox.ok(["open"], { env: { CLAUDECODE: "1", BROWSER: "true" } }), /token/);
});
