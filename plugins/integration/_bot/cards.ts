/** The board and a feature, as messages. */
import { hasCode, type Host, messageOf } from "@orchestra/sdk";
import { counted } from "@orchestra/sdk/base";
import { type FeatureDetails, features } from "../../tools/features/contract.ts";
import { type BranchStatus, git } from "../../tools/git/contract.ts";
import { MAX_TEXT } from "./contract.ts";
import { clip, type Message } from "./message.ts";
import { reviewButtons } from "./review_buttons.ts";

/** The open statuses, with those that need a person's attention first. */
const OPEN = ["in-review", "approved", "needs-edits", "in-testing", "in-progress", "todo", "backlog"] as const;
const SHOWN_PER_STATE = 4;
const SHOWN_CRITERIA = 8;

export async function boardCard(host: Host, project?: string): Promise<Message> {
  const { project: { slug, name } } = await host.call(features.get_project_status, { project });
  const columns = await Promise.all(OPEN.map(async (status) => {
    const request = { project: slug, status, limit: SHOWN_PER_STATE };
    const { features: shown, total } = await host.call(features.list_features, request);
    const rows = shown.map(({ id, title }) => clip(`${id} ${title}`, 72));
    return total > 0 ? [`${status} (${total})`, ...rows].join("\n") : [];
  }));
  return { title: name, text: columns.flat().join("\n\n") || "There are no open features." };
}

/** A feature as a message. If it awaits review, the message has its evidence, its diff and the review buttons. */
export async function featureCard(host: Host, id: string, project?: string): Promise<Message> {
  const { project: { slug } } = await host.call(features.get_project_status, { project });
  const { feature } = await host.call(features.get_feature, { id, project: slug, full: true });
  const inReview = feature.status === "in-review";
  const parts = [
    [feature.status, feature.priority, feature.assignee].filter(Boolean).join(" · "),
    droppedOf(feature),
    clip(feature.description ?? "", 250),
    criteriaOf(feature),
    inReview ? evidenceOf(feature) : "",
  ];
  const [title, text] = [`${feature.id}: ${feature.title}`, parts.filter(Boolean).join("\n\n")];
  return inReview ? { title: `Review ${title}`, ...await withCode(host, slug, feature, text) } : { title, text };
}

/** The text with the feature's diff after it, and buttons for that commit. Only code that is shown whole can be approved. */
async function withCode(host: Host, project: string, feature: FeatureDetails, text: string): Promise<Message> {
  const shortened = clip(text, MAX_TEXT / 2);
  try {
    const code = await host.call(git.get_branch_status, { project, id: feature.id, diff: true });
    if (code.branch !== null) {
      const { diff, isCut } = diffOf(feature.id, code, MAX_TEXT - shortened.length - 2);
      const buttons = reviewButtons(project, feature, code.commit, { mayApprove: !isCut });
      return { text: `${shortened}\n\n${diff}`, buttons };
    }
  } catch (error) {
    const gitIsOff = hasCode(error, "not_found") && !feature.commit;
    if (!gitIsOff) return { text: `${shortened}\n\nIts diff cannot be shown: ${messageOf(error)}` };
  }
  return { text, buttons: reviewButtons(project, feature) };
}

function diffOf(id: string, code: BranchStatus, room: number): { diff: string; isCut: boolean } {
  const { branch, commit, base, files_changed, added, removed, diff = "", next_offset } = code;
  const size = `${counted(files_changed, "file")}, +${added} −${removed}`;
  const whole = `${branch} at ${commit.slice(0, 7)}, into ${base}: ${size}\n${diff}`;
  if (whole.length <= room && next_offset === undefined) return { diff: whole, isCut: false };
  const notice =
    `\nThe diff is cut here. Read all of it, and approve it, in the dashboard, or with "orchestra review ${id}".`;
  return { diff: clip(whole, room - notice.length) + notice, isCut: true };
}

function criteriaOf({ criteria }: FeatureDetails): string {
  const lines = criteria.slice(0, SHOWN_CRITERIA).map(({ text, done }) => `${done ? "☑" : "☐"} ${clip(text, 80)}`);
  const more = criteria.length - lines.length;
  return [...lines, ...more > 0 ? [`and ${more} more`] : []].join("\n");
}

function droppedOf({ dropped_criteria: dropped = [] }: FeatureDetails): string {
  return dropped.length > 0
    ? clip(`Criteria dropped since work began (${dropped.length}): ${dropped.join("; ")}`, 250)
    : "";
}

function evidenceOf({ log = [] }: FeatureDetails): string {
  const recent = log.filter(({ text }) => text).slice(-3);
  return recent.map(({ actor, summary, text }) => clip(`${actor}, ${summary}: ${text}`, 240)).join("\n");
}
