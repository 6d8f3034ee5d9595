import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { abridge, OrchestraError } from "@orchestra/sdk";
import { Changes, type WaitOptions } from "../changes.ts";
import type { DebugReport, FramePlace, PlacedBreakpoint } from "../contract/debug.ts";
import type { Session } from "../sessions.ts";
import { Transcript } from "../transcript.ts";
import { Adapter } from "./adapter.ts";

const OUTPUT_BYTES = 8000;
const START_SECONDS = 60;
/** How long the adapter has to end its program in good order, before both are killed. */
const DISCONNECT_SECONDS = 1;

const STEPS = { continue: "continue", over: "next", into: "stepIn", out: "stepOut" };

type State =
  | { name: "starting" | "running" | "ended" }
  | { name: "stopped"; reason: string; thread?: number; detail?: string };

export interface Breakpoint {
  line: number;
  condition?: string;
}

/** One program under a debugger. */
export class DebugSession implements Session {
  readonly adapter: Adapter;
  readonly #changes = new Changes();
  readonly #output = new Transcript();
  #state: State = { name: "starting" };
  #exitCode: number | undefined;

  constructor(readonly id: string, command: [string, ...string[]], cwd: string) {
    this.adapter = new Adapter(command, cwd, (event) => this.#hear(event));
    this.adapter.ended.then(() => this.#enter({ name: "ended" }));
  }

  get running(): boolean {
    return this.#state.name !== "ended";
  }

  /** Starts the program, with its breakpoints set before its first line runs. */
  async launch(
    adapterID: string,
    request: object,
    breakpoints: Map<string, Breakpoint[]>,
  ): Promise<PlacedBreakpoint[]> {
    const capabilities = await this.adapter.request<Dap.InitializeResponse>("initialize", {
      clientID: "orchestra",
      adapterID,
      pathFormat: "path",
      linesStartAt1: true,
      columnsStartAt1: true,
      supportsVariableType: true,
    }) ?? {};
    // Some adapters answer this at once, and others only when the configuration is done.
    const launching = this.adapter.request("launch", request, START_SECONDS);
    const ready = this.#changes.until(() => this.#state.name !== "starting", { seconds: START_SECONDS });
    await Promise.race([ready, launching.then(() => ready)]);

    const placed: PlacedBreakpoint[] = [];
    for (const [file, inFile] of breakpoints) placed.push(...await this.setBreakpoints(file, inFile));
    const filters = capabilities.exceptionBreakpointFilters?.filter((each) => each.default).map(({ filter }) => filter);
    if (filters) await this.adapter.request("setExceptionBreakpoints", { filters });
    if (capabilities.supportsConfigurationDoneRequest) await this.adapter.request("configurationDone");
    await launching;
    return placed;
  }

  /** Replaces those of one file, and says where the debugger has put them. */
  async setBreakpoints(file: string, breakpoints: Breakpoint[]): Promise<PlacedBreakpoint[]> {
    const request = { source: { path: file }, breakpoints };
    const answer = await this.adapter.request<Dap.SetBreakpointsResponse>("setBreakpoints", request);
    return answer.breakpoints.map(({ line, verified, message }) => ({ file, line, verified, message }));
  }

  async step(step: keyof typeof STEPS): Promise<void> {
    const stopped = this.#state;
    const threadId = await this.#stoppedThread();
    // Before the request, since the next stop may be announced ahead of its answer.
    const running = this.#enter({ name: "running" });
    await this.adapter.request(STEPS[step], { threadId }).catch((error) => {
      if (this.#state === running) this.#enter(stopped);
      throw error;
    });
  }

  async pause(): Promise<void> {
    if (this.#state.name === "running") await this.adapter.request("pause", { threadId: await this.#firstThread() });
  }

  /** Waits for the program to stop or end, and says where it is and what it has printed. */
  async report(wait: WaitOptions): Promise<DebugReport> {
    await this.#changes.until(() => this.#state.name !== "running", wait);
    const { name: state, ...why } = this.#state;
    const [top] = state === "stopped" ? await this.stack(1) : [];
    const { output, more, skipped } = this.#output.read(undefined, OUTPUT_BYTES);
    return { id: this.id, state, ...why, at: top && placeOf(top), exit_code: this.#exitCode, output, more, skipped };
  }

  /** The innermost `levels` frames of the thread that stopped, or all of them. */
  async stack(levels = 0): Promise<Dap.StackFrame[]> {
    const request = { threadId: await this.#stoppedThread(), levels };
    return (await this.adapter.request<Dap.StackTraceResponse>("stackTrace", request)).stackFrames;
  }

  /** The adapter's ID of the frame at this depth. */
  async frameId(depth: number): Promise<number> {
    const frames = await this.stack(depth + 1);
    if (frames[depth]) return frames[depth].id;
    throw new OrchestraError("not_found", `There is no frame ${depth}: the last is ${frames.length - 1}`);
  }

  async stop(): Promise<void> {
    await this.adapter.request("disconnect", { terminateDebuggee: true }, DISCONNECT_SECONDS).catch(() => {});
    await this.adapter.stop();
  }

  async #stoppedThread(): Promise<number> {
    const state = this.#state;
    if (state.name === "stopped") return state.thread ?? await this.#firstThread();
    const why = state.name === "ended" ? "has ended" : "is running. Use debug_step, to wait or to pause";
    throw new OrchestraError("failed_precondition", `The program of ${this.id} ${why}`);
  }

  async #firstThread(): Promise<number> {
    return (await this.adapter.request<Dap.ThreadsResponse>("threads")).threads[0]?.id ?? 0;
  }

  #hear({ event, body }: Dap.Event): void {
    if (event === "output" && body.category !== "telemetry") this.#output.append(body.output);
    else if (event === "initialized" && this.#state.name === "starting") this.#enter({ name: "running" });
    else if (event === "exited") this.#exitCode = body.exitCode;
    else if (event === "stopped") {
      const { reason, threadId, text, description } = body as Dap.StoppedEvent["body"];
      const detail = abridge([text, description].filter(Boolean).join(": "), 2000) || undefined;
      this.#enter({ name: "stopped", reason, thread: threadId, detail });
    } else if (event === "terminated") {
      this.#enter({ name: "ended" });
      this.stop();
    }
  }

  #enter(state: State): State {
    this.#state = state;
    this.#changes.announce();
    return state;
  }
}

export function placeOf({ name, source, line }: Dap.StackFrame): FramePlace {
  return { function: name, file: source?.path ?? source?.name, line };
}
