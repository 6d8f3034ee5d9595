/** One session with one coding agent, over the Agent Client Protocol. */
import type * as acp from "@agentclientprotocol/sdk";
import { VERSION } from "@orchestra/sdk";
import { MIB } from "@orchestra/sdk/base";
import { orchestraHome, selfCommand } from "@orchestra/sdk/local";
import type { Agent, Environment } from "./agent.ts";
import { AgentProcess, MAX_OUTPUT_BYTES } from "./agent_process.ts";
import { JobFailure } from "./job_failure.ts";
import type { Settings } from "./settings.ts";
import { type Spent, spentIn } from "./spent.ts";
import { withUpdate } from "./tool_call.ts";

export interface SessionOptions {
  agent: Agent;
  folder: string;
  /** The variables that name the agent to Orchestra, and bind its tools to its job. */
  binding: Environment;
  settings: Settings;
  signal: AbortSignal;
  onUpdate(update: acp.SessionUpdate): void;
  mayDo(call: acp.ToolCallUpdate, signal: AbortSignal): Promise<boolean>;
}

export class Session {
  id = "";
  /** The tool calls of the latest turn. */
  readonly calls = new Map<string, acp.ToolCallUpdate>();
  readonly #process: AgentProcess;
  readonly #connection: acp.ClientConnection;
  /** Aborted, with the reason, as soon as the session can no longer be used. */
  readonly #broken = new AbortController();
  #model: string | undefined;
  #heardAt = 0;
  #asking = 0;
  #prompting = false;
  /** Agents report the cost of the whole session so far. */
  #cost = { reported: 0, collected: 0 };

  /** Starts the agent. If it can, it carries on with the session `resume`. */
  static async open(options: SessionOptions, resume?: string): Promise<Session> {
    const library = await import("@agentclientprotocol/sdk");
    options.signal.throwIfAborted();
    const session = new Session(library, options);
    try {
      await session.#watching(() => session.#begin(library.PROTOCOL_VERSION, resume));
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  private constructor({ client, ndJsonStream }: typeof acp, private readonly options: SessionOptions) {
    const { agent, folder, binding } = options;
    const flood = (): void => this.#break(`wrote more than ${MAX_OUTPUT_BYTES / MIB} MiB in one turn`);
    this.#process = new AgentProcess(agent, folder, binding, flood);
    this.#process.exited.then((how) => this.#break(how));
    this.#connection = client({ name: "orchestra" })
      .onNotification("session/update", ({ params }) => this.#onUpdate(params.update))
      .onRequest("session/request_permission", ({ params }) => this.#decide(params))
      .connect(ndJsonStream(this.#process.input, this.#process.output));
  }

  /** Runs one turn to its end. */
  async prompt(text: string): Promise<{ stopReason: acp.StopReason; spent: Spent[] }> {
    this.calls.clear();
    this.#process.bytes = 0;
    this.#prompting = true;
    const request: acp.PromptRequest = { sessionId: this.id, prompt: [{ type: "text", text }] };
    const response = await this.#watching(() => this.#connection.agent.request("session/prompt", request));
    return { stopReason: response.stopReason, spent: spentIn(response, this.model) };
  }

  get model(): string {
    return this.options.agent.model ?? this.#model ?? this.options.agent.name;
  }

  /** What the agent says that it has cost since this was last asked, if it says so. */
  collectCost(): number | undefined {
    const { reported, collected } = this.#cost;
    this.#cost.collected = reported;
    return reported > collected ? reported - collected : undefined;
  }

  async close(): Promise<void> {
    this.#break("was stopped");
    await this.#process.end();
    this.#connection.close();
  }

  async #begin(protocolVersion: acp.InitializeRequest["protocolVersion"], resume: string | undefined): Promise<void> {
    const { agent: { name, mode, model, sessionMeta }, folder, binding } = this.options;
    const { agent } = this.#connection;
    const greeting: acp.InitializeRequest = { protocolVersion, clientInfo: { name: "orchestra", version: VERSION } };
    const { agentCapabilities } = await agent.request("initialize", greeting);
    // Some agents give an MCP server almost none of their own environment.
    const variables = { ...binding, ORCHESTRA_HOME: orchestraHome() };
    const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
    const [command, ...args] = selfCommand(["-A"], ["mcp"]);
    const mcpServers = [{ name: "orchestra", command, args, env }];
    const place: acp.NewSessionRequest = { cwd: folder, mcpServers, _meta: sessionMeta };
    const loaded = resume && agentCapabilities?.loadSession &&
      await agent.request("session/load", { ...place, sessionId: resume }).catch(() => undefined);
    const { sessionId, modes, configOptions } = loaded
      ? { ...loaded, sessionId: resume }
      : await agent.request("session/new", place);
    this.id = sessionId;

    const optionFor = (category: string): acp.SessionConfigOption | undefined =>
      configOptions?.find((option) => option.category === category);
    this.#model = optionFor("model")?.currentValue.toString();
    if (mode && modes?.availableModes.some(({ id }) => id === mode)) {
      await agent.request("session/set_mode", { sessionId, modeId: mode });
    } else if (mode) await choose("mode", mode);
    if (model) await choose("model", model);

    async function choose(category: string, value: string): Promise<void> {
      const configId = optionFor(category)?.id;
      if (!configId) throw new JobFailure("fatal", `${name} offers no ${category} "${value}"`);
      await agent.request("session/set_config_option", { sessionId, configId, value });
    }
  }

  /** Waits for the agent's answer, unless it stalls, dies or is stopped first. */
  async #watching<T>(ask: () => Promise<T>): Promise<T> {
    const { agent, signal, settings: { stall_seconds, turn_seconds } } = this.options;
    const began = this.#heardAt = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      if (this.#asking > 0) this.#heardAt = now;
      if (now - this.#heardAt > stall_seconds * 1000) this.#break(`was silent for ${stall_seconds} s`);
      if (now - began > turn_seconds * 1000) this.#break(`did not end its turn in ${turn_seconds} s`);
    }, Math.min(1000, stall_seconds * 100));
    const ended = AbortSignal.any([signal, this.#broken.signal]);
    const { promise: givenUp, reject } = Promise.withResolvers<never>();
    const giveUp = (): void => reject(ended.reason);
    ended.addEventListener("abort", giveUp);
    try {
      ended.throwIfAborted();
      return await Promise.race([ask(), givenUp]);
    } catch (error) {
      // A connection that closes says less than the program's exit does.
      if (this.#connection.signal.aborted) await this.#process.end();
      signal.throwIfAborted();
      throw JobFailure.of(this.#broken.signal.reason ?? error, agent.name);
    } finally {
      clearInterval(timer);
      ended.removeEventListener("abort", giveUp);
    }
  }

  #break(how: string): void {
    this.#broken.abort(new JobFailure("crash", `${this.options.agent.name} ${how}`));
  }

  #onUpdate(update: acp.SessionUpdate): void {
    this.#heardAt = performance.now();
    if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") {
      this.#cost.reported = update.cost.amount;
      if (!this.#prompting) this.#cost.collected = update.cost.amount;
    }
    // Loading a session replays it.
    if (!this.#prompting) return;
    if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") this.#note(update);
    this.options.onUpdate(update);
  }

  /** Returns all that is known of the call so far. Its output is not kept, since that can be large. */
  #note({ rawOutput: _, content, ...update }: acp.ToolCallUpdate): acp.ToolCallUpdate {
    const diffs = content?.flatMap((part) => part.type === "diff" ? { ...part, oldText: "", newText: "" } : []);
    const call = withUpdate(this.calls.get(update.toolCallId), { ...update, content: diffs?.length ? diffs : null });
    this.calls.set(call.toolCallId, call);
    return call;
  }

  /** It never answers "always", which some agents would write into the user's settings. */
  async #decide({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    this.#asking++;
    const allowed = await this.options.mayDo(this.#note(toolCall), this.#broken.signal).finally(() => this.#asking--);
    const optionId = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"))?.optionId;
    return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
  }
}
