/** Reads what `bd export` writes: one issue on each line, with its labels, dependencies and comments. */
import { basename, dirname, resolve } from "node:path";
import { isRecord, messageOf, OrchestraError } from "@orchestra/sdk/base";
import { statIfAny } from "@orchestra/sdk/local";
import { type ImportedTask, PRIORITIES, type Status } from "../../contract.ts";
import { textField } from "../../model/fields.ts";
import { OPEN } from "../../model/workflow.ts";
import { criteriaIn, takeCriteria, withoutRepeats } from "./criteria.ts";
import { filesUnder, paragraphs, readSourceFile, Source, titled } from "./source.ts";
import { settleStates, statusOf } from "./states.ts";
import { TaskFields, timeOf } from "./task_fields.ts";

type Issue = Record<string, unknown>;

const PLACES = [".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "."];
/** The types that beads keeps for its own coordination. */
const NOT_WORK = ["agent", "rig", "role", "message", "event", "gate", "molecule", "merge-request"];
const BOOKKEEPING = ["_type", "content_hash", "source_repo", "dependency_count", "dependent_count", "comment_count"];
/** Beads has one state for all that is closed, so only the start of the reason tells what was dropped. */
const DROPPED =
  /^\W*(dup(licate)?|won['’]?t ?(fix|do)|not (planned|needed)|cancell?ed|abandoned|rejected|obsolete|superseded|invalid)\b/i;

export function readBeads(folder: string): Source {
  const file = PLACES.map((place) => resolve(folder, place)).find((path) => statIfAny(path)?.isFile);
  if (!file) {
    const advice = `Write one with "bd export -o issues.jsonl"`;
    throw new OrchestraError("not_found", `There is no export of beads in ${folder}. ${advice}`);
  }
  const source = new Source();
  const links: Links = { fanIns: new Map(), milestones: new Set() };
  for (const issue of latestOf(source, recordsIn(file))) addIssue(source, links, issue);
  applyLinks(source, links);
  for (const { path } of basename(dirname(file)) === ".beads" ? filesUnder(dirname(file)) : []) {
    if (path !== basename(file)) source.report("Files beside the export were not imported", path);
  }
  settleStates(source, { backlog: "backlog", rejected: "backlog" });
  return source;
}

/** A line that cannot be read stops the import, since without its issue others would seem ready. */
function recordsIn(file: string): [line: number, Issue][] {
  const text = readSourceFile(file);
  const refusal = (reason: string): OrchestraError =>
    new OrchestraError("invalid_argument", `Cannot read ${file}: ${reason}`);
  if (!text.trim()) throw refusal(`it is empty. Write it again with "bd export -o ${basename(file)}"`);
  // `bd list --json` prints one array.
  const lines = /^\s*\[/.test(text) ? [text] : text.split("\n");
  return lines.flatMap((line, index) => {
    if (/^<{7} /.test(line)) throw refusal(`line ${index + 1} has conflict markers from a merge`);
    let records: unknown[];
    try {
      records = line.trim() ? [JSON.parse(line.replace(/^\ufeff/, ""))].flat() : [];
    } catch (error) {
      throw refusal(`line ${index + 1} is not a whole JSON object (${messageOf(error)})`);
    }
    if (!records.every(isRecord)) throw refusal(`line ${index + 1} is not an issue`);
    return records.map((record): [number, Issue] => [index + 1, record]);
  });
}

/** The issues that exist. A merge of two exports can leave several versions of one. */
function latestOf(source: Source, records: [number, Issue][]): Issue[] {
  const byId = new Map<string, Issue>();
  for (const [line, record] of records) {
    const id = textField(record.id);
    if ((record._type ?? "issue") !== "issue" || (!id && !textField(record.title))) {
      source.report("Records that are no issues were not imported", `line ${line}`);
      continue;
    }
    const key = id ?? textField(record.title)!;
    const other = byId.get(key);
    if (other) source.report("Of issues that are there twice, the earlier version was not imported", key);
    const isOlder = other && (timeOf(record.updated_at) ?? "") < (timeOf(other.updated_at) ?? "");
    if (!isOlder) byId.set(key, { ...record, id: key });
  }
  for (const [id, { status }] of byId) {
    if (status === "tombstone" && byId.delete(id)) source.report("Deleted issues were not imported", id);
  }
  return [...byId.values()];
}

interface Links {
  /** By task, the IDs whose parts it waits for. */
  fanIns: Map<ImportedTask, string[]>;
  /** The issues of the type milestone. */
  milestones: Set<ImportedTask>;
}

function addIssue(source: Source, links: Links, issue: Issue): void {
  const fields = new TaskFields(issue);
  const id = fields.text("id")!;
  const type = fields.text("issue_type")?.toLowerCase() ?? "task";
  const reason = fields.text("close_reason");
  const status = stateOf(source, id, issue, fields, reason);
  const { criteria, rest } = takeCriteria(fields.text("description") ?? "", status === "done");
  const task: ImportedTask = {
    old_id: id,
    title: fields.text("title") ?? id,
    status,
    // Its fifth priority has no equal, and stays among the other fields.
    priority: fields.take(["priority"], (value) => PRIORITIES[Number(String(value).replace(/^p/i, ""))]) ??
      (/^p?4$/i.test(String(issue.priority)) ? "low" : fields.priority()),
    assignee: fields.text("assignee"),
    labels: [...type === "task" ? [] : [type], ...fields.list("labels")],
    criteria: withoutRepeats([...criteriaIn(fields.text("acceptance_criteria") ?? "", status === "done"), ...criteria]),
    depends_on: [],
    parent: fields.text("parent"),
    notes: fields.records("comments").map((comment) => noteOf(source, id, new TaskFields(comment))),
    created_at: fields.time("created_at"),
    updated_at: fields.time("updated_at"),
    closed_at: OPEN.includes(status) ? undefined : fields.time("closed_at"),
  };
  const remarks = fields.records("dependencies").flatMap((link) => addLink(source, links, task, new TaskFields(link)));
  if (type === "milestone") {
    links.milestones.add(task);
    source.milestones.push({ name: task.title, due: fields.time("due_at")?.slice(0, 10) });
  }
  fields.omit(source, id, ...BOOKKEEPING);
  task.description = paragraphs(
    rest,
    titled("Design", fields.text("design")),
    titled("Notes", fields.text("notes")),
    titled("Why it was closed", reason),
    titled("Links", remarks.join("\n")),
    fields.rest(source, id),
  );
  source.tasks.push(task);
}

function stateOf(source: Source, id: string, issue: Issue, fields: TaskFields, reason = ""): Status {
  const status = statusOf(source, id, fields.take(["status"], (value) => textField(value) ?? JSON.stringify(value)));
  if (status === "done" && DROPPED.test(reason)) {
    source.report("Closed issues whose reason says that they were dropped became rejected", id);
    return "rejected";
  }
  if (!OPEN.includes(status)) return status;
  const isWork = !NOT_WORK.includes(String(issue.issue_type).toLowerCase()) && !issue.pinned && !issue.is_template &&
    !issue.ephemeral;
  const isDeferred = Date.parse(timeOf(issue.defer_until) ?? "") > Date.now();
  if (isWork && !isDeferred) return status;
  source.report(`Issues that are ${isWork ? "deferred to a later day" : "no work"} became backlog`, id);
  return "backlog";
}

function noteOf(source: Source, id: string, comment: TaskFields): NonNullable<ImportedTask["notes"]>[number] {
  const [author, time, text] = [comment.text("author"), comment.time("created_at"), comment.text("text")];
  if ([comment.text("id"), comment.text("issue_id")].some(Boolean)) {
    source.report("Of each comment, its own ID and its issue's were not imported", id);
  }
  return { author, time, text: paragraphs(text, comment.rest(source, id)) };
}

/** Gives the task a parent or a dependency. Any other link is returned, as a line for its description. */
function addLink(source: Source, { fanIns }: Links, task: ImportedTask, link: TaskFields): string[] {
  const { old_id: id } = task;
  const [target = "", type = "blocks"] = [link.text("depends_on_id", "id"), link.text("type", "dependency_type")];
  source.report("Of each link, only its type and its target were imported", id);
  if (type === "blocks") task.depends_on!.push(target);
  else if (type === "waits-for") fanIns.getOrInsert(task, []).push(target);
  else if (type === "parent-child" && (task.parent ?? target) === target) task.parent = target;
  else {
    if (type === "conditional-blocks" && task.status === "todo") {
      source.report("Issues that are to be done only if another fails became backlog", id);
      task.status = "backlog";
    }
    source.report(`Links of the type ${type} are kept in the description`, id);
    return [`- ${type}: ${target}`];
  }
  return [];
}

function applyLinks(source: Source, { fanIns, milestones }: Links): void {
  const byId = new Map(source.tasks.map((task) => [task.old_id, task]));
  // An ID such as bd-a3f.2 is that of a part, with or without a link to say so.
  for (const task of source.tasks) task.parent ??= byId.get(/^(.*)\.\d+$/.exec(task.old_id)?.[1] ?? "")?.old_id;
  const parts = Map.groupBy(source.tasks, ({ parent }) => parent);
  for (const [task, targets] of fanIns) {
    const awaited = targets.flatMap((id) => parts.get(id)?.map(({ old_id }) => old_id) ?? id);
    task.depends_on!.push(...awaited.filter((id) => id !== task.old_id));
  }
  for (const marker of milestones) {
    const members = new Set([marker, ...marker.depends_on!.flatMap((id) => byId.get(id) ?? [])]);
    for (const member of members) {
      member.milestone ??= marker.title;
      for (const part of parts.get(member.old_id) ?? []) members.add(part);
    }
    if (marker.status !== "todo" || parts.has(marker.old_id)) continue;
    source.report("Issues that are no work became backlog", marker.old_id);
    marker.status = "backlog";
  }
}
