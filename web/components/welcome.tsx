import type { JSX } from "preact";
import { connection, may } from "../state/connection.ts";
import { composing } from "./new_feature.tsx";
import { Empty } from "./page.tsx";

export function ConnectSteps(): JSX.Element {
  return (
    <ol class="steps">
      <li>
        In this repository, connect Claude Code, Cursor, VS Code, Codex or Gemini CLI:
        <pre>orchestra init</pre>
      </li>
      <li>
        Any other MCP client runs <code>orchestra mcp</code>, or uses this address with the token from{" "}
        <code>orchestra status --json</code>:
        <pre>{connection.value.origin}/mcp</pre>
      </li>
      <li>Ask the agent to plan some work in Orchestra. It shows up here as it happens.</li>
    </ol>
  );
}

export function Welcome(): JSX.Element {
  return (
    <Empty icon="agents" title="Connect an agent to begin">
      <ConnectSteps />
      {may("create_feature") && (
        <button type="button" onClick={() => composing.set(true)}>Or write the first feature yourself</button>
      )}
    </Empty>
  );
}
