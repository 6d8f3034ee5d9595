import { OrchestraError } from "../base/errors.ts";

/** The variables that coding agents set for the commands that they run. */
export const AGENT_VARIABLES: Record<string, string> = {
  ORCHESTRA_WORK: `an agent of "orchestra work"`,
  CLAUDE_CODE_CHILD_SESSION: "Claude Code",
  CLAUDE_CODE_SESSION_ID: "Claude Code",
  CLAUDECODE: "Claude Code",
  CODEX_THREAD_ID: "Codex",
  CODEX_SANDBOX: "Codex",
  CODEX_SANDBOX_NETWORK_DISABLED: "Codex",
  GEMINI_CLI: "Gemini CLI",
  OPENCODE: "OpenCode",
  CURSOR_AGENT: "Cursor's agent",
  COPILOT_CLI: "GitHub Copilot",
  COPILOT_AGENT: "GitHub Copilot",
};

/** The variable that shows this process to be a coding agent's command, if one does. */
export function agentVariable(): string | undefined {
  return Object.keys(AGENT_VARIABLES).find((name) => {
    // Claude Code's editor extensions set this one in the person's own terminal too.
    if (name === "CLAUDECODE" && Deno.stdin.isTerminal()) return false;
    return Boolean(Deno.env.get(name));
  });
}

/** Refuses a command that counts as a person in a coding agent's shell. It stops an eager agent, not a hostile one. */
export function refuseAgentShell(command: string): void {
  const variable = agentVariable();
  if (!variable) return;
  const reason = `it counts as a person, and this shell belongs to ${AGENT_VARIABLES[variable]} (${variable} is set)`;
  const advice = "Ask the person to run it in a terminal of their own";
  throw new OrchestraError("permission_denied", `Cannot run "orchestra ${command}": ${reason}. ${advice}`);
}
