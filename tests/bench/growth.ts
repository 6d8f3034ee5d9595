import { Sandbox } from "../support/sandbox.ts";
import { orchestra } from "./contenders.ts";
import { makeAndDeleteProject, timeRounds, useDefaultTools } from "./every_tool.ts";
import { against, median, memoryOf, printTable, timed } from "./measure.ts";
import { generateTasks } from "./tasks.ts";

const SIZES = [1000, 10_000, 50_000, 100_000];
const RESTARTS = 5;

/** Every default tool over stdio, and a start, at four sizes. */
export default async function growth() {
  const runs = [];
  for (const size of SIZES) runs.push(await measure(size));
  const [small, medium, half, large] = runs;
  printTable(
    ["Median ms", "1,000", "10,000", "Ratio", "100,000"],
    [...small.times].map(([tool, ms]) => {
      const ratio = against(`${tool} at 10,000`, medium.times.get(tool) / ms, { atMost: tool === "search" ? 3 : 1.5 });
      return [tool, ms, medium.times.get(tool), ratio, large.times.get(tool)];
    }),
  );
  const row = (name, pick, goal) => [name, ...runs.map(pick), goal];
  const ratio = half.restart.load / small.restart.load;
  printTable(["Starting", "1,000", "10,000", "50,000", "100,000", "Goal"], [
    row("Restart to first page, ms", (run) => run.restart.load, against("restart at 50,000", ratio, { atMost: 3 })),
    row(
      "First search, ms",
      (run) => run.restart.search,
      against("first search", large.restart.search, { atMost: 100 }),
    ),
    row("PSS afterwards, MB", (run) => run.restart.memory, against("memory", large.restart.memory, { atMost: 300 })),
    row("With no saved index: to first page, ms", (run) => run.first.load),
    row("With no saved index: first search, ms", (run) => run.first.search),
    row("With no saved index: PSS, MB", (run) => run.first.memory),
  ]);
}

async function measure(size) {
  await using sandbox = new Sandbox();
  const tasks = generateTasks(size);
  await sandbox.call("list_projects");
  await sandbox.ok(["stop"]);
  await orchestra.seed(sandbox, tasks);
  // Otherwise the first writes would wait for the seeded files to reach the disk.
  await sandbox.exec("sync", []);
  // A file is saved in the index only once it is too old to change unnoticed.
  await new Promise((resolve) => setTimeout(resolve, 2500));
  let agent;
  async function start() {
    await agent?.close();
    await sandbox.ok(["stop"]);
    const load = await timed(async () => (agent = await sandbox.agent()).call("list_features"));
    const search = await timed(() => agent.call("search", { query: "login" }));
    return { load, search, memory: memoryOf([agent.child.pid, (await sandbox.status()).pid]) };
  }
  const first = await start();
  const restarts = [];
  while (restarts.length < RESTARTS) restarts.push(await start());
  const restart = Object.fromEntries(Object.keys(first).map((key) => [key, median(restarts.map((each) => each[key]))]));
  const rounds = size > 10_000 ? [9, 3] : [61, 30];
  const scripts = [useDefaultTools, makeAndDeleteProject];
  const times = await timeRounds(scripts, (tool, args) => agent.call(tool, args), tasks, ...rounds);
  return { first, restart, times };
}
