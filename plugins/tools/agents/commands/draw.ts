import { bold, dim, green, plain, plainLine, red, table, yellow } from "@orchestra/sdk/cli";
import type { RunStatus } from "../contract.ts";
import { dollars, duration, summaryOf } from "../summary.ts";

const STATES = {
  running: "Running",
  paused: "Paused",
  finishing: "Finishing",
  ended: "Ended",
  interrupted: `Interrupted, and "orchestra work" carries on`,
};

/** The agents at work, and the totals. */
export function drawLive(run: RunStatus): string {
  const rows = run.working.map(({ agent = "", id, job, doing, seconds, cost_usd }) => [
    ...[agent, bold(id), job, plainLine(doing).slice(0, 200)],
    ...[dim(duration(seconds)), dim(dollars(cost_usd))],
  ]);
  return [table(rows, { flexible: 3 }), `${STATES[run.state]}. ${summaryOf(run)}`].filter(Boolean).join("\n");
}

/** A line for each thing that has become of a feature, and for each request. */
export function outcomesOf({ done, waiting, failed, requests }: RunStatus): string[] {
  const name = ({ id, title }: { id: string; title: string }): string => `${id} ${plainLine(title)}`;
  const why = (reason: string): string => plain(reason.trim()).replaceAll("\n", "\n    ");
  return [
    ...done.map((each) => `${green("done   ")} ${name(each)} (${duration(each.seconds)}, ${dollars(each.cost_usd)})`),
    ...waiting.map((each) => `${yellow("waiting")} ${name(each)}: ${why(each.reason)}`),
    ...failed.map((each) => `${red("failed ")} ${name(each)}: ${why(each.reason)}`),
    ...requests.map(({ number, id, agent, action }) =>
      `${yellow("asks   ")} ${id}: ${agent} wants to ${why(action)}\n` +
      `    orchestra work allow ${number}, or deny ${number}`
    ),
  ];
}

export function drawStatus(run: RunStatus): string {
  return [...outcomesOf(run), drawLive(run)].join("\n");
}
