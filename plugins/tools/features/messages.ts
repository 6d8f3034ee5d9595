/** A note that someone else adds to a held feature is a message for its holder. */
import { abridge, type Caller, type Host, REPLY_BYTES, type Tool } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import { versionOf } from "@orchestra/sdk/storage";
import { isHeldBy } from "./claims.ts";
import type { Message } from "./contract.ts";
import { journalOf, NOTES } from "./model/body.ts";
import type { Feature } from "./model/feature.ts";
import { deliveredPath } from "./model/paths.ts";
import { HELD } from "./model/workflow.ts";
import type { Project } from "./project.ts";

/** The rest come with the next reply. */
const MAX_PER_REPLY = 4;

export interface Note {
  /** Tells it from every other note of the feature, even if a person has typed it without a time. */
  key: string;
  from?: string;
  text: string;
}

const notes = new WeakMap<Feature, Note[]>();

export function notesOf(feature: Feature): Note[] {
  return notes.getOrInsertComputed(feature, () => {
    const repeats = new Map<string, number>();
    return journalOf(feature, NOTES).map(({ time, actor, summary, text }) => {
      const hash = versionOf(JSON.stringify([time, actor, summary, text]));
      repeats.set(hash, (repeats.get(hash) ?? 0) + 1);
      return { key: `${hash}.${repeats.get(hash)}`, from: actor, text: [summary, text].filter(Boolean).join("\n") };
    });
  });
}

export function answerNote(question: string, answer: string): string {
  return `Question: ${question}\nAnswer: ${answer}`;
}

export function isAnswer({ text }: Note): boolean {
  return text.startsWith("Question: ");
}

/** Hands each note to its feature's holder once. What was delivered is stored, so a restart repeats nothing. */
export class Messages {
  readonly #turn = new Mutex();
  /** By the path of each record. */
  readonly #delivered = new Map<string, Set<string>>();

  constructor(private readonly host: Host, private readonly projects: () => Project[]) {}

  /** Whether anything waits for the caller. */
  async hasAny(caller: Caller): Promise<boolean> {
    for (const [project, feature] of this.#heldWithNotes(caller)) {
      if ((await this.#unread(caller, project, feature)).length > 0) return true;
    }
    return false;
  }

  /** The caller's next messages, which then count as delivered. */
  async take(caller: Caller): Promise<Message[]> {
    const messages: Message[] = [];
    for (const [project, feature] of this.#heldWithNotes(caller)) {
      const taken = await this.#takeFor(caller, project, feature, MAX_PER_REPLY - messages.length);
      messages.push(...taken.map(({ from, text }) => ({ id: feature.id, project: project.slug, from, text })));
    }
    return messages;
  }

  /** Why a hand-in must wait: it would be the first reply to carry these notes. */
  async unreadUnmet(caller: Caller, project: Project, feature: Feature): Promise<string[]> {
    const taken = isRecipient(caller) ? await this.#takeFor(caller, project, feature, MAX_PER_REPLY) : [];
    return taken.map(({ from = "someone", text }) => `${from} added a note that you must read first: ${text}`);
  }

  /** Counts notes as delivered, as when a briefing has shown them. */
  async markDelivered({ slug }: Project, { id }: Feature, shown: Note[]): Promise<void> {
    if (shown.length === 0) return;
    const delivered = await this.#deliveredOf(slug, id);
    for (const { key } of shown) delivered.add(key);
    // If this fails, they are delivered again after a restart, which does no harm.
    await this.host.storage.update(deliveredPath(slug, id), () => JSON.stringify([...delivered])).catch(() => {});
  }

  #takeFor(caller: Caller, project: Project, feature: Feature, limit: number): Promise<Note[]> {
    return this.#turn.run(async () => {
      const taken = (await this.#unread(caller, project, feature)).slice(0, limit);
      await this.markDelivered(project, feature, taken);
      return taken.map((note) => ({ ...note, text: abridge(note.text, REPLY_BYTES / MAX_PER_REPLY) }));
    });
  }

  async #unread({ name }: Caller, { slug }: Project, feature: Feature): Promise<Note[]> {
    const others = notesOf(feature).filter(({ from }) => from !== name);
    const delivered = others.length > 0 ? await this.#deliveredOf(slug, feature.id) : undefined;
    return others.filter(({ key }) => !delivered!.has(key));
  }

  async #deliveredOf(slug: string, id: string): Promise<Set<string>> {
    const path = deliveredPath(slug, id);
    const stored = this.#delivered.has(path) ? undefined : await this.host.storage.read(path);
    return this.#delivered.getOrInsertComputed(path, () => new Set(JSON.parse(stored?.text ?? "[]")));
  }

  #heldWithNotes(caller: Caller): [Project, Feature][] {
    const hasMessages = (feature: Feature): boolean =>
      HELD.includes(feature.status) && feature.assignee !== undefined && notesOf(feature).length > 0;
    return (isRecipient(caller) ? this.projects() : []).flatMap((project) =>
      project.select("held, with notes", hasMessages).filter((feature) => isHeldBy(feature, caller.name))
        .map((feature): [Project, Feature] => [project, feature])
    );
  }
}

/** The same tools, whose replies also carry the caller's messages. */
export function deliveringMessages<State extends { messages: Messages }>(
  tools: Record<string, Tool<State>>,
): Record<string, Tool<State>> {
  const wrap = (tool: Tool<State>): Tool<State> => ({
    ...tool,
    async run(args, context) {
      const result = await tool.run(args, context);
      const messages = await context.state.messages.take(context.caller);
      return messages.length > 0 ? { ...result, messages } : result;
    },
  });
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, wrap(tool)]));
}

/** A person reads notes where they are, and a relayed call's reply never reaches the agent. */
function isRecipient({ kind, relayed }: Caller): boolean {
  return kind === "agent" && !relayed;
}
