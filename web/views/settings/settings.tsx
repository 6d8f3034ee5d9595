import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Form, TextField } from "../../components/form.tsx";
import { Page, Panel, Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { callTool, may } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject, loadPlan, plan } from "../../state/plan.ts";
import { linkTo, navigate } from "../../state/route.ts";
import { Budgets } from "./budgets.tsx";
import { Checks } from "./checks.tsx";
import { About, Limits, ReviewAndLanding } from "./project.tsx";

export function Settings({ subject }: { subject: string }): JSX.Element {
  const { project } = useCell(plan);
  return subject === "new" || !project ? <NewProject /> : <OfProject key={project} />;
}

function OfProject(): JSX.Element {
  const { data, error } = useLive("settings", () => callProject("get_project_status", {}), { topics: ["project.*"] });
  return (
    <Page
      title="Settings"
      tools={may("create_project") && <a class="end" href={linkTo("settings", "new")}>New project</a>}
    >
      <Problem message={error} />
      {data && (
        <>
          <ReviewAndLanding {...data} />
          <Checks />
          <div class="pair">
            <Limits {...data} />
            <About {...data} />
          </div>
          <Budgets />
        </>
      )}
    </Page>
  );
}

function NewProject(): JSX.Element {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const { busy, error, run } = useAction();
  async function create(): Promise<void> {
    const { project } = await callTool("create_project", { name, description: description.trim() || undefined });
    await loadPlan();
    navigate(linkTo("settings", "", { project: project.slug }));
  }
  return (
    <Page title="New project">
      <Panel title="Project">
        <Form onSubmit={() => run(create)}>
          <TextField label="Name" value={name} onInput={setName} required autofocus />
          <TextField label="Description" rows={2} value={description} onInput={setDescription} />
          <Problem message={error} />
          <button type="submit" class="primary end" disabled={busy || !may("create_project")}>Create</button>
        </Form>
      </Panel>
    </Page>
  );
}
