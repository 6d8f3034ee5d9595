/** Plain `orchestra`: where things stand, and what to do next. */
import { MAX_PAGE_ITEMS } from "@orchestra/sdk/base";
import {
  asAgent,
  bold,
  type Command,
  dim,
  type Invocation,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  table,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import { features, type FeatureSummary, type Milestone, type Status, STATUSES } from "../contract.ts";
import { drawList, printWarnings } from "./feature_view.ts";
import { type Inbox, inboxOf } from "./inbox.ts";
import { drawMilestones } from "./milestone_view.ts";
import { inProjects, mayHaveBoard } from "./projects.ts";
import { queryFeatures } from "./query.ts";

const SHOWN = 5;

interface Summary {
  project: string;
  name: string;
  total: number;
  counts: Record<Status, number>;
  /** Those that are not finished. */
  milestones: Milestone[];
  ready: { features: FeatureSummary[]; total: number };
  warnings?: string[];
}

type Step = [command: string, reason: string];

export default {
  flags: { ...PROJECT_FLAG, ...JSON_FLAG },
  async run(invocation) {
    const { text, has } = invocation;
    const [projects = [], inbox] = !inWorkspace(invocation)
      ? []
      : await asAgent(invocation.place, undefined, (host) =>
        Promise.all([
          inProjects(host, text("project"), (project) => summaryOf(host, project)),
          inboxOf(host, text("project")),
        ]));
    const steps = nextSteps(projects, inbox);
    if (has("json")) return printJson({ projects, inbox, next: steps.map(([command]) => command) });
    const rows = [...steps, ["orchestra --help", "all commands"]].map(([command, reason]) => [command!, dim(reason!)]);
    const standing = projects.length > 0 ? projects.map(draw) : ["There are no features here yet."];
    print([...standing, `${bold("Next")}\n${table(rows, { indent: "  " })}`].join("\n\n"));
    printWarnings(projects.flatMap(({ warnings = [] }) => warnings));
  },
} satisfies Command;

/** Someone who has just installed Orchestra may well type its name in their home folder. */
function inWorkspace(invocation: Invocation): boolean {
  try {
    return mayHaveBoard(invocation.place);
  } catch (error) {
    if (invocation.has("workspace")) throw error;
    return false;
  }
}

async function summaryOf(host: Host, project: string): Promise<Summary> {
  const [{ project: { slug, name }, total, counts, warnings }, { milestones }, ready] = await Promise.all([
    host.call(features.get_project_status, { project }),
    host.call(features.list_milestones, { project, limit: MAX_PAGE_ITEMS }),
    queryFeatures(host, { project, status: ["todo"], ready: true }, SHOWN),
  ]);
  const open = milestones.filter(({ finished }) => !finished);
  return {
    project: slug,
    name,
    total,
    counts,
    milestones: open,
    ready: { features: ready.features, total: ready.total },
    warnings,
  };
}

function draw({ name, total, counts, milestones, ready }: Summary): string {
  const open = STATUSES.filter((status) => counts[status] > 0 && status !== "done" && status !== "rejected");
  const figures = [
    `${counts.done} of ${total - counts.rejected} done`,
    ...open.map((each) => `${counts[each]} ${each}`),
  ];
  return [
    `${bold(plainLine(name))} ${dim(figures.join(" · "))}`,
    milestones.length > 0 && `${bold("Milestones")}\n${drawMilestones(milestones.slice(0, SHOWN), "  ")}`,
    ready.total > 0 && `${bold("Ready")} ${dim(String(ready.total))}\n${drawList(ready.features, "  ")}`,
  ].filter(Boolean).join("\n\n");
}

/** What a person can do about the board, most pressing first. */
function nextSteps(projects: Summary[], inbox: Inbox | undefined): Step[] {
  const add: Step = [`orchestra add "TITLE"`, "add a feature, or with --from FILE a whole plan"];
  if (!inbox || projects.length === 0) {
    return [
      ["orchestra init", "in a repository: set it up, and connect coding agents"],
      add,
      ["orchestra import backlog", "move in from Backlog.md; or taskmaster, or beads"],
    ];
  }
  const sum = (count: (project: Summary) => number): number => projects.reduce((all, each) => all + count(each), 0);
  const scope = (project: string): string => projects.length > 1 ? ` --project ${project}` : "";
  const { features: [review], questions: [question], landings, requests } = inbox;
  const ready = projects.find(({ ready }) => ready.total > 0);
  const approved = sum(({ counts }) => counts.approved) - landings.length;
  const underWay = sum(({ counts }) => counts["in-progress"] + counts["in-testing"] + counts["needs-edits"]);
  const possible: (Step | false | undefined)[] = [
    requests.length > 0 && ["orchestra inbox", `${requests.length} waiting for your permission`],
    question &&
    [
      `orchestra answer ${question.id}${scope(question.project)} TEXT`,
      `${inbox.questions.length} waiting for an answer`,
    ],
    review && [`orchestra review ${review.id}${scope(review.project)}`, `${inbox.total} waiting for review`],
    landings.length > 0 && ["orchestra inbox", `${landings.length} approved, and unable to land`],
    inbox.plans.length > 0 && ["orchestra inbox", `${inbox.plans.length} proposed by a planner, for you to accept`],
    approved > 0 && ["orchestra merge", `${approved} approved, and waiting to land`],
    ready && [`orchestra work${scope(ready.project)}`, `${ready.ready.total} ready for coding agents`],
    underWay > 0 && ["orchestra board --watch", `${underWay} under way`],
  ];
  const steps = possible.filter((step) => Array.isArray(step));
  if (steps.length > 0) return steps;
  if (sum(({ counts }) => counts.todo) > 0) return [["orchestra list --blocked", "nothing can be started"]];
  return sum(({ counts }) => counts.backlog) > 0
    ? [["orchestra list --status backlog", "choose what is next"], add]
    : [add];
}
