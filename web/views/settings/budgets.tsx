import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Confirmed } from "../../components/decision.tsx";
import { Form, numberIn, TextField } from "../../components/form.tsx";
import { Panel, Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject, ifEnabled } from "../../state/plan.ts";
import type { Input } from "../../state/tools.ts";
import { BudgetMeter } from "../delivery/budget_meter.tsx";

const BLANK = { usd: "", tokens: "", agent: "", id: "" };

export function Budgets(): JSX.Element {
  const [saves, setSaves] = useState(0);
  const { data, error } = useLive("budgets", () => ifEnabled(callProject("get_project_cost", { limit: 1 })), {
    topics: ["usage.*", "budget.*"],
    again: saves,
  });
  const [form, setForm] = useState(BLANK);
  const action = useAction();
  const canSet = may("set_budget");
  if (!data || (!canSet && data.budgets.length === 0)) return <Problem message={error} />;
  const bind = (name: keyof typeof BLANK) => (value: string): void => setForm({ ...form, [name]: value });
  const change = (args: Input<"set_budget">): Promise<void> =>
    callProject("set_budget", args).then(() => setSaves(saves + 1));
  async function add(): Promise<void> {
    const limits = { max_usd: numberIn(form.usd, "Dollars"), max_tokens: numberIn(form.tokens, "Tokens") };
    await change({ ...limits, agent: form.agent.trim() || undefined, id: form.id.trim() || undefined });
    setForm(BLANK);
  }
  return (
    <Panel title="Budgets">
      {data.budgets.map((budget) => (
        <div key={`${budget.agent} ${budget.feature}`} class="row budget">
          <BudgetMeter {...budget} />
          {canSet && (
            <Confirmed
              question="Remove it?"
              onClick={() => action.run(() => change({ agent: budget.agent, id: budget.feature, remove: true }))}
            >
              Remove
            </Confirmed>
          )}
        </div>
      ))}
      {canSet && (
        <Form onSubmit={() => action.run(add)}>
          <div class="form-grid">
            <TextField label="Dollars" value={form.usd} onInput={bind("usd")} />
            <TextField label="Tokens" value={form.tokens} onInput={bind("tokens")} />
            <TextField label="For the agent" placeholder="Any" value={form.agent} onInput={bind("agent")} />
            <TextField label="For the feature" placeholder="Any" value={form.id} onInput={bind("id")} />
          </div>
          <Problem message={error ?? action.error} />
          <div class="row">
            <button type="submit" disabled={action.busy}>Set the budget</button>
          </div>
        </Form>
      )}
    </Panel>
  );
}
