import type { Host } from "@orchestra/sdk";
import {
  asPerson,
  type Command,
  type Invocation,
  JSON_FLAG,
  plain,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  refuseAgentShell,
  UsageError,
} from "@orchestra/sdk/cli";
import { sleep } from "@orchestra/sdk/base";
import { agents, type RunStatus, type WorkOptions } from "../contract.ts";
import { drawStatus } from "./draw.ts";
import { follow, sayTo } from "./follow.ts";

const FOLLOW_MS = 300;

type Action = (host: Host, words: string[], invocation: Invocation) => Promise<number | void>;

const steer = (action: "pause" | "resume" | "stop"): Action => async (host, [id], { has }) =>
  show((await host.call(agents.steer_work, { action, id })).run, has("json"));

const permit = (allow: boolean): Action => async (host, [number]) => {
  const { request } = await host.call(agents.answer_permission, { number: Number(number), allow });
  print(`${allow ? "Allowed" : "Refused"}: ${plainLine(request.action)}`);
};

/** Each with the words that follow it, and the least and the most of those. */
const ACTIONS: Record<string, [usage: string, least: number, most: number, Action]> = {
  status: ["", 0, 0, async (host, _, { has }) => show((await host.call(agents.get_work, {})).run, has("json"))],
  log: ["ID [-f]", 1, 1, log],
  say: ["ID TEXT", 2, Infinity, say],
  allow: ["NUMBER", 1, 1, permit(true)],
  deny: ["NUMBER", 1, 1, permit(false)],
  pause: ["", 0, 0, steer("pause")],
  resume: ["", 0, 0, steer("resume")],
  stop: ["[ID]", 0, 1, steer("stop")],
};

export default {
  usage: `[ID...] | ${Object.entries(ACTIONS).map(([name, [usage]]) => `${name} ${usage}`.trim()).join(" | ")}`,
  arity: [0, Infinity],
  flags: {
    "agents": { value: "N", help: "How many work at once; by default 2" },
    "with": { value: "NAME,...", help: "The coding agents to use; by default the first that is installed" },
    "review-with": { value: "NAME", help: "The coding agent that reviews" },
    "label": { value: "LABEL", help: "Only features with this label" },
    "milestone": { value: "MILESTONE", help: "Only the features of this milestone" },
    "max-usd": { value: "X", help: "Start no turn once the run has cost this much" },
    "until": { value: "TIME", help: "Start no turn after this: 07:30, 90m, 8h, or a date and time" },
    "watch": { help: "Keep waiting for new work" },
    "detach": { help: "Leave it running in the background" },
    "follow": { short: "f", help: "With log: keep printing" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  async run(invocation) {
    const { place, positionals: [name = "", ...words], text, has } = invocation;
    if (name !== "status" && name !== "log") refuseAgentShell("work");
    if (Object.hasOwn(ACTIONS, name)) {
      const [usage, least, most, action] = ACTIONS[name]!;
      if (words.length < least || words.length > most) throw new UsageError(`Usage: orchestra work ${name} ${usage}`);
      return await asPerson(place, (host) => action(host, words, invocation));
    }
    const args = { project: text("project"), ...optionsOf(invocation), environment: Deno.env.toObject() };
    if (!has("detach")) return await follow(place, args, has("json"));
    const { run } = await asPerson(place, (host) => host.call(agents.start_work, args));
    if (has("json")) printJson(run);
    else print(`Working on ${plainLine(run.project)} in the background. "orchestra work status" shows how it goes.`);
  },
} satisfies Command;

function optionsOf({ positionals, text, has }: Invocation): WorkOptions {
  function numberOf(flag: string): number | undefined {
    const given = text(flag);
    if (given === undefined) return undefined;
    if (/^\d+(\.\d+)?$/.test(given)) return Number(given);
    throw new UsageError(`--${flag} must be a number, not "${plainLine(given)}"`);
  }
  return {
    ids: positionals.length > 0 ? positionals : undefined,
    agents: numberOf("agents"),
    with: text("with")?.split(",").map((name) => name.trim()).filter(Boolean),
    review_with: text("review-with"),
    label: text("label"),
    milestone: text("milestone"),
    max_usd: numberOf("max-usd"),
    until: text("until") && timeOf(text("until")!).toISOString(),
    watch: has("watch") || undefined,
  };
}

/** A time of day is the next such, on this machine's clock. */
function timeOf(text: string): Date {
  const [, amount, unit] = /^(\d{1,6}(?:\.\d+)?) ?([smh])$/.exec(text) ?? [];
  if (unit) return new Date(Date.now() + Number(amount) * 1000 * 60 ** "smh".indexOf(unit));
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  const time = new Date(
    hours ? new Date().setHours(Number(hours), Number(minutes), 0, 0) : /^\d{4}-/.test(text) ? text : NaN,
  );
  if (hours && time.getTime() <= Date.now()) time.setDate(time.getDate() + 1);
  if (time.getTime() > Date.now()) return time;
  throw new UsageError(`--until must be a time to come, such as 07:30, 90m or 8h, not "${plainLine(text)}"`);
}

function show(run: RunStatus | null, asJson: boolean): void {
  if (asJson) printJson(run);
  else print(run ? drawStatus(run) : `There has been no run. "orchestra work" starts one.`);
}

async function projectOf(host: Host, { text }: Invocation): Promise<string | undefined> {
  return text("project") ?? (await host.call(agents.get_work, {})).run?.project;
}

async function log(host: Host, [id]: string[], invocation: Invocation): Promise<void> {
  const project = await projectOf(host, invocation);
  for (let cursor = "";;) {
    const { text, next_cursor } = await host.call(agents.get_work_log, { project, id: id!, cursor });
    cursor = next_cursor;
    if (text) print(plain(text.trimEnd()));
    else if (invocation.has("follow")) await sleep(FOLLOW_MS);
    else return;
  }
}

async function say(host: Host, [id, ...words]: string[], invocation: Invocation): Promise<void> {
  const said = await sayTo(host, { project: await projectOf(host, invocation), id: id! }, words.join(" "));
  print(`The agent of ${said} gets that with its next call or turn.`);
}
