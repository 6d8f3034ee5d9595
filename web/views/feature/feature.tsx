import type { JSX } from "preact";
import type { Status } from "../../../plugins/tools/features/contract.ts";
import { Decision } from "../../components/decision.tsx";
import { Icon } from "../../components/icon.tsx";
import { runAgentIn } from "../../components/initials.ts";
import { Markdown } from "../../components/markdown.tsx";
import { Empty, Page } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { type FullFeature, STATUS_NAMES } from "../../state/feature.ts";
import { useDraft, useLive } from "../../state/hooks.ts";
import { BACKWARD, forwardOf, mayMove, move } from "../../state/moves.ts";
import { plan } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import { FeatureControl } from "../agents/feature_control.tsx";
import { Question } from "../inbox/question.tsx";
import { Verdict } from "../review/verdict.tsx";
import { Criteria } from "./criteria.tsx";
import { fetchDetails } from "./details.ts";
import { beginEdit, type Edit, Editor } from "./editor.tsx";
import { Log, Notes } from "./journal.tsx";
import { Properties } from "./properties.tsx";

export function FeaturePage({ subject }: { subject: string }): JSX.Element {
  const { data: feature, error } = useLive(subject, () => fetchDetails(subject));
  const [edit, setEdit] = useDraft<Edit>(`edit ${subject}`);
  // An edit stays on screen even if its feature has gone, so that the text can be saved elsewhere.
  if (!feature || (error && !edit && !plan.value.byId.has(feature.id))) {
    return <Page title={subject}>{error && <Empty icon="warning" title={error} />}</Page>;
  }
  const handedIn = feature.commit || feature.log.some(({ summary }) => summary.includes("→ in-review"));
  const isInReview = feature.status === "in-review";
  const mergeable = feature.status === "approved" || (feature.status === "done" && !feature.landed);
  const hasTranscript = may("get_work_log") && feature.log.some(({ actor = "" }) => runAgentIn(actor));
  const tools = (
    <div class="row wrap end">
      {hasTranscript && <a href={linkTo("agents", feature.id)}>Transcript</a>}
      <FeatureControl feature={feature} />
      {!edit && may("update_feature") && (
        <button type="button" onClick={() => setEdit(beginEdit(feature))}>
          Edit
        </button>
      )}
      <Moves feature={feature} />
    </div>
  );
  return (
    <Page title={feature.id} tools={tools}>
      <div class="feature" key={`${plan.value.project} ${feature.id}`}>
        <div class="feature-text">
          {edit ? <Editor feature={feature} edit={edit} onChange={setEdit} /> : (
            <>
              <h2 class="feature-title">{feature.title}</h2>
              {feature.description ? <Markdown text={feature.description} /> : <p class="muted">No description.</p>}
              <Criteria feature={feature} />
            </>
          )}
        </div>
        <Properties feature={feature} />
        <div class="feature-text">
          {feature.question && <Question id={feature.id} question={feature.question} options={feature.options} />}
          {/* One element in every state, so that a diff that is being read stays through a new hand-in. */}
          {(handedIn || isInReview) && (
            <div class="review">
              <Verdict feature={feature} approval={isInReview ? "Approve" : undefined} mergeable={mergeable} />
            </div>
          )}
          <Notes id={feature.id} />
          <Log entries={feature.log} />
          <details>
            <summary class="muted">{feature.path}</summary>
            <pre class="verbatim">{feature.body}</pre>
          </details>
        </div>
      </div>
    </Page>
  );
}

function Moves({ feature }: { feature: FullFeature }): JSX.Element {
  const { status } = feature;
  // A review's verdicts stand under its diff.
  const [back, next] = status === "in-review" ? [] : [BACKWARD[status], forwardOf(feature)];
  const to = (target: Status) => (): void => void move(feature, target, document.querySelector(".page-head .end")!);
  return (
    <>
      {status !== "rejected" && mayMove(feature, "rejected") && (
        <button type="button" onClick={to("rejected")}>Reject</button>
      )}
      {back && mayMove(feature, back) && (
        <Decision subject={status} onClick={to(back)}>{back === "todo" ? "Release" : "Ask for edits"}</Decision>
      )}
      {next && mayMove(feature, next) && (
        <Decision class="primary" subject={status} onClick={to(next)}>
          <Icon name="arrow" />
          {STATUS_NAMES[next]}
        </Decision>
      )}
    </>
  );
}
