import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Form, TextField } from "../../components/form.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { FeatureLink } from "../../components/marks.tsx";
import { Page, Panel, Problem } from "../../components/page.tsx";
import { standingOf, WorkMark } from "../../components/standing.tsx";
import { useCell } from "../../state/cell.ts";
import { may } from "../../state/connection.ts";
import { useAction, useDraft, useLive } from "../../state/hooks.ts";
import { landings } from "../../state/landings.ts";
import { callProject, ifEnabled, plan } from "../../state/plan.ts";
import { work } from "../../state/work.ts";
import { dollars } from "../delivery/figures.tsx";
import { fetchDetails } from "../feature/details.ts";
import { Question } from "../inbox/question.tsx";
import { Request } from "../inbox/request.tsx";
import { FeatureControl } from "./feature_control.tsx";
import { Transcript, useTranscript } from "./transcript.tsx";

/** One feature's agent: its transcript, plan and cost, what it asks, and a box to tell it something. */
export function Session({ id }: { id: string }): JSX.Element {
  const [run, approved, { project }] = [useCell(work), useCell(landings), useCell(plan)];
  const transcript = useTranscript(id);
  const { data: feature } = useLive(id, () => fetchDetails(id));
  const { data: cost } = useLive(`cost ${id}`, () => ifEnabled(callProject("get_usage", { id })), {
    topics: ["usage.*"],
  });
  const standing = feature && standingOf(feature, project, run, approved);
  const request = run?.project === project ? run?.requests.find((each) => each.id === id) : undefined;
  const steps = transcript.entries?.findLast(({ kind }) => kind === "plan");
  const usd = cost?.usage.cost_usd ?? cost?.usage.known_cost_usd;
  const tools = (
    <>
      <FeatureLink id={feature?.id ?? id} />
      {standing && <WorkMark {...standing} />}
      {usd !== undefined && <span class="muted" title="What it has cost">{dollars(usd)}</span>}
      {feature && <FeatureControl feature={feature} />}
    </>
  );
  return (
    <Page title="Agent" tools={tools} fills>
      <div class="session">
        <Transcript {...transcript} />
        <div class="stack">
          {request && <Request request={request} />}
          {feature?.question && <Question id={id} question={feature.question} options={feature.options} />}
          {steps && (
            <Panel title="Plan">
              <Markdown text={steps.text} />
            </Panel>
          )}
          {may("save_note") && <Tell id={id} />}
        </div>
      </div>
    </Page>
  );
}

function Tell({ id }: { id: string }): JSX.Element {
  const [note = "", setNote] = useDraft<string>(`tell ${id}`);
  const [sent, setSent] = useState<string[]>([]);
  const { busy, error, run } = useAction();
  async function send(): Promise<void> {
    await callProject("save_note", { id, note });
    setNote(undefined);
    setSent([...sent, note]);
  }
  return (
    <Form onSubmit={() => run(send)}>
      {sent.map((text, index) => <p key={index} class="said verbatim">{text}</p>)}
      <TextField
        label="Tell the agent"
        hint="It arrives with its next call"
        rows={2}
        value={note}
        onInput={setNote}
        required
      />
      <Problem message={error} />
      <button type="submit" class="primary end" disabled={busy}>Send</button>
    </Form>
  );
}
