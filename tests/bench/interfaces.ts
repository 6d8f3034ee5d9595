import { join } from "node:path";
import { launchChromium, openDashboard } from "../support/browser.ts";
import { startHost } from "../support/http.ts";
import { connect } from "../support/mcp_client.ts";
import { commit } from "../support/repository.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { orchestra } from "./contenders.ts";
import { timeRounds, useDefaultTools } from "./every_tool.ts";
import { median, printTable } from "./measure.ts";
import { CHECKED, useOtherTools } from "./other_tools.ts";
import { shellCommands } from "./shell_commands.ts";
import { generateTasks } from "./tasks.ts";

const [ROUNDS, WARM_UP] = [9, 6];
const timeAll = (...args) => timeRounds([useOtherTools, useDefaultTools], ...args);

const INTERFACES = {
  async stdio(sandbox, _, tasks) {
    const agent = await sandbox.agent();
    return await timeAll((tool, args) => agent.call(tool, args), tasks, ROUNDS, WARM_UP);
  },
  async HTTP(sandbox, host, tasks) {
    await using client = await connect(sandbox, { host });
    async function call(tool, args) {
      const { isError, structuredContent } = await client.call(tool, args);
      if (isError) throw new Error(structuredContent.error.message);
      return structuredContent;
    }
    return await timeAll(call, tasks, ROUNDS, WARM_UP);
  },
  async browser(sandbox, host, tasks) {
    const bundle = [
      "bundle",
      "--quiet",
      "--platform=browser",
      "--format=iife",
      join("tests", "bench", "in_browser.ts"),
    ];
    const { stdout } = await new Deno.Command(Deno.execPath(), { args: bundle, cwd: ROOT, stderr: "inherit" }).output();
    await using browser = await launchChromium();
    await using dashboard = await openDashboard(browser, sandbox, { host });
    // A page of the same origin that draws nothing, so that the board's own work is not counted.
    await dashboard.page.goto("/manifest.webmanifest");
    await dashboard.page.evaluate(new TextDecoder().decode(stdout));
    return new Map(await dashboard.page.evaluate((args) => globalThis.timeTools(...args), [tasks, ROUNDS, WARM_UP]));
  },
  shell: (sandbox, _, tasks) => timeAll((tool, args) => sandbox.call(tool, args), tasks, 1, 1),
};

/** The tools of every default plugin through each interface at 1,000 features, and over stdio at 30,000. Then the commands. */
export default async function interfaces() {
  const runs = [];
  for (const time of Object.values(INTERFACES)) runs.push(await measure(time, 1000));
  runs.push(await measure(INTERFACES.stdio, 30_000));
  const [{ times, listed }] = runs;
  const slowestFirst = [...times.keys()].sort((a, b) => runs.at(-1).times.get(b) - runs.at(-1).times.get(a));
  printTable(["Median ms", ...Object.keys(INTERFACES), "stdio, 30,000"], [
    [`The median of ${times.size} tools`, ...runs.map((run) => median([...run.times.values()]))],
    ...slowestFirst.map((tool) => [tool, ...runs.map((run) => run.times.get(tool))]),
  ]);
  console.log(`Not timed here: ${listed.filter((tool) => !times.has(tool)).join(", ")}\n`);
  await shellCommands();
}

async function measure(time, size) {
  await using sandbox = new Sandbox();
  const tasks = generateTasks(size);
  await orchestra.seed(sandbox, tasks);
  Deno.mkdirSync(sandbox.path("src"));
  await commit(sandbox, sandbox.root, { "src/header.ts": "export function parseHeader() {}\n".repeat(100) });
  await sandbox.call("create_project", { name: CHECKED.project });
  await sandbox.call("set_quality_config", CHECKED);
  await sandbox.ok(["trust", "--yes"]);
  await sandbox.exec("sync", []);
  const times = await time(sandbox, await startHost(sandbox), tasks);
  return { times, listed: JSON.parse(await sandbox.ok(["tools", "--json"])).tools.map(({ name }) => name) };
}
