import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ToolDefinition } from "../../../proto/mod.ts";
import { Form } from "../../components/form.tsx";
import { Icon } from "../../components/icon.tsx";
import { Empty, Page, Problem } from "../../components/page.tsx";
import { currentHost } from "../../state/connection.ts";
import { useAction, useDraft, useTools } from "../../state/hooks.ts";
import { plan } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import { explain } from "./explain.ts";
import { argumentsOf, type Schema, SchemaField, withoutSecrets } from "./schema_form.tsx";

export function Console({ subject }: { subject: string }): JSX.Element {
  const { data: tools, error } = useTools();
  const [filter, setFilter] = useState("");
  const shown = tools?.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(filter.toLowerCase())
  );
  const tool = tools?.find(({ name }) => name === subject);
  return (
    <Page title="Console" fills>
      <Problem message={error} />
      <div class="console">
        <nav aria-label="Tools">
          <label class="search">
            <Icon name="search" />
            <input
              type="search"
              aria-label="Find a tool"
              placeholder="Find a tool"
              value={filter}
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          </label>
          {[...Map.groupBy(shown ?? [], ({ plugin }) => plugin)].map(([plugin, members]) => (
            <div key={plugin}>
              <p class="caption">{plugin}</p>
              {members.map(({ name }) => (
                <a key={name} href={linkTo("console", name)} aria-current={name === subject ? "page" : undefined}>
                  {name}
                </a>
              ))}
            </div>
          ))}
        </nav>
        {tool
          ? <ToolForm key={`${plan.value.project} ${tool.name}`} tool={tool} />
          : tools && (
            <Empty icon="console" title={subject ? `There is no tool named ${subject}` : "Choose a tool"}>
              <p>Every tool that your agents have can be run here, as you.</p>
            </Empty>
          )}
      </div>
    </Page>
  );
}

function ToolForm({ tool }: { tool: ToolDefinition }): JSX.Element {
  const schema = (tool.inputSchema ?? {}) as Schema;
  const { project = "" } = plan.value;
  const [texts = { project }, setTexts] = useDraft<Record<string, string>>(
    `console ${tool.name}`,
    { keepable: (all) => tool.openWorld ? { project } : withoutSecrets(schema, all) },
  );
  const [result, setResult] = useState<{ json: string; ms: number }>();
  const { busy, error, run } = useAction();
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const wrong = outcome.current!.closest("form")!.querySelector<HTMLElement>(
      "[data-wrong=true] :is(input, textarea, select)",
    );
    if (wrong) wrong.focus();
    else if (result || error) outcome.current!.scrollIntoView({ block: "start" });
  }, [result, error]);

  const { general, byField } = explain(error, Object.keys(schema.properties ?? {}));

  async function call(): Promise<void> {
    setResult(undefined);
    const args = argumentsOf(schema, texts);
    if (tool.destructive && !confirm(`${tool.name} can destroy data. Run it?`)) return;
    const started = performance.now();
    const value = await currentHost().callTool(tool.name, args);
    setResult({ json: JSON.stringify(value, null, 2), ms: performance.now() - started });
    // Left there, they would go into the next change unnoticed.
    if (!tool.readOnly) setTexts(undefined);
  }

  return (
    <div class="tool">
      <Form onSubmit={() => run(call)}>
        <div class="row">
          <h2>{tool.name}</h2>
          {tool.readOnly && <span class="chip">Read only</span>}
          {tool.destructive && <span class="chip blocked">Destructive</span>}
        </div>
        <p class="muted">{tool.description}</p>
        {Object.entries(schema.properties ?? {}).map(([name, property]) => (
          <SchemaField
            key={name}
            name={name}
            schema={property}
            required={schema.required?.includes(name)}
            problem={byField.get(name)}
            value={texts[name] ?? ""}
            onInput={(text) => setTexts({ ...texts, [name]: text })}
          />
        ))}
        <div class="row" ref={outcome}>
          <button type="submit" class="primary" disabled={busy}>Run</button>
          <span class="muted" role="status">{result && `Answered in ${result.ms.toFixed(0)} ms`}</span>
        </div>
        <Problem message={general} />
        {result && <pre class="verbatim result">{result.json}</pre>}
      </Form>
    </div>
  );
}
