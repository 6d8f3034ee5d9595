/** Reads Task Master's `tasks.json`: `{tag: {tasks}}`, or the older `{tasks}`, which is its tag "master". */
import { join, relative, resolve } from "node:path";
import { isRecord, messageOf, OrchestraError } from "@orchestra/sdk/base";
import { parseMeta } from "@orchestra/sdk/documents";
import { statIfAny } from "@orchestra/sdk/local";
import type { ImportedTask } from "../../contract.ts";
import { textField } from "../../model/fields.ts";
import { criteriaIn, takeCriteria, withoutRepeats } from "./criteria.ts";
import { filesUnder, paragraphs, readSourceFile, Source, titled } from "./source.ts";
import { settleStates, statusOf } from "./states.ts";
import { TaskFields } from "./task_fields.ts";

const PLACES = [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json", "."];

export function readTaskMaster(folder: string): Source {
  const file = PLACES.map((place) => resolve(folder, place)).find((path) => statIfAny(path)?.isFile);
  if (!file) {
    throw new OrchestraError("not_found", `There is no Task Master project in ${folder}: it has no ${PLACES[0]}`);
  }
  const source = new Source();
  const data = parse(file);
  const hasTasks = (value: unknown): value is { tasks: unknown[] } => isRecord(value) && Array.isArray(value.tasks);
  const tags = Object.entries(data).filter(([, value]) => hasTasks(value));
  const untagged = hasTasks(data);
  if (tags.length === 0 && !untagged) {
    throw new OrchestraError("invalid_argument", `Cannot read ${file}: it has no list of tasks`);
  }
  const leaveOut = (name: string): void => source.report("Fields that are no tasks were not imported", name);
  if (untagged) addTasks(source, "master", data.tasks, undefined);
  for (const [tag, value] of Object.entries(data)) {
    if (hasTasks(value)) addTasks(source, tag, value.tasks, undefined);
    else if (!(untagged && tag === "tasks")) leaveOut(tag);
    for (const key of hasTasks(value) ? Object.keys(value) : []) if (key !== "tasks") leaveOut(`${tag}.${key}`);
  }

  // The older layout has only its folder of tasks.
  const home = /^.*[\\/]\.taskmaster(?=[\\/])|^.*[\\/]tasks(?=[\\/]tasks\.json$)/.exec(file)?.[0];
  for (const { path } of home ? filesUnder(home) : []) {
    if (relative(join(home!, path), file) !== "") source.report("Files beside tasks.json were not imported", path);
  }
  // There, a subtask is offered only while its task is open.
  settleStates(source, { backlog: "backlog", done: "backlog", rejected: "rejected" });
  return source;
}

function parse(file: string): Record<string, unknown> {
  const text = readSourceFile(file);
  try {
    const data = parseMeta(text, { start: 0, end: text.length });
    return Array.isArray(data) ? { tasks: data } : Object(data);
  } catch (error) {
    const reason = messageOf(error).replace("the META header", "it");
    throw new OrchestraError("invalid_argument", `Cannot read ${file}: ${reason}`);
  }
}

/** An ID is `3`, or `3.1` for a subtask, with `tag/` in front outside the tag "master". */
function addTasks(source: Source, tag: string, list: unknown[], parent: ImportedTask | undefined): void {
  const scope = tag === "master" ? "" : `${tag}/`;
  const idOf = (own: string): string => parent && !own.includes(".") ? `${parent.old_id}.${own}` : scope + own;
  const siblings = new Set(list.map((task) => textField(Object(task).id)));
  for (const [index, given] of list.entries()) {
    const fields = new TaskFields(isRecord(given) ? given : { title: given });
    const own = fields.text("id") ?? `#${index + 1}`;
    const id = idOf(own);
    const status = statusOf(source, id, fields.take(["status"], (value) => textField(value) ?? JSON.stringify(value)));
    const done = status === "done";
    const [description, details] = ["description", "details"].map((name) =>
      takeCriteria(fields.text(name) ?? "", done)
    );
    const listed = fields.text("acceptance_criteria") ?? fields.list("acceptance_criteria").join("\n");
    const subtasks = fields.take(["subtasks"], (value) => Array.isArray(value) ? value : undefined) ?? [];
    const task: ImportedTask = {
      old_id: id,
      title: fields.text("title") ?? `Task ${id}`,
      status,
      priority: fields.priority() ?? parent?.priority,
      assignee: fields.text("assignee"),
      labels: [...scope ? [tag] : [], ...fields.list("tags"), ...fields.list("labels")],
      criteria: withoutRepeats([...criteriaIn(listed, done), ...description!.criteria, ...details!.criteria]),
      // In a subtask, a plain number means a sibling where there is one.
      depends_on: fields.list("dependencies").map((other) =>
        siblings.has(other) && other !== own ? idOf(other) : scope + other
      ),
      parent: parent?.old_id,
      milestone: fields.text("milestone") ?? parent?.milestone,
      created_at: fields.time("created_at"),
      updated_at: fields.time("updated_at"),
    };
    const strategy = titled("Test strategy", fields.text("test_strategy"));
    if (parent) fields.omit(source, id, "parent_task_id", "parent_id");
    task.description = paragraphs(
      description!.rest,
      titled("Details", details!.rest),
      strategy,
      fields.rest(source, id),
    );
    source.tasks.push(task);
    addTasks(source, tag, subtasks, task);
  }
}
