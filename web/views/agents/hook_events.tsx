import type { JSX } from "preact";
import { Panel } from "../../components/page.tsx";
import { callTool } from "../../state/connection.ts";
import { useLive } from "../../state/hooks.ts";
import { ActivityLine } from "./activity_line.tsx";

const EVENT_PHRASES: Record<string, string> = {
  SessionStart: "began a session",
  UserPromptSubmit: "was given a prompt",
  PostToolUse: "used",
  Notification: "wants attention",
  SubagentStop: "heard back from a subagent",
  Stop: "finished a turn",
  SessionEnd: "ended its session",
};

/** Shown only where Claude Code's hooks have reported something. */
export function HookEvents(): JSX.Element | null {
  const { data } = useLive("hooks", () => callTool("get_hook_events", { limit: 30 }), { topics: ["agent.*"] });
  if (!data?.events.length) return null;
  return (
    <Panel title="In Claude Code">
      {data.events.map(({ time, event, agent, tool }, index) => (
        <ActivityLine key={index} actor={agent} time={time}>
          {EVENT_PHRASES[event] ?? event} {tool && <code>{tool}</code>}
        </ActivityLine>
      ))}
    </Panel>
  );
}
