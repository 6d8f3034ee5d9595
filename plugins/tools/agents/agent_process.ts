import { MIB } from "@orchestra/sdk/base";
import { Reaper } from "@orchestra/sdk/local";
import type { Agent, Environment } from "./agent.ts";

/** How long an agent has to save its session and end its children, before all of them are killed. */
const GRACE_MS = 2000;
const STDERR_TAIL_LENGTH = 400;
/** More than this in one turn is a flood. */
export const MAX_OUTPUT_BYTES = 64 * MIB;

/** An agent's program, in a session of its own that ends with this object, or with this process. */
export class AgentProcess {
  readonly input: WritableStream<Uint8Array>;
  readonly output: ReadableStream<Uint8Array>;
  /** Resolves, with how it ended, when the program has. */
  readonly exited: Promise<string>;
  /** What it has written, on both streams. Its owner sets this back. */
  bytes = 0;
  readonly #child: Deno.ChildProcess;
  readonly #reaper = new Reaper();
  readonly #stopReading = new AbortController();
  #stderrTail = "";

  constructor({ command, args, env }: Agent, cwd: string, more: Environment, onFlood: () => void) {
    const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const place = { cwd, clearEnv: true, env: { ...env, ...more, PWD: cwd }, detached: Deno.build.os !== "windows" };
    this.#child = new Deno.Command(command, { args, ...place, ...stdio }).spawn();
    this.#reaper.watch(this.#child.pid);

    const counted = (stream: ReadableStream<Uint8Array<ArrayBuffer>>): typeof stream =>
      stream.pipeThrough(
        new TransformStream({
          transform: (chunk, controller) => {
            if ((this.bytes += chunk.length) > MAX_OUTPUT_BYTES) onFlood();
            else controller.enqueue(chunk);
          },
        }),
        { signal: this.#stopReading.signal },
      );
    this.input = this.#child.stdin;
    this.output = counted(this.#child.stdout);
    const write = (text: string): void =>
      void (this.#stderrTail = (this.#stderrTail + text).slice(-STDERR_TAIL_LENGTH));
    counted(this.#child.stderr).pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }))
      .catch(() => {});
    this.exited = this.#child.status.then(({ code, signal }) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      return this.#stderrTail.trim() ? `${how}: ${this.#stderrTail.trim()}` : how;
    });
  }

  async end(): Promise<void> {
    this.#signal("SIGTERM");
    const timer = setTimeout(() => this.#signal("SIGKILL"), GRACE_MS);
    await this.exited;
    clearTimeout(timer);
    await this.#reaper.close();
    this.#stopReading.abort();
    await this.input.abort().catch(() => {});
  }

  #signal(name: Deno.Signal): void {
    try {
      this.#child.kill(name);
    } catch {
      // It has ended already.
    }
  }
}
