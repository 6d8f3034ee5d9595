import { until } from "../../sdk/testing/mod.ts";
import { Sandbox } from "../support/sandbox.ts";
import { orchestra } from "./contenders.ts";
import { against, printTable, sample, timed } from "./measure.ts";
import { generateTasks } from "./tasks.ts";

const AGENTS = 16;
const CHAIN = 10_000;

/** Many agents at once, long documents, a deep chain of dependencies, and outside edits. */
export default async function extremes() {
  await using sandbox = new Sandbox();
  const tasks = generateTasks(CHAIN).map((task, index) => ({
    ...task,
    done: false,
    dependsOn: index > 0 ? [index] : [],
  }));
  await orchestra.seed(sandbox, tasks);
  await sandbox.exec("sync", []);
  const agent = await sandbox.agent();
  const rows = [];
  const add = (name, { median, p99 }) => rows.push([name, median, p99]);
  const touch = (index) => agent.call("add_labels", { id: 1, labels: `l${index}` });

  const chain = { get_dependency_graph: {}, get_next_feature: {}, add_dependency: { id: 1, depends_on: CHAIN } };
  for (const [tool, args] of Object.entries(chain)) {
    const refusedCycle = (error) => /cycle/.test(error.message) || Promise.reject(error);
    add(
      `a write, then ${tool}, in a chain of 10,000`,
      await sample(15, (index) => touch(tool + index).then(() => agent.call(tool, args).catch(refusedCycle)), 3),
    );
  }

  for (const kilobytes of [100, 3000]) {
    const description = `${tasks[0].description}\n\n`.repeat(kilobytes * 1000 / (tasks[0].description.length + 2));
    const { feature: { id } } = await agent.call("create_feature", { title: "Long", description });
    add(`get_feature of ${kilobytes} KB`, await sample(15, () => agent.call("get_feature", { id }), 3));
    add(`save_note on ${kilobytes} KB`, await sample(15, () => agent.call("save_note", { id, note: "x" }), 3));
  }

  const outside = await sample(20, (index) => {
    sandbox.write(".projects/demo/features/FEAT-002.md", `# Edit ${index}\n`);
    return until(
      "it shows",
      async () => (await agent.call("get_feature", { id: 2 })).feature.title === `Edit ${index}`,
    );
  });
  add("an outside edit, until it shows", outside);
  against("an outside edit", outside.p99, { atMost: 250 });

  const agents = await Promise.all(Array.from({ length: AGENTS }, () => sandbox.agent()));
  for (const kind of ["get", "update"]) {
    let results;
    // Each has features of its own, since an edit is refused if another agent's came after the last read.
    const call = (own, index) =>
      agents[own].call(...orchestra.calls[kind](tasks[(1 + index) * 2 * AGENTS + own], tasks[index]));
    const ms = await timed(async () =>
      results = await Promise.all(agents.map((_, own) => sample(200, (index) => call(own, index), 20)))
    );
    add(`${kind} by ${AGENTS} agents at once (${Math.round(AGENTS * 220 / ms * 1000)} a second)`, results[0]);
  }
  printTable(["At 10,000 features", "Median ms", "p99 ms"], rows);
}
