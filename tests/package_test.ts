import assert from "node:assert/strict";
import { cpSync, existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram } from "../sdk/cli/mod.ts";
import { until } from "../sdk/testing/mod.ts";
import { Devtools } from "./support/devtools.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";
import { smokeTest } from "./support/smoke.ts";

const MAX_INSTALL_BYTES = 30e6;
/** It takes the network and a minute, so it runs only where it is asked for. */
const ignore = Deno.env.get("ORCHESTRA_TEST_PACKAGES") !== "true";
if (ignore) console.log("Skipped the npm installs: with Node and npm installed, set ORCHESTRA_TEST_PACKAGES=true.");

/** The one part that is not in the bundle, but is installed beside it. */
async function checkTerminal(program, PATH) {
  await using sandbox = new Devtools().setUp({ groups: ["terminal"] });
  const args = ["call", "terminal_start", "--command", "tty", "--wait_for", "dev", "--timeout_seconds", "60"];
  const start = () => sandbox.exec(program, args, { env: { PATH } });
  await until("a terminal starts", async () => /\/dev\//.test((await start()).stdout), 120_000);
}

/** The dependencies that only tests and generators import, or of which the source takes only types. */
function packagesThatNoSourceRuns(files) {
  const source = files.filter((file) => /\.tsx?$/.test(file) && !/_test\.ts$|^tests\//.test(file))
    .map((file) => Deno.readTextFileSync(join(ROOT, file)).replace(/^import type [^;]*;/gm, "")).join("\n");
  const { imports } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  const isImported = (name) => RegExp(`(from |import ?\\(?)"${name}["/]`).test(source);
  return Object.keys(imports).filter((name) => !isImported(name));
}

Deno.test({
  name: "a new machine builds it with Deno, or installs it with npm and no Deno",
  ignore,
  async fn(t) {
    await using machine = new Sandbox("source");
    const bin = join(machine.folder, "bin");
    Deno.mkdirSync(bin);
    for (const name of ["node", "npm"]) Deno.symlinkSync(findProgram(name), join(bin, name));
    const PATH = [bin, ...machine.env.PATH.split(":").filter((folder) => !existsSync(join(folder, "deno")))].join(":");
    const npm = async (cwd, ...args) => {
      Deno.mkdirSync(cwd, { recursive: true });
      // "deno task" sets this variable, and npm would then tell install scripts that it is Deno.
      const { npm_config_user_agent: _, ...env } = { ...Deno.env.toObject(), PATH };
      const { success, stdout, stderr } = await new Deno.Command("npm", { args, cwd, env, clearEnv: true }).output();
      assert.ok(success, new TextDecoder().decode(stderr));
      return new TextDecoder().decode(stdout).trim().split("\n").at(-1);
    };
    // A copy, so that packing does not rebuild the dist/ that other tests are running.
    const files = await machine.git([
      "-c",
      "safe.directory=*",
      "-C",
      ROOT,
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
    ]);
    for (const file of files.split("\0").filter(Boolean)) cpSync(join(ROOT, file), machine.path(file));
    for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]]) await machine.git(args);

    async function check(prefix, program) {
      await using sandbox = new Sandbox();
      // An empty cache shows that running it needs nothing that the build left.
      const programs = await smokeTest(sandbox, join(prefix, program), {
        PATH,
        DENO_DIR: join(sandbox.folder, "cache"),
      });
      for (const each of programs) assert.ok(each.startsWith(prefix) && each.endsWith("/deno"), each);
      assert.deepEqual(globSync("cache/{npm,remote}/*", { cwd: sandbox.folder }), []);
      await checkTerminal(join(prefix, program), PATH);
      const own = globSync("**/*", { cwd: prefix }).filter((file) => !/node_modules\/@?deno\//.test(file));
      assert.ok(own.reduce((bytes, file) => bytes + Deno.lstatSync(join(prefix, file)).size, 0) < MAX_INSTALL_BYTES);
    }

    await t.step("the README's build downloads none of the tests' packages, and gives no warning", async () => {
      const [, command] = /```sh\ndeno (.+) && /.exec(Deno.readTextFileSync(join(ROOT, "README.md")));
      const DENO_DIR = join(machine.folder, "fresh-cache");
      const options = { args: command.split(" "), cwd: machine.root, env: { DENO_DIR, NO_COLOR: "1" } };
      const { success, stderr } = await new Deno.Command(Deno.execPath(), options).output();
      const lines = new TextDecoder().decode(stderr).split("\n");
      assert.deepEqual([success, lines.filter((line) => line && !line.startsWith("Download "))], [true, []]);
      const isDownloaded = (name) => globSync(`npm/*/${name}/*/package.json`, { cwd: DENO_DIR }).length > 0;
      assert.ok(isDownloaded("hono"));
      // These two are dependencies of web-push and of dts-bundle-generator.
      assert.deepEqual(packagesThatNoSourceRuns(files.split("\0")).filter(isDownloaded), ["http_ece", "typescript"]);
    });
    await t.step("from the tarball, globally", async () => {
      const prefix = join(machine.folder, "global");
      await npm(
        machine.folder,
        "install",
        "--global",
        "--prefix",
        prefix,
        machine.path(await npm(machine.root, "pack")),
      );
      await check(prefix, "bin/orchestra");
    });
    await t.step("from the repository's URL", async () => {
      const prefix = join(machine.folder, "local");
      await npm(prefix, "install", "--prefix", ".", `git+${pathToFileURL(machine.root)}`);
      await check(prefix, "node_modules/.bin/orchestra");
    });
  },
});
