import {
  asPerson,
  bold,
  type Command,
  dim,
  type Invocation,
  JSON_FLAG,
  page,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  refuseAgentShell,
  UsageError,
  yellow,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import type { InputOf } from "@orchestra/sdk/contract";
import { features } from "../contract.ts";
import { type Change, changeOf, drawChange } from "./change_view.ts";
import { idsIn } from "./completers.ts";
import { drawBody, headingOf, printWarnings } from "./feature_view.ts";
import { showInbox } from "./inbox.ts";
import { land, type Outcome } from "./merge.ts";
import { findFeature, projectsOf, type Subject } from "./projects.ts";
import { rememberShown, shownCommit } from "./shown_commits.ts";
import { type Standing, standingOf } from "./standing.ts";

type Verdict = Pick<InputOf<typeof features.submit_review>, "verdict" | "note" | "commit">;

/** All that a verdict rests on. */
interface Review extends Subject {
  change?: Change;
  standing: Standing;
}

export default {
  usage: "[ID]",
  arity: [0, 1],
  complete: idsIn(["in-review"]),
  flags: {
    approve: { help: "Approve the commit that this command last showed" },
    "needs-edits": { help: "Send it back" },
    note: { value: "TEXT", help: "What to tell the assignee" },
    commit: { value: "HASH", help: "Approve this commit, which you have read elsewhere" },
    yes: { short: "y", help: "Do not ask: approve, unless --needs-edits is given" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  run(invocation) {
    const { positionals: [id], has } = invocation;
    if (has("approve") && has("needs-edits")) throw new UsageError("Give --approve or --needs-edits, not both");
    if (id === undefined && (has("approve") || has("needs-edits"))) {
      throw new UsageError("Say which feature: orchestra review ID");
    }
    refuseAgentShell("review");
    return id === undefined ? showInbox(invocation) : reviewOne(id, invocation);
  },
} satisfies Command;

/** No connection is held while the person reads and decides, which can take longer than one lasts. */
async function reviewOne(reference: string, invocation: Invocation): Promise<number | void> {
  const { place, has, text } = invocation;
  const find = (host: Host): Promise<Subject> => findFeature(host, reference, text("project"));
  const verdict = has("needs-edits") ? "needs-edits" : has("approve") || has("yes") ? "approved" : undefined;
  if (verdict) {
    return await asPerson(place, async (host) => {
      const subject = await find(host);
      const commit = text("commit") ?? shownCommit(place.root, subject);
      return await submit(host, subject, { verdict, note: text("note"), commit }, has("json"));
    });
  }

  const review = await asPerson(place, async (host) => reviewOf(host, await find(host)));
  const { feature, change, standing } = review;
  const landing = standing.landings.get(feature.id);
  if (change) rememberShown(place.root, review, change.branch.commit);
  if (has("json")) return printJson({ feature, ...change, landing });
  await page(draw(review));
  if (landing?.state === "unconfirmed") print("Its approval was not made here. Approving it confirms that.");
  else if (feature.status !== "in-review") {
    return print(`${feature.id} is ${feature.status}, so there is nothing to review.`);
  }
  if (!Deno.stdin.isTerminal()) return print(dim("Decide with --approve, or with --needs-edits --note TEXT."));
  const decision = ask();
  const commit = text("commit") ?? change?.branch.commit;
  if (decision) return await asPerson(place, (host) => submit(host, review, { ...decision, commit }, false));
}

async function reviewOf(host: Host, { project, feature }: Subject): Promise<Review> {
  const reviewable = feature.status === "in-review" || feature.status === "approved";
  const [change, standing] = await Promise.all([
    reviewable ? changeOf(host, project, feature) : undefined,
    standingOf(host, project),
  ]);
  return { project, feature, change, standing };
}

function draw({ feature, change, standing }: Review): string {
  const dropped = feature.dropped_criteria?.map((each) => `\n- ${plainLine(each)}`).join("");
  const warning = dropped && yellow(bold("Criteria removed or reworded since work began")) + dropped;
  const parts = [headingOf(feature, standing), drawBody(feature.body), warning, change && drawChange(change)];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

async function submit(host: Host, subject: Subject, decision: Verdict, asJson: boolean): Promise<number | void> {
  const { project, feature: { id } } = subject;
  const { feature, warnings } = await host.call(features.submit_review, { project, id, ...decision });
  if (!asJson) {
    print(`${id} is now ${feature.status}${feature.status === "approved" ? `, at ${feature.commit}` : ""}.`);
    printWarnings(warnings);
  }
  if (feature.status !== "approved") return asJson ? printJson({ feature, warnings }) : undefined;

  const { landed, failure, message } = await followLanding(host, project, id);
  if (asJson) {
    const { feature: now } = await host.call(features.get_feature, { project, id });
    printJson({ feature: now, warnings, landing: { commit: landed, message } });
  } else print(failure ? yellow(message) : message);
  return failure ? 1 : 0;
}

function ask(): Verdict | undefined {
  const answer = prompt("Approve (a), ask for edits (e), or leave it (Enter)?")?.trim().toLowerCase();
  if (answer === "a") return { verdict: "approved" };
  const note = answer === "e" ? prompt("What should change?") : null;
  return note === null ? undefined : { verdict: "needs-edits", note };
}

/** Waits for the queue where there is one, and otherwise says what the feature now waits for. */
async function followLanding(host: Host, project: string, id: string): Promise<Outcome> {
  const { settings } = await host.call(features.get_project_status, { project });
  if (settings.land === "pull-request") return { message: "It is done once its pull request is merged." };
  if (settings.land === "manual") {
    const several = (await projectsOf(host, undefined)).length > 1;
    return { message: `Land it with "orchestra merge ${id}${several ? ` --project ${project}` : ""}", or with git.` };
  }
  const { feature } = await host.call(features.get_feature, { project, id });
  if (feature.blocked_by.length > 0) return { message: `It lands after ${feature.blocked_by.join(", ")}.` };
  return await land(host, project, id);
}
