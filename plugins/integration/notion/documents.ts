import type { Host } from "@orchestra/sdk";
import { features } from "../../tools/features/contract.ts";
import { notes } from "../../tools/notes/contract.ts";
import { prdTools } from "../../tools/prd/contract.ts";
import { slugOf } from "../_service/slug_of.ts";

/** What is pushed. */
export interface Document {
  title: string;
  markdown: string;
  /** Where the record of its page is kept: beside the plan, so that every clone updates the same page. */
  recordPath: string;
}

export async function readFeature(host: Host, reference: string, name?: string): Promise<Document> {
  const project = await slugOf(host, name);
  const { feature } = await host.call(features.get_feature, { id: reference, project, full: true });
  const facts = Object.entries({ Status: feature.status, Priority: feature.priority, Assignee: feature.assignee })
    .flatMap(([label, value]) => value ? `**${label}:** ${escape(value)}` : []);
  return {
    title: `${feature.id}: ${feature.title}`,
    markdown: `${facts.join(" · ")}\n\n${withoutTitle(feature.body)}`,
    recordPath: recordPath(project, feature.id),
  };
}

/** A note belongs to no project, so its record goes in a folder that is none either. */
export async function readNote(host: Host, id: string): Promise<Document> {
  const read = async (cursor?: string) => (await host.call(notes.get_note, { id, cursor })).note;
  let note = await read();
  let markdown = note.content;
  while (note.next_cursor) {
    note = await read(note.next_cursor);
    markdown += note.content;
  }
  return { title: note.title ?? note.id, markdown, recordPath: recordPath("_notion", note.id) };
}

export async function readPrd(host: Host, prd: string, name?: string): Promise<Document> {
  const project = await slugOf(host, name);
  const read = (offset?: number) => host.call(prdTools.preview_prd, { prd, project, offset });
  let part = await read();
  let { markdown } = part;
  while (part.next_offset) {
    part = await read(part.next_offset);
    markdown += part.markdown;
  }
  return { title: part.title, markdown: withoutTitle(markdown), recordPath: recordPath(project, `prd-${part.prd}`) };
}

function recordPath(folder: string, name: string): string {
  return `projects/${folder}/integration.notion/${name}.json`;
}

/** A page shows its title by itself. */
function withoutTitle(markdown: string): string {
  return markdown.trimStart().replace(/^# .*\n?/, "");
}

function escape(text: string): string {
  return text.replace(/[\\*_~`[\]<]/g, "\\$&");
}
