import { globSync } from "node:fs";
import { delimiter, join } from "node:path";
import { until } from "../../sdk/testing/until.ts";
import { isAlive } from "./sandbox.ts";
import { which } from "./tasks.ts";

/**
 * Sends a project's builds to one Gradle daemon, until the result is disposed of. Orchestra passes `--no-daemon`, and
 * most of such a build is Gradle's own start. `tasks_versions_test.ts` runs Gradle in that way.
 */
export async function shareGradleDaemon(project) {
  const gradle = which("gradle");
  const bin = join(project.folder, "bin");
  const script = `#!/bin/sh\n[ "$1" = --no-daemon ] || exit 64\nshift\nexec '${gradle}' --no-watch-fs "$@"\n`;
  Deno.mkdirSync(bin);
  Deno.writeTextFileSync(join(bin, "gradle"), script, { mode: 0o755 });
  project.env.PATH = bin + delimiter + project.env.PATH;
  // The test starts the daemon, since Orchestra ends what its builds leave behind.
  await project.must(gradle, "--no-watch-fs", "--project-dir", bin, "help");
  return {
    async [Symbol.asyncDispose]() {
      await project.must(gradle, "--stop");
      const logs = globSync("daemon/*/daemon-*.out.log", { cwd: project.env.GRADLE_USER_HOME });
      await until("the daemon has ended", () => !logs.some((log) => isAlive(Number(/daemon-(\d+)/.exec(log)[1]))));
    },
  };
}
