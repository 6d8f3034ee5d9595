/** One file of Backlog.md, as its version 1.52 writes it. */
import { parse } from "yaml";
import { isRecord, messageOf } from "@orchestra/sdk/base";
import { DocumentError, outlineOf } from "@orchestra/sdk/documents";
import type { Criterion, ImportedTask } from "../../contract.ts";
import { takeCriteria, withoutRepeats } from "./criteria.ts";
import { paragraphs, titled } from "./source.ts";
import { TaskFields, timeOf } from "./task_fields.ts";

const MARKER = /^<!-- [A-Z_:]+:(BEGIN|END) -->[ \t]*$\n?/gm;
const MARKED = /^<!-- (SECTION:\w+|COMMENTS):BEGIN -->[ \t]*$[^]*?^<!-- \1:END -->[ \t]*$/gm;
const COMMENT = /^((?:(?:author|created): .*\n)*)---\n([^]*?)\n---$/gm;
/** In these, a list under "Acceptance criteria" is a remark on the criteria. */
const REMARKS = /^(implementation (plan|notes)|notes|final summary|comments)\b/i;

/** The front matter and the body. Every value is read as text, so that the ID 1.10 is not taken for 1.1. */
export function splitFile(text: string): { fields: TaskFields; body: string } {
  if (!text.trim()) throw new Error("it is empty");
  const marker = text.search(/^<{7} /m);
  if (marker >= 0) throw DocumentError.at(text, marker, "it has conflict markers from a merge");
  const [whole = "", header = ""] = /^\s*---[ \t]*\n([^]*?)^---[ \t]*$/m.exec(text) ?? [];
  if (!/^\s*---/.test(text)) return { fields: new TaskFields({}), body: text };
  if (!whole) throw new DocumentError("its front matter does not end", 1);
  return { fields: parseFields(`\n${header}`), body: text.slice(whole.length) };
}

export function parseFields(yaml: string): TaskFields {
  // People, and its older versions, leave out the quotes that YAML wants around @sam or a title with a colon.
  const quoted = yaml
    .replace(/^title:[ \t]+([^\s'">|].*)$(?!\n[ \t]+\S)/m, (_, title) => `title: ${JSON.stringify(title.trim())}`)
    .replace(
      /^(?:(?:assignee|reporter):|\s*- (?=@)).*/gim,
      (line) =>
        line.replace(
          /(?<=[\s[,])@[^,\]]*[^\s,\]]/g,
          (name, at) => /["']/.test(line.slice(0, at).split(",").at(-1)!) ? name : JSON.stringify(name),
        ),
    );
  try {
    const fields = parse(quoted, { schema: "failsafe", customTags: ["null"], logLevel: "error" }) ?? {};
    if (isRecord(fields)) return new TaskFields(fields);
    throw new Error("it must be a set of named fields");
  } catch (error) {
    throw new Error(`it is not valid YAML (${messageOf(error).replace(/:?\n[^]*/, "")})`);
  }
}

export function parseBody(body: string, done: boolean): Pick<ImportedTask, "description" | "criteria" | "notes"> {
  // A heading between a pair of its markers starts no section.
  const outline = outlineOf(body.replace(MARKED, (block) => block.replace(/[^\n]/g, "x")), 0);
  const opening = { name: "Description", headingStart: 0, start: 0, end: outline[0]?.headingStart ?? body.length };
  const criteria: Criterion[] = [];
  const notes: ImportedTask["notes"] = [];
  const parts = [opening, ...outline].map(({ name, headingStart, start, end }) => {
    const heading = body.slice(headingStart, start);
    let text = body.slice(start, end);
    if (/^comments$/i.test(name)) {
      for (const [, head, words] of text.matchAll(COMMENT)) notes.push(noteOf(head!, words!));
      text = text.replace(COMMENT, "");
    }
    if (!REMARKS.test(name) || text.includes("<!-- AC:BEGIN")) {
      const found = takeCriteria(heading + text, done);
      criteria.push(...found.criteria);
      text = found.rest.startsWith(heading.trim()) ? found.rest.slice(heading.trim().length) : found.rest;
    }
    text = text.replace(MARKER, "").trim();
    return /^description$/i.test(name) ? text : titled(name, text);
  });
  return { description: paragraphs(...parts), criteria: withoutRepeats(criteria), notes };
}

function noteOf(head: string, text: string): NonNullable<ImportedTask["notes"]>[number] {
  const created = /^created: (.*)/m.exec(head)?.[1];
  const time = timeOf(created);
  return { author: /^author: (.*)/m.exec(head)?.[1], time, text: created && !time ? `${created}: ${text}` : text };
}
