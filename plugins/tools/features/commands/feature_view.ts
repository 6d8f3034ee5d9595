/** Features as the terminal commands draw them. */
import { bold, cyan, dim, fit, green, plain, plainLine, print, red, table, yellow } from "@orchestra/sdk/cli";
import type { Landing } from "../../git/contract.ts";
import { isStuck } from "../../git/terms.ts";
import type { FeatureSummary } from "../contract.ts";
import { OPEN, WORKING } from "../model/workflow.ts";
import type { Standing } from "./standing.ts";

const MAX_TAG_WIDTH = 20;
const URGENCY: Record<string, (text: string) => string> = { critical: red, high: yellow };
const LANDING: Record<Landing["state"], string> = {
  idle: "waits to be merged",
  unconfirmed: "approval unconfirmed",
  queued: "queued to land",
  checking: "being checked",
  blocked: "landing blocked",
};

/** The cells of a feature's row. The title is the second. */
export function rowOf(feature: FeatureSummary, standing?: Standing): string[] {
  const { id, title, priority } = feature;
  return [cyan(id), plainLine(title), (URGENCY[priority] ?? dim)(priority), remarkOn(feature, standing)];
}

/** A table of features in any states. */
export function drawList(features: FeatureSummary[], indent = ""): string {
  const rows = features.map((feature) => {
    const { status, milestone = "", labels } = feature;
    const [id, title, priority, remark] = rowOf(feature);
    const tags = fit(plainLine(labels.join(", ")), MAX_TAG_WIDTH);
    return [id!, title!, status, priority!, fit(plainLine(milestone), MAX_TAG_WIDTH), tags && dim(tags), remark!];
  });
  return table(rows, { indent, flexible: 1 });
}

/** What the feature waits for, or else who has it. */
function remarkOn(feature: FeatureSummary, standing?: Standing): string {
  const [blocker, ...others] = OPEN.includes(feature.status) ? feature.blocked_by : [];
  const landing = standing?.landings.get(feature.id);
  if (blocker) return red(`waits on ${plainLine(blocker)}${others.length > 0 ? ` +${others.length}` : ""}`);
  if (feature.question) return yellow("waits for an answer");
  if (landing) return (isStuck(landing) ? red : dim)(LANDING[landing.state]);
  return (hasGone(feature, standing) ? yellow : dim)(plainLine(holderOf(feature, standing) ?? ""));
}

function hasGone({ status, assignee }: FeatureSummary, standing?: Standing): boolean {
  return WORKING.includes(status) && assignee !== undefined && standing?.gone.includes(assignee) === true;
}

function holderOf(feature: FeatureSummary, standing?: Standing): string | undefined {
  return hasGone(feature, standing) ? `${feature.assignee} (gone)` : feature.assignee;
}

export function headingOf(
  feature: FeatureSummary & { options?: string[]; parts?: string[] },
  standing: Standing,
): string {
  const { id, title, status, priority, estimate, labels, blocked_by, parent, branch, commit, question } = feature;
  const holder = holderOf(feature, standing);
  const groups = [feature.milestone && `milestone ${feature.milestone}`, parent && `part of ${parent}`];
  const facts = [status, priority, holder, estimate, labels.join(", "), ...groups];
  const landing = standing.landings.get(id);
  const why = landing?.reason ? `: ${plain(landing.reason).trim()}` : "";
  return [
    bold(`${id}: ${plainLine(title)}`),
    dim(plainLine(facts.filter(Boolean).join(" · "))),
    feature.parts?.length && dim(`Parts: ${feature.parts.join(", ")}`),
    commit && dim(plainLine(`${branch} at ${commit.slice(0, 12)}`)),
    blocked_by.length > 0 && red(plainLine(`Waits on ${blocked_by.join(", ")}`)),
    landing && (isStuck(landing) ? red : dim)(`Not landed yet, ${LANDING[landing.state]}${why}`),
    question && `${yellow(`Waits for "orchestra answer ${id} TEXT"`)}\n${drawQuestion({ ...feature, question })}`,
  ].filter(Boolean).join("\n");
}

export function drawQuestion({ question, options = [] }: { question: string; options?: string[] }): string {
  return [plain(question), ...options.map((option) => `- ${plainLine(option)}`)].join("\n").replace(/^/gm, "  ");
}

export function drawWarnings(warnings: string[] = []): string {
  return warnings.map((warning) => yellow(`! ${plainLine(warning)}`)).join("\n");
}

export function printWarnings(warnings: string[] = []): void {
  if (warnings.length > 0) print(`\n${drawWarnings(warnings)}`);
}

/** The Markdown under the title, without the sections that are empty. */
export function drawBody(body: string): string {
  return plain(body).replace(/^# .*\n/, "").replace(/^## .*\n+(?=## |(?![^]))/gm, "").trim()
    .replace(/^## (.*)/gm, (_, name) => bold(name))
    .replace(/^- \[[xX]\]/gm, green("[x]"))
    .replace(/^- \[ \]/gm, "[ ]")
    .replace(
      /^- (\d{4}-\d\d-\d\d)T(\d\d:\d\d)\S* \*\*(.*?)\*\*/gm,
      (_, day, time, actor) => `${dim(`${day} ${time}`)} ${actor}`,
    );
}
