import { basename, dirname } from "node:path";
import type { Diff, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { abridge, messageOf } from "@orchestra/sdk";
import { MIB } from "@orchestra/sdk/base";
import { RotatingFile } from "@orchestra/sdk/local";
import { isSecretPath, type SecretFilter } from "@orchestra/sdk/secrets";
import { JobFailure } from "./job_failure.ts";
import { targetOf, withUpdate } from "./tool_call.ts";

/** For each of a feature's two files. */
const MAX_FILE_BYTES = MIB;
const MAX_ENTRY_BYTES = 8000;
/** Speech comes in pieces, and a secret can only be found in the whole. What goes on past this is dropped. */
const MAX_SPEECH_LENGTH = 100_000;

/** What was said and done for one feature, with secrets masked. A failure to write it never stops the work. */
export class Transcript {
  readonly #file: RotatingFile;
  #speech = "";
  /** An agent may repeat a call's edit in each update of that call. */
  #lastEdits = "";
  /** Calls that have a title, such as "Terminal", and whose command or path may still come in an update. */
  readonly #unwritten = new Map<string, ToolCallUpdate>();

  constructor(path: string, private readonly speaker: string, private readonly filter: SecretFilter) {
    this.#file = new RotatingFile(path, MAX_FILE_BYTES);
  }

  record(update: SessionUpdate): void {
    if (update.sessionUpdate === "tool_call") {
      this.#flushSpeech();
      this.#recordCall(update);
    } else if (update.sessionUpdate === "tool_call_update" && this.#unwritten.has(update.toolCallId)) {
      this.#recordCall(update);
    }
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      if (this.#speech.length < MAX_SPEECH_LENGTH) this.#speech += update.content.text;
    } else if (update.sessionUpdate === "plan") {
      const steps = update.entries.map(({ content, status }) => `- [${status === "completed" ? "x" : " "}] ${content}`);
      this.write(this.speaker, ["Plan:", ...steps].join("\n"));
    } else if (update.sessionUpdate === "tool_call_update" && update.status === "failed") {
      const said = update.content?.map((part) =>
        part.type === "content" && part.content.type === "text" && part.content.text
      );
      this.write(this.speaker, `That failed. ${said?.filter(Boolean).join("\n") ?? ""}`);
    }
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
    const edits = update.content?.flatMap((part) => part.type === "diff" ? describeEdit(part) : []) ?? [];
    if (edits.length === 0 || edits.join() === this.#lastEdits) return;
    this.#lastEdits = edits.join();
    for (const edit of edits) this.write(this.speaker, edit);
  }

  /** Writes a call once it is known what it acts on, or once it has run without saying. */
  #recordCall(update: ToolCallUpdate): void {
    const call = withUpdate(this.#unwritten.get(update.toolCallId), update);
    // OpenCode gives a command's folder before the command.
    const hasInput = call.kind !== "execute" && Object.keys(call.rawInput ?? {}).length > 0;
    if (hasInput || targetOf(call) || (call.status ?? "completed") !== "pending") this.#writeCall(call);
    else this.#unwritten.set(call.toolCallId, call);
  }

  #writeCall(call: ToolCallUpdate): void {
    this.#unwritten.delete(call.toolCallId);
    const [title, target] = [call.title ?? "", targetOf(call)];
    // Most titles name a file by its path in the worktree, and the details by its whole path.
    const isNamed = title.includes(call.kind === "execute" ? target : basename(target));
    // Codex's title is a part of its command.
    const detailed = call.kind === "execute" && target.includes(title) ? target : `${title} ${target}`;
    this.write(this.speaker, `→ ${isNamed ? title : detailed}`);
  }

  write(who: string, text: string): void {
    this.#flushSpeech();
    const entry = abridge(this.filter.mask(text.slice(0, 2 * MAX_SPEECH_LENGTH).trim()), MAX_ENTRY_BYTES);
    try {
      Deno.mkdirSync(dirname(this.#file.path), { recursive: true });
      this.#file.append(`${new Date().toISOString().slice(0, 19)}Z ${who}: ${entry.replaceAll("\n", "\n  ")}\n`);
    } catch (error) {
      console.error("%s", `Cannot write a transcript: ${messageOf(error)}`);
    }
  }

  /** Returns the error with its secrets masked, since an agent's last words go to the board as the reason. */
  noteFailure(error: unknown): unknown {
    this.write("orchestra", messageOf(error));
    return error instanceof JobFailure ? new JobFailure(error.kind, this.filter.mask(error.message)) : error;
  }

  /** Writes what the agent has said and begun so far. */
  flush(): void {
    for (const call of this.#unwritten.values()) this.#writeCall(call);
    this.#flushSpeech();
  }

  #flushSpeech(): void {
    const speech = this.#speech;
    this.#speech = "";
    if (speech.trim()) this.write(this.speaker, speech);
  }
}

/** The lines from the first change to the last, marked as in a diff. A file of secrets is only named. */
function describeEdit({ path, oldText, newText }: Diff): string {
  const [before = [], after = []] = isSecretPath(path) ? [] : [oldText?.split("\n"), newText.split("\n")];
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const marked = (sign: string, lines: string[]): string[] =>
    lines.slice(start, lines.length - end).map((line) => sign + line);
  return [`✎ ${path}`, ...marked("-", before), ...marked("+", after)].join("\n");
}
