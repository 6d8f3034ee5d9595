import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Form, Select, TextField } from "../../components/form.tsx";
import { Empty, Page, Panel, Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject, listAll, plan } from "../../state/plan.ts";
import { linkTo, navigate } from "../../state/route.ts";
import { Table } from "./figures.tsx";
import { PrdPage } from "./prd.tsx";

export function Prds({ subject }: { subject: string }): JSX.Element {
  return subject ? <PrdPage key={`${plan.value.project} ${subject}`} prd={subject} /> : <AllPrds />;
}

function AllPrds(): JSX.Element {
  const { data, error } = useLive("prds", () => listAll("list_prds", "prds", {}), { topics: ["prd.*"] });
  return (
    <Page title="PRDs">
      <Problem message={error ?? data?.warnings?.join("\n")} />
      {data?.prds.length === 0 && (
        <Empty icon="document" title="Start from an idea">
          <p>Answer a few questions, and their requirements become features with criteria and dependencies.</p>
        </Empty>
      )}
      {data && data.prds.length > 0 && (
        <Table
          label="PRDs"
          head={["Title", "Status"]}
          rows={data.prds.map((
            { prd, title, status },
          ) => [<a key={prd} href={linkTo("prd", prd)}>{title}</a>, status])}
        />
      )}
      {may("start_prd_session") && <NewPrd />}
    </Page>
  );
}

function NewPrd(): JSX.Element {
  const { data } = useLive("templates", () => listAll("list_prd_templates", "templates", {}), {
    topics: [],
  });
  const [title, setTitle] = useState("");
  const [template, setTemplate] = useState("default");
  const { busy, error, run } = useAction();
  async function start(): Promise<void> {
    navigate(linkTo("prd", (await callProject("start_prd_session", { title, template })).prd));
  }
  return (
    <Panel title="New PRD">
      <Problem message={error} />
      <Form class="row wrap fields" onSubmit={() => run(start)}>
        <TextField label="Title" value={title} onInput={setTitle} required />
        <Select
          label="Template"
          value={template}
          options={data?.templates.map(({ name }) => name) ?? []}
          onChange={setTemplate}
        />
        <button type="submit" class="primary" disabled={busy}>Start the interview</button>
      </Form>
    </Panel>
  );
}
