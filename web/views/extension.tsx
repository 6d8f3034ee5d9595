import type { JSX } from "preact";
import { Decision } from "../components/decision.tsx";
import { Ago } from "../components/marks.tsx";
import { Empty, Page, Panel, Problem } from "../components/page.tsx";
import { codeOf } from "../extension/code.ts";
import { useCell } from "../state/cell.ts";
import { DASHBOARD, fetchJson } from "../state/endpoint.ts";
import { useAction, useLive } from "../state/hooks.ts";
import { route, setQuery } from "../state/route.ts";

interface Pairing {
  extension: string;
  key: string;
  paired_at: string;
}

/** Where a person lets a Chrome extension in, and puts it out again. */
export function Extension(): JSX.Element {
  const { query } = useCell(route);
  const [extension, key] = [query.get("extension") ?? "", query.get("key") ?? ""];
  const asking = /^[a-p]{32}$/.test(extension) && /^[0-9a-f]{64}$/.test(key);
  const { error: refusal, run } = useAction();
  const { data: pairings, error } = useLive("extensions", () => fetchJson<Pairing[]>(DASHBOARD, "GET", "extensions"), {
    topics: ["extension.*"],
  });
  const forget = (): void => setQuery({ extension: "", key: "" });
  const allow = (): Promise<void> => fetchJson(DASHBOARD, "PUT", `extensions/${extension}/${key}`).then(forget);

  return (
    <Page title="Chrome extension">
      <Problem message={refusal ?? error} />
      {asking && (
        <Empty icon="lock" title="Let this extension in?">
          <p>It will act in this workspace as you: it can change features, approve reviews and call any tool.</p>
          <p>Allow it only if you have just asked to pair, and its side panel shows this code:</p>
          <pre class="code">{codeOf(key)}</pre>
          <div class="row">
            <button
              type="button"
              onClick={() => run(() => fetchJson(DASHBOARD, "PUT", `extensions/refused/${key}`).then(forget))}
            >
              Refuse
            </button>
            <Decision class="primary" subject={key} onClick={() => run(allow)}>Allow</Decision>
          </div>
        </Empty>
      )}
      {!asking && pairings?.length === 0 && (
        <Empty icon="plugins" title="The board and your reviews, beside any page">
          <ol class="steps">
            <li>
              At <code>chrome://extensions</code>, turn on developer mode, and load Orchestra's{" "}
              <code>dist/extension</code> folder.
            </li>
            <li>Come back to this tab, click Orchestra's button in the toolbar, and choose Pair.</li>
          </ol>
        </Empty>
      )}
      {!asking && Boolean(pairings?.length) && (
        <Panel title="Paired">
          {pairings!.map(({ extension, key, paired_at }) => (
            <p key={key} class="row">
              <b>{codeOf(key)}</b>
              <code class="clip">{extension}</code>
              <Ago time={paired_at} />
              <button
                type="button"
                class="end"
                onClick={() => run(() => fetchJson(DASHBOARD, "DELETE", `extensions/${key}`))}
              >
                Remove
              </button>
            </p>
          ))}
        </Panel>
      )}
    </Page>
  );
}
