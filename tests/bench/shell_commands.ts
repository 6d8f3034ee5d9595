import { submit, write } from "../support/landing.ts";
import { Sandbox } from "../support/sandbox.ts";
import { orchestra } from "./contenders.ts";
import { against, median, printTable, timed } from "./measure.ts";
import { prepareRuns, useRunCommands } from "./run_commands.ts";
import { generateTasks, queryFor } from "./tasks.ts";

const FLOOR = "deno eval 0";
/** These write many files or run git or an agent, so the goal for a command's start does not cover them. */
const BULK = /^(add --from|import|diff|review|merge|work --detach|work,|plan|run --delegate)/;

/** A person's commands with a host running, from the start of the process to its end, on boards of these sizes. */
export async function shellCommands(sizes = [100, 30_000], rounds = 9) {
  const runs = [];
  for (const size of sizes) runs.push(await measure(size, rounds));
  const ratio = (name, times, size) => {
    const value = times.get(name) / times.get(FLOOR);
    return name === FLOOR || BULK.test(name) ? value : against(`${name} at ${size}`, value, { atMost: 2.5 });
  };
  printTable(
    ["Median ms", ...sizes.flatMap((size) => [`${size.toLocaleString("en")} features`, `× ${FLOOR}`])],
    [...runs[0].keys()].map((name) => [
      name,
      ...runs.flatMap((times, index) => [times.get(name), ratio(name, times, sizes[index])]),
    ]),
  );
}

async function measure(size, rounds) {
  await using sandbox = new Sandbox();
  const tasks = generateTasks(size);
  await orchestra.seed(sandbox, tasks);
  sandbox.write(".git/info/exclude", "/.projects/\n");
  sandbox.write(".projects/demo/project.md", "---\nworktrees: true\n---\n# demo\n");
  await prepareRuns(sandbox);
  const agent = await sandbox.agent();
  const times = new Map();
  // The first round builds the indexes and starts the plugins, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    const task = tasks[round * 7919 % size];
    const time = async (name, run) => {
      let result;
      const ms = await timed(async () => result = await run());
      if (round > 0) times.getOrInsert(name, []).push(ms);
      return result;
    };
    const use = (name, ...args) => time(name, () => sandbox.ok(args));
    const some = tasks.slice(0, 20);
    sandbox.write("../plan.md", some.map(({ title }, index) => `${index % 5 ? "  " : ""}- ${title}\n`).join(""));
    const issues = some.map(({ title, number }) => JSON.stringify({ id: `bd-${round}x${number}`, title }));
    sandbox.write("../issues.jsonl", issues.join("\n"));

    await time(FLOOR, () => sandbox.exec(Deno.execPath(), ["eval", "0"]));
    const { feature: { id } } = JSON.parse(await use("add", "add", task.title, "--milestone", "v1", "--json"));
    await use("list", "list");
    await use("edit", "edit", id, String(task.number), "--label", `round-${round}`);
    await use("list --ready", "list", "--ready");
    await use("order", "order", id);
    await use("search", "search", queryFor(task));
    await use("note", "note", id, task.description);
    await use("orchestra");
    await use("board", "board");
    await use("show", "show", id);
    await use("milestone", "milestone", "v1");
    await use("complete, an ID", "complete", "--", "zsh", "orchestra show FEAT-0");
    await use("complete, a command", "complete", "--", "zsh", "orchestra sh");
    await use("add --from, 20 features", "add", "--from", "../plan.md");
    await use("import beads, 20 issues", "import", "beads", "..");
    await use("reject", "reject", String(Number(id.slice("FEAT-".length)) + 2), "Not needed");

    write((await agent.call("set_current_feature", { id })).folder, { [`${id}.txt`]: task.description });
    await agent.call("ask_question", { id, question: "Which?" });
    await use("inbox", "inbox");
    await use("answer", "answer", id, "This one");
    await agent.call("set_current_feature", { id });
    await submit(agent, id);
    await use("diff", "diff", id);
    await use("review", "review", id);
    await use("review --approve", "review", id, "--approve");
    await use("merge", "merge");
    await useRunCommands(sandbox, time, use);
  }
  return new Map([...times].map(([name, each]) => [name, median(each)]));
}
