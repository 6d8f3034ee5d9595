/** A session that Orchestra has set up for one job: with its permissions, its transcript and its cost. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { messageOf } from "@orchestra/sdk";
import { formatAssignment, type Role } from "@orchestra/sdk/cli";
import { loadSecretFilter, secretsIn } from "@orchestra/sdk/secrets";
import { quality } from "../quality/contract.ts";
import { usage } from "../usage/contract.ts";
import { type Job, nameOf } from "./job.ts";
import { JobFailure } from "./job_failure.ts";
import { isAllowed } from "./permissions.ts";
import { Session } from "./session.ts";
import type { Spent } from "./spent.ts";
import { describe, isEdit } from "./tool_call.ts";
import { Transcript } from "./transcript.ts";
import { transcriptPath } from "./transcript_files.ts";

export class Conversation {
  #wasIdle = false;

  private constructor(
    private readonly job: Job,
    private readonly role: Role,
    private readonly session: Session,
    private readonly transcript: Transcript,
  ) {}

  static async open(job: Job, role: Role, folder: string, resume?: string): Promise<Conversation> {
    const { host, project, id, agent, settings, signal } = job;
    job.say("Starting");
    const [filter, commands] = await Promise.all([
      loadSecretFilter(secretsIn(agent.env)),
      host.call(quality.get_quality_config, { project }),
    ]);
    const trusted = commands.trusted ? [...commands.checks.map(({ command }) => command), ...commands.setup ?? []] : [];
    const transcript = new Transcript(transcriptPath(job.stateDir, project, id), nameOf(job, role), filter);

    async function mayDo(call: ToolCallUpdate, ended: AbortSignal): Promise<boolean> {
      if (isAllowed(call, { folder, mayEdit: role === "build", trusted, allow: settings.allow })) return true;
      const action = filter.mask(describe(call));
      const allowed = (role === "build" || !isEdit(call)) && await job.ask(action, ended);
      transcript.write("orchestra", `${allowed ? "A person allowed" : "Refused"}: ${action}`);
      return allowed;
    }

    const session = await Session.open({
      ...{ agent, folder, settings, signal, mayDo },
      binding: { ORCHESTRA_AGENT: nameOf(job, role), ORCHESTRA_WORK: formatAssignment({ role, project, id }) },
      onUpdate(update) {
        transcript.record(update);
        if (update.sessionUpdate === "tool_call") job.say(filter.mask(update.title.slice(0, 1000)));
      },
    }, resume).catch((error) => {
      throw transcript.noteFailure(error);
    });
    return new Conversation(job, role, session, transcript);
  }

  get sessionId(): string {
    return this.session.id;
  }

  /** Runs one turn, and returns whether the agent used any tool in it. */
  async turn(prompt: string): Promise<boolean> {
    const { job, session, transcript } = this;
    // A turn in which nothing was done may have begun before the agent had Orchestra's tools.
    if (this.#wasIdle) await sleep(job.settings.retry_seconds * 1000, undefined, { signal: job.signal });
    job.say("Thinking");
    transcript.write("orchestra", prompt);
    let spent: Spent[] = [];
    try {
      const result = await session.prompt(prompt);
      spent = result.spent;
      if (result.stopReason === "refusal") throw new JobFailure("fatal", `${job.agent.name} refused the task`);
      this.#wasIdle = session.calls.size === 0;
      return !this.#wasIdle;
    } catch (error) {
      throw transcript.noteFailure(error);
    } finally {
      transcript.flush();
      await this.#record(spent).catch((error) => console.error("%s", `Cannot record usage: ${messageOf(error)}`));
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.session.close();
  }

  /** A cost that the agent reports covers all its models. Without one, `tools.usage` prices the tokens. */
  async #record(spent: Spent[]): Promise<void> {
    const { job, role, session } = this;
    const reported = session.collectCost();
    if (reported !== undefined) job.spend(reported);
    const about = { project: job.project, id: role === "plan" ? undefined : job.id, agent: job.agent.name };
    const parts = spent.length === 0 && reported !== undefined ? [{ model: session.model }] : spent;
    for (const [index, part] of parts.entries()) {
      const cost_usd = reported !== undefined && index > 0 ? 0 : reported;
      const record = { ...about, session: session.id.slice(0, 200), ...part, cost_usd };
      const { recorded } = await job.host.call(usage.record_usage, record);
      if (reported !== undefined) continue;
      if (recorded.cost_usd === null) job.spend(recorded.known_cost_usd ?? 0, part.model);
      else job.spend(recorded.cost_usd);
    }
  }
}
