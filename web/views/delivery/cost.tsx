import type { JSX } from "preact";
import { FeatureLink } from "../../components/marks.tsx";
import { Empty, Page, Panel, Problem, Stat } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import type { Result } from "../../state/tools.ts";
import { BudgetMeter } from "./budget_meter.tsx";
import { dollars, Meter } from "./figures.tsx";

type Usage = Report["by_agent"][number];

type Report = Result<"get_project_cost">;

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export function Cost(): JSX.Element {
  const { data, error } = useLive("cost", () => callProject("get_project_cost", { limit: 20 }), {
    // A budget that is set or edited sends no event of its own.
    topics: ["usage.*", "budget.*", "storage.changed"],
  });
  return (
    <Page title="Cost" tools={may("set_budget") && <a class="end" href={linkTo("settings")}>Set a budget</a>}>
      <Problem message={error} />
      {data && (data.records + data.budgets.length > 0
        ? <Figures {...data} />
        : (
          <Empty icon="coin" title="No usage is recorded yet">
            <p>
              Agents report it with <code>record_usage</code>. For Claude Code, <code>install_hooks</code> sets that up.
            </p>
          </Empty>
        ))}
    </Page>
  );
}

function Figures(report: Report): JSX.Element {
  const { unpriced_models: unpriced, budgets } = report;
  return (
    <>
      <div class="stats">
        <Stat label="Cost" value={costOf(report)} />
        <Stat label="All tokens" value={compact.format(report.tokens)} />
        <Stat label="Input tokens" value={compact.format(report.input_tokens)} />
        <Stat label="Output tokens" value={compact.format(report.output_tokens)} />
      </div>
      {unpriced.length > 0 && (
        <p class="notice">The total leaves out models with no price in plugins.yaml: {unpriced.join(", ")}</p>
      )}
      {budgets.length > 0 && (
        <Panel title="Budgets">
          {budgets.map((budget) => <BudgetMeter key={`${budget.agent} ${budget.feature}`} {...budget} />)}
        </Panel>
      )}
      <div class="pair">
        <Shares title="By agent" groups={report.by_agent} />
        <Shares title="By model" groups={report.by_model} />
      </div>
      <Shares title="Costliest features" groups={report.by_feature} />
    </>
  );
}

/** The bars show cost, or tokens where any cost is unknown. */
function Shares({ title, groups }: { title: string; groups: Usage[] }): JSX.Element {
  const priced = groups.every(({ cost_usd }) => cost_usd !== null);
  const sizes = groups.map((group) => priced ? group.cost_usd! : group.tokens);
  return (
    <Panel title={title} aside={!priced && <span class="muted">Bars show tokens</span>}>
      {groups.map((group, index) => (
        <Meter
          key={index}
          name={group.feature ? <FeatureLink id={group.feature} /> : group.agent ?? group.model ?? "No feature"}
          share={sizes[index]! / Math.max(...sizes)}
          figure={costOf(group)}
        />
      ))}
    </Panel>
  );
}

function costOf({ cost_usd, known_cost_usd }: Usage): string {
  return cost_usd !== null ? dollars(cost_usd) : known_cost_usd ? `Over ${dollars(known_cost_usd)}` : "Unknown";
}
