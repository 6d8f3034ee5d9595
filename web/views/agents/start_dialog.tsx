import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isUnderWay } from "../../../plugins/tools/agents/terms.ts";
import { Dialog } from "../../components/dialog.tsx";
import { Checkbox, Form, numberIn, SelectField, TextField } from "../../components/form.tsx";
import { Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { callTool } from "../../state/connection.ts";
import { blockersOf } from "../../state/feature.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject, plan } from "../../state/plan.ts";
import { starting, work } from "../../state/work.ts";

const BLANK = { agent: "", reviewer: "", agents: "2", label: "", milestone: "", usd: "", watch: true };

/** Starts a run, or adds the feature `id` to the one that is under way. */
export function StartDialog({ id }: { id?: string }): JSX.Element {
  const [run, { project, features, byId }] = [useCell(work), useCell(plan)];
  const { data, error: listError } = useLive("agents", () => callTool("list_coding_agents", {}), { topics: [] });
  const [form, setForm] = useState(BLANK);
  const { busy, error, run: act } = useAction();
  const bind = (name: keyof typeof BLANK) => (value: string | boolean): void => setForm({ ...form, [name]: value });
  const close = (): void => starting.set(undefined);
  const installed = data?.agents ?? [];
  const joins = id !== undefined && isUnderWay(run) && run.project === project;
  const blockers = id && byId.has(id) ? blockersOf(byId.get(id)!, byId) : [];
  const labels = [...new Set(features.flatMap(({ labels }) => labels))].sort();
  const milestones = [...new Set(features.flatMap(({ milestone }) => milestone ?? []))].sort();

  async function start(): Promise<void> {
    const { run } = joins ? await callTool("steer_work", { action: "resume", id }) : await callProject("start_work", {
      ...id ? { ids: [id] } : { label: form.label || undefined, milestone: form.milestone || undefined },
      with: form.agent ? [form.agent] : undefined,
      review_with: form.reviewer || undefined,
      agents: numberIn(form.agents, "At once"),
      max_usd: numberIn(form.usd, "Spend at most"),
      watch: form.watch || undefined,
    });
    work.set(run);
    close();
  }

  const heading = id ? `Start an agent on ${id}` : "Start a run";
  return (
    <Dialog label={heading} onClose={close}>
      <Form onSubmit={() => act(start)}>
        <h2>{heading}</h2>
        {id && <p>{byId.get(id)?.title}</p>}
        {blockers.length > 0 && <p class="notice">It waits on {blockers.join(", ")}, so nothing can begin yet.</p>}
        {data?.agents.length === 0 && <p class="notice">No coding agent is on the host's PATH.</p>}
        {joins
          ? <p class="muted">It joins the run that is under way, and begins when an agent is free.</p>
          : (
            <div class="form-grid">
              <SelectField
                label="Agent"
                value={form.agent || (installed[0] ?? "")}
                options={installed}
                onChange={bind("agent")}
              />
              <SelectField
                label="Reviewer"
                none="As the settings say"
                value={form.reviewer}
                options={installed}
                onChange={bind("reviewer")}
              />
              {!id && (
                <>
                  <SelectField label="Label" none="Any" value={form.label} options={labels} onChange={bind("label")} />
                  <SelectField
                    label="Milestone"
                    none="Any"
                    value={form.milestone}
                    options={milestones}
                    onChange={bind("milestone")}
                  />
                  <TextField label="At once" hint="Agents" value={form.agents} onInput={bind("agents")} />
                </>
              )}
              <TextField label="Spend at most" hint="US dollars" value={form.usd} onInput={bind("usd")} />
            </div>
          )}
        {!joins && (
          <Checkbox
            label="Keep waiting for reviews, answers and new work"
            checked={form.watch}
            onChange={bind("watch")}
          />
        )}
        <Problem message={error ?? listError} />
        <div class="row">
          <button type="button" class="end" onClick={close}>Cancel</button>
          <button type="submit" class="primary" disabled={busy}>Start</button>
        </div>
      </Form>
    </Dialog>
  );
}
