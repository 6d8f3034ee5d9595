import type { JSX } from "preact";
import type { RunStatus } from "../../plugins/tools/agents/contract.ts";
import { PARKED } from "../../plugins/tools/agents/terms.ts";
import type { Feature } from "../state/feature.ts";
import type { Approved } from "../state/landings.ts";

export interface Standing {
  word: "Running" | "Reviewing" | "Checking" | "Queued" | "Waiting" | "Question" | "Parked" | "Stuck";
  detail: string;
}

const TONES: Partial<Record<Standing["word"], string>> = {
  Running: "busy",
  Reviewing: "busy",
  Checking: "busy",
  Queued: "",
};

/** What is happening to a feature of `project` right now, beyond its status. */
export function standingOf(
  { id, status, question }: Feature,
  project: string | undefined,
  run: RunStatus | undefined,
  approved: Approved[],
): Standing | undefined {
  if (question) return { word: question.startsWith(PARKED) ? "Parked" : "Question", detail: question };
  const landing = status === "approved" && approved.find((each) => each.id === id && each.project === project);
  if (landing && landing.state !== "idle") {
    const { state, reason = "Its approval was not made here" } = landing;
    if (state === "checking") return { word: "Checking", detail: "Being checked on its base" };
    return state === "queued" ? { word: "Queued", detail: "Queued to land" } : { word: "Stuck", detail: reason };
  }
  if (!run || run.project !== project) return undefined;
  const request = run.requests.find((each) => each.id === id);
  if (request) return { word: "Waiting", detail: `${request.agent} asks to ${request.action}` };
  const { job, agent, doing = "" } = run.working.find((each) => each.id === id) ?? {};
  // The hand-in's call lasts for as long as its checks run.
  const isHandingIn = status === "in-testing" && /advance_feature|request_review/.test(doing);
  if (job === "land") return { word: "Queued", detail: "Queued to land" };
  return job &&
    { word: job === "review" ? "Reviewing" : isHandingIn ? "Checking" : "Running", detail: `${agent}: ${doing}` };
}

export function WorkMark({ word, detail }: Standing): JSX.Element {
  return <span class={`chip ${TONES[word] ?? "blocked"}`} title={detail}>{word}</span>;
}
