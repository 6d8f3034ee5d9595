import { resolve } from "node:path";
import { counted, didYouMean } from "@orchestra/sdk/base";
import {
  asPerson,
  type Command,
  cyan,
  dim,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  refuseAgentShell,
  table,
  UsageError,
  yellow,
} from "@orchestra/sdk/cli";
import { features } from "../contract.ts";
import { readBacklog } from "./importers/backlog.ts";
import { readBeads } from "./importers/beads.ts";
import { readTaskMaster } from "./importers/task_master.ts";

const READERS = new Map([["backlog", readBacklog], ["taskmaster", readTaskMaster], ["beads", readBeads]]);
/** How much of a long line of the report is shown without `--json`. */
const LINE_WIDTH = 300;

export default {
  usage: `${[...READERS.keys()].join("|")} [DIR]`,
  complete: ({ positionals }) => positionals.length > 0 ? "files" : [...READERS.keys()].map((value) => ({ value })),
  arity: [1, 2],
  flags: { "dry-run": { help: "Say what would be imported, and write nothing" }, ...PROJECT_FLAG, ...JSON_FLAG },
  async run({ place, cwd, positionals: [source = "", folder], has, text }) {
    if (!has("dry-run")) refuseAgentShell("import");
    const read = READERS.get(source);
    if (!read) {
      throw new UsageError(
        `Cannot import from "${source}".${didYouMean(source, READERS.keys())} Known: ${[...READERS.keys()].join(", ")}`,
      );
    }
    const { tasks, milestones, unmapped: unread } = read(folder === undefined ? place.worktree : resolve(cwd, folder));
    const args = { source, tasks, milestones, dry_run: has("dry-run"), project: text("project") };
    const result = await asPerson(place, (host) => host.call(features.import_features, args));
    const { project, imported, skipped } = result;
    const unmapped = [...unread, ...result.unmapped];
    if (has("json")) return printJson({ ...result, unmapped });

    const rows = imported.map(({ id, old_id, title }) => [cyan(id ?? ""), dim(plainLine(old_id)), plainLine(title)]);
    if (rows.length > 0) print(`${table(rows, { indent: "  ", flexible: 2 })}\n`);
    if (unmapped.length > 0) {
      print(
        `${yellow("Changed or left out:")}\n${unmapped.map((line) => `  ${shortened(plainLine(line))}\n`).join("")}`,
      );
    }
    const count = `${counted(imported.length, "task")} into ${project}`;
    const before = skipped > 0 ? `; ${skipped} were imported before` : "";
    print(`${has("dry-run") ? "Would import" : "Imported"} ${count}${before}.`);
  },
} satisfies Command;

function shortened(line: string): string {
  const cut = line.indexOf(", ", LINE_WIDTH);
  if (cut < 0) return line;
  return `${line.slice(0, cut)} ${dim(`and ${line.slice(cut).split(", ").length - 1} more, which --json lists`)}`;
}
