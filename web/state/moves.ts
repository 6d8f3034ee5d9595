/** Which tool moves a feature from one state to another. Whether it may move is for the tool's gates to say. */
import type { Status } from "../../plugins/tools/features/contract.ts";
import { messageOf } from "@orchestra/sdk/base";
import { Cell } from "./cell.ts";
import { may } from "./connection.ts";
import { type Feature, STATUS_NAMES } from "./feature.ts";
import { callProject } from "./plan.ts";
import { linkTo, navigate } from "./route.ts";

const FORWARD: Partial<Record<Status, Status>> = {
  "backlog": "todo",
  "todo": "in-progress",
  "in-progress": "in-testing",
  "in-testing": "in-review",
  "in-review": "done",
  "needs-edits": "in-progress",
  "rejected": "backlog",
};

export const BACKWARD: Partial<Record<Status, Status>> = {
  "in-progress": "todo",
  "in-testing": "todo",
  "in-review": "needs-edits",
  "approved": "needs-edits",
};

/** An approval makes work with a branch `approved`, and other work `done`. Only landing leads on from there. */
export function forwardOf({ status, commit }: Feature): Status | undefined {
  return status === "in-review" && commit ? "approved" : FORWARD[status];
}

export interface Step {
  tool: "advance_feature" | "reject_feature" | "submit_review" | "unassign_feature";
  /** The tool's arguments besides the ID. `text` is the answer to `asks`. */
  argumentsOf?(text?: string): object;
  /** The label of the text that the step needs from the person. */
  asks?: string;
}

/** A move that needs more from the person, or was refused. */
export interface PendingMove {
  feature: Feature;
  to: Status;
  step?: Step;
  refusal?: string;
  /** Where the move was made, to answer it there. */
  anchor: DOMRect;
}

export const pendingMove = new Cell<PendingMove | undefined>(undefined);
/** The card that was last moved, which keeps the focus in its new column. */
export const lastMoved = new Cell<{ id: string; to: Status } | undefined>(undefined);

export async function move(feature: Feature, to: Status, origin: Element): Promise<void> {
  if (to === feature.status) return;
  // Nothing is approved from a card, which shows neither evidence nor code.
  const isApproval = feature.status === "in-review" && (to === "approved" || to === "done");
  if (isApproval) return navigate(linkTo("review", feature.id));
  const step = stepFor(feature, to);
  const pending = { feature, to, step, anchor: origin.getBoundingClientRect() };
  if (!step) return pendingMove.set({ ...pending, refusal: noWay(feature) });
  if (!may(step.tool)) return pendingMove.set({ ...pending, step: undefined, refusal: "Your role does not allow it" });
  if (step.asks) return pendingMove.set(pending);
  await takeStep(pending).catch((error) => pendingMove.set({ ...pending, refusal: messageOf(error) }));
}

export async function takeStep({ feature: { id, status }, to, step }: PendingMove, text?: string): Promise<void> {
  // advance_feature goes on from wherever the feature is, and an agent may have moved it while the person typed.
  const { feature: now } = await callProject("get_feature", { id });
  if (now.status !== status) throw new Error(`It has moved to ${STATUS_NAMES[now.status]} in the meantime`);
  await callProject(step!.tool, { id, ...step!.argumentsOf?.(text) });
  lastMoved.set({ id, to });
}

/** Whether there is such a move, and this device's role may make it. */
export function mayMove(feature: Feature, to: Status): boolean {
  const step = stepFor(feature, to);
  return step !== undefined && may(step.tool);
}

function stepFor({ status, assignee }: Feature, to: Status): Step | undefined {
  if (to === "rejected") {
    return { tool: "reject_feature", asks: "Why is it dropped?", argumentsOf: (reason) => ({ reason }) };
  }
  if (to === BACKWARD[status] && to === "todo") return assignee ? { tool: "unassign_feature" } : undefined;
  if (to === BACKWARD[status]) {
    return {
      tool: "submit_review",
      asks: "What should change?",
      argumentsOf: (note) => ({ verdict: "needs-edits", note }),
    };
  }
  if (to !== FORWARD[status]) return undefined;
  const question = to === "in-testing" ? "what changed?" : to === "in-review" && "how was it tested?";
  return {
    tool: "advance_feature",
    asks: question ? `Evidence: ${question}` : undefined,
    argumentsOf: (evidence) => ({ evidence }),
  };
}

function noWay(feature: Feature): string {
  const [{ status }, next] = [feature, forwardOf(feature)];
  if (status === "approved") return "It is done once its code has landed. Its page says how that stands";
  return next ? `From ${STATUS_NAMES[status]}, the next step is ${STATUS_NAMES[next]}` : "Done is the last step";
}
