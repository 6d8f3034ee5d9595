import { resolve } from "node:path";
import {
  agentVariable,
  agreed,
  asUser,
  bold,
  type Command,
  dim,
  type Invocation,
  JSON_FLAG,
  plain,
  plainLine,
  print,
  printJson,
  printProgress,
  PROJECT_FLAG,
  refuseAgentShell,
  table,
  UsageError,
  YES_FLAG,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import { v } from "@orchestra/sdk/contract";
import { readAddress } from "@orchestra/sdk/local";
import type { Request } from "../../../tasks/_kit/mod.ts";
import { type Delegated, type ResolutionView, type RunView, type Started, tasks } from "../contract.ts";

let lastSaid = "";
const PROGRESS = {
  /** The host repeats itself during a long step. */
  onProgress({ message }: { message: string }): void {
    if (message !== lastSaid) printProgress({ message });
    lastSaid = message;
  },
};

export default {
  usage: "TASK",
  arity: [0, 1],
  flags: {
    advisories: { value: "DIR", help: "OSV records: a folder, a zip file, or an API's address" },
    package: { value: "NAME", help: "Only this package" },
    to: { value: "TARGET", help: "The version to upgrade to, or the image to migrate to" },
    exclude: { value: "GLOB", help: "Leave out the manifests in these paths, such as fixtures. It can be repeated" },
    delegate: { help: "Make a feature of each finding that no recipe can fix, for an agent to try" },
    "dry-run": { help: "Show the plan, and change nothing" },
    explain: { help: "Show which bundle would run, and why" },
    resume: { value: "RUN", help: "Follow a run, or go on with one that waits or was cut short" },
    stop: { help: "Stop the runs that are under way. Ctrl-C only stops following them" },
    yes: { ...YES_FLAG.yes, help: "Let the repository's build and tests run" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  async run(invocation) {
    const { place, positionals: [task], text, texts, has } = invocation;
    if (has("stop")) {
      const reply = await asUser(place, (host) => host.call(tasks.stop_task, { id: text("resume") }));
      return has("json") ? printJson(reply) : print(`Stopped: ${reply.stopped.join(", ") || "nothing"}`);
    }
    if (!task === !text("resume")) {
      throw new UsageError("Name a task, such as vulnerability-remediation, or --resume a run");
    }
    if (has("explain") && !task) throw new UsageError("--explain needs a task, not a run");
    if (has("yes")) refuseAgentShell("run --yes");
    if (has("explain")) {
      const reply = await asUser(
        place,
        (host) => host.call(tasks.resolve_task, { task: task!, exclude: texts("exclude") }),
      );
      return has("json") ? printJson(reply) : print(reply.resolutions.map(explain).join("\n\n"));
    }
    const result: Result = await withoutHost(invocation) ??
      await asUser(place, (host) => throughHost(host, invocation));
    if (has("json")) printJson(result);
    else print([...result.runs.map(describe), ...closingLines(result)].join("\n\n"));
    return exitCodeOf(result.runs);
  },
} satisfies Command;

type Result = Started & { delegated?: Delegated[] };

function requestOf({ positionals: [task], cwd, text, texts, has }: Invocation): Request & { exclude: string[] } {
  const source = text("advisories");
  const advisories = source === undefined || /^https?:\/\//.test(source) ? source : resolve(cwd, source);
  return {
    task: task!,
    advisories,
    package: text("package"),
    to: text("to"),
    dry_run: has("dry-run"),
    exclude: texts("exclude"),
  };
}

async function withoutHost(invocation: Invocation): Promise<Started | undefined> {
  const { place, has } = invocation;
  if (!has("dry-run") || ["resume", "delegate", "project"].some(has) || readAddress(place.root)) return undefined;
  const { success, output } = v.safeParse(tasks.run_task.input, requestOf(invocation));
  // The host says what is wrong with a request. An agent's scan may have to wait for a person, which takes a host too.
  if (!success || agentVariable()) return undefined;
  const { localDryRun } = await import("./local_dry_run.ts");
  return await localDryRun(invocation, output);
}

async function throughHost(host: Host, invocation: Invocation): Promise<Result> {
  const { text, has } = invocation;
  const project = text("project");
  const started = text("resume")
    ? { runs: [await resume(host, text("resume")!)], excluded: [] }
    : await host.call(tasks.run_task, { ...requestOf(invocation), confirm: has("yes"), project }, PROGRESS);
  const runs: RunView[] = [];
  for (const run of started.runs) runs.push(await withConsent(host, run, has("yes")));
  if (!has("delegate")) return { ...started, runs };
  const delegated: Delegated[] = [];
  for (const { id } of runs.filter(({ unfixed, waiting }) => unfixed && !waiting)) {
    delegated.push(...(await host.call(tasks.delegate_task, { id, project })).delegated);
  }
  return { ...started, runs, delegated };
}

function closingLines({ runs, excluded, delegated }: Result): string[] {
  const lines = delegated?.map(({ feature, finding }) => plainLine(`${feature} is for ${finding}.`)) ?? [];
  if (lines.length > 0) lines.push('"orchestra work" has agents try. Only a person can approve their fixes.');
  else if (runs.some(({ unfixed }) => unfixed)) {
    lines.push("With --delegate, each refused finding becomes a feature for an agent to try.");
  }
  if (excluded.length > 0) lines.push(`Manifests and lock files that were excluded: ${excluded.length}`);
  return lines.length > 0 ? [lines.join("\n")] : [];
}

/** A build root that the task does not concern, such as one without the package, counts only if all are such. */
function exitCodeOf(runs: RunView[]): number {
  const some = (...statuses: RunView["status"][]): boolean => runs.some(({ status }) => statuses.includes(status));
  if (some("failed", "interrupted")) return 4;
  if (some("waiting", "partial", "running") || runs.some(({ gaps }) => gaps)) return 7;
  const refused = some("declined") ||
    runs.some(({ status, refusals }) => status === "not-applicable" && refusals?.length);
  if (refused) return some("done") ? 7 : 3;
  return runs.every(({ status }) => status === "not-applicable") ? 3 : 0;
}

async function resume(host: Host, id: string, approve?: boolean): Promise<RunView> {
  return (await host.call(tasks.resume_task, { id, approve }, PROGRESS)).run;
}

/** A run may ask twice: to send names to the advisory service, and then to run the build. */
async function withConsent(host: Host, run: RunView, yes: boolean): Promise<RunView> {
  const canAsk = Deno.stdin.isTerminal() && !agentVariable();
  if (!run.waiting || run.waiting.kind === "review" || !(yes || canAsk)) return run;
  const approve = agreed(plainLine(`${run.root}: ${run.message}`), yes);
  return await withConsent(host, await resume(host, run.id, approve), yes);
}

function describe(run: RunView): string {
  const { id, root, plugin, status, waiting, branch } = run;
  const { findings = [], changes = [], refusals = [], notes = [], tests = {} } = run;
  const lines = [
    run.message,
    ...status === "failed"
      ? findings.map(({ name, version, advisories }) => `Found: ${name}@${version} (${advisories.join(", ")})`)
      : [],
    ...changes.map((change) => `${branch ? "Changed" : "Planned"}: ${change}`),
    ...refusals.map((refusal) => `Refused: ${refusal}`),
    ...notes,
    ...Object.entries(tests).map(([when, result]) => `Tests ${when}: ${result.status} (${result.command})`),
  ];
  if (branch) lines.push(`Branch: ${branch}`, run.diff_stat ?? "");
  if (waiting?.feature) lines.push(`Answer with: orchestra review ${waiting.feature}`);
  else if (waiting) lines.push(`Agree with: orchestra run --resume ${id} --yes`);
  return `${bold(plainLine(`${root}: ${status}`))} ${dim(`(${plugin.name}, ${id})`)}\n${plain(lines.join("\n"))}`;
}

function explain(
  { root, language, build_tool, candidates, winner, chain, programs, contributions }: ResolutionView,
): string {
  const ranks = candidates.map((each) => [each.name, `${each.specificity} concrete`, `precedence ${each.precedence}`]);
  return [
    bold(plainLine(`${root}: ${language}, ${build_tool}`)),
    `Candidates:\n${table(ranks, { indent: "  " })}`,
    `Winner: ${winner}`,
    `Chain: ${chain.join(" → ")}`,
    `Programs: ${programs.join(", ") || "none"}`,
    `Contributions:\n${table(Object.entries(contributions), { indent: "  " })}`,
  ].join("\n");
}
