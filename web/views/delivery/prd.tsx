import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { GeneratedBacklog, PrdSession } from "../../../plugins/tools/prd/contract.ts";
import { MAX_PAGE_ITEMS } from "@orchestra/sdk/contract";
import { Select } from "../../components/form.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { FeatureLink } from "../../components/marks.tsx";
import { Page, Panel, Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import type { Result } from "../../state/tools.ts";
import { Interview } from "./interview.tsx";

type Phase = Result<"list_prd_phases">["phases"][number];

async function load(
  prd: string,
): Promise<{ session: PrdSession; markdown: string; missing: string[]; phases: Phase[] }> {
  const [session, { missing }, { phases }] = await Promise.all([
    callProject("get_prd_session", { prd }),
    callProject("validate_prd", { prd }),
    callProject("list_prd_phases", { prd, limit: MAX_PAGE_ITEMS }),
  ]);
  let markdown = "";
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const part: Result<"preview_prd"> = await callProject("preview_prd", { prd, offset });
    markdown += part.markdown;
    offset = part.next_offset;
  }
  return { session, markdown, missing, phases };
}

export function PrdPage({ prd }: { prd: string }): JSX.Element {
  const { data, error } = useLive(`prd ${prd}`, () => load(prd), { topics: ["prd.*", "feature.*", "storage.changed"] });
  const action = useAction();
  const { session, markdown = "", missing = [], phases = [] } = data ?? {};
  const [generated, setGenerated] = useState<GeneratedBacklog>();
  const button = (text: string, task: () => Promise<unknown>, disabled = false): JSX.Element => (
    <button
      type="button"
      disabled={action.busy || disabled}
      onClick={() => action.run(task)}
    >
      {text}
    </button>
  );
  const revisit = (section?: string): Promise<unknown> => callProject("back_prd_question", { prd, section });
  const generate = (): Promise<void> => callProject("generate_backlog", { prd }).then(setGenerated);
  const canEdit = may("answer_prd_question");
  const tools = session && canEdit && (
    <div class="row wrap end">
      {session.status === "abandoned" &&
        button("Resume", () => revisit(session.sections[session.answered] ?? session.sections[0]))}
      <Select
        label="Revise"
        none="Revise…"
        value=""
        options={session.sections}
        onChange={(section) => action.run(() => revisit(section))}
      />
      {button("Split into phases", () => callProject("split_prd", { prd }), phases.length === 0)}
      {button("Generate backlog", generate, missing.length > 0)}
    </div>
  );
  return (
    <Page title={session?.title ?? prd} tools={tools}>
      <Problem message={error ?? action.error} />
      {generated && <Generated {...generated} />}
      {session && canEdit && <Interview {...session} />}
      {session && (
        <div class="pair">
          <Panel title="Document" aside={<span class="muted clip">{session.path}</span>}>
            <Markdown text={markdown.replace(/^# .*/, "")} />
          </Panel>
          <div class="stack">
            {missing.length > 0 && <Panel title="Missing">{missing.map((gap) => <p key={gap}>{gap}</p>)}</Panel>}
            {phases.map(({ phase, total, done, requirements }) => (
              <Panel key={phase} title={`Phase ${phase}`} aside={<span class="muted">{done} of {total} done</span>}>
                {requirements.map(({ id, title, feature }, index) =>
                  feature ? <FeatureLink key={index} id={feature} /> : (
                    <p key={index}>
                      <span class="id">{id}</span> {title}
                    </p>
                  )
                )}
              </Panel>
            ))}
          </div>
        </div>
      )}
    </Page>
  );
}

function Generated({ created, existing, differing, orphaned, warnings }: GeneratedBacklog): JSX.Element {
  const groups = Object.entries({
    "Created": created.map(({ id }) => id),
    "Different from their requirements, and left as they are": differing,
    "Orphaned: their requirements have gone": orphaned,
  }).filter(([, ids]) => ids.length > 0);
  return (
    <Panel title="Backlog" aside={<span class="muted">{created.length} created, {existing} there already</span>}>
      <Problem message={warnings.join("\n")} />
      {groups.map(([title, ids]) => (
        <div key={title}>
          <h3 class="caption">{title}</h3>
          {ids.map((id) => <FeatureLink key={id} id={id} />)}
        </div>
      ))}
    </Panel>
  );
}
