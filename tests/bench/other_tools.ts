import { queryFor } from "./tasks.ts";

const REQUIREMENTS = "- Sign in\n  - It works\n- Sign out (after: R1)\n  - It works";

/** A project of its own, so that the checks do not run at the other one's gates. */
export const CHECKED = { project: "checked", checks: [{ name: "tests", command: "exit 0" }] };

/** One round through the tools outside the default set, for `timeRounds`. `interfaces.ts` prepares for it. */
export async function useOtherTools(use, task, round) {
  const { title, description: content } = task;
  const query = queryFor(task);
  const inProject = (tool, args) => use(tool, { project: "demo", ...args });
  const each = async (call, steps) => {
    for (const [tool, args = {}] of steps) await call(tool, args);
  };

  const prd = `plan-${round}`;
  await each(inProject, [
    ["start_prd_session", { title: prd, template: "lean" }],
    ["skip_prd_question", { prd }],
    ["back_prd_question", { prd }],
    ["answer_prd_question", { prd, answer: content }],
    ["answer_prd_question", { prd, answer: REQUIREMENTS }],
    ...["get_prd_session", "preview_prd", "validate_prd", "split_prd", "list_prd_phases"].map((
      tool,
    ) => [tool, { prd }]),
    ["save_prd_template", { prd, name: "own" }],
    ["load_prd_template", { name: "own" }],
    ["list_prd_templates"],
    ["list_prds"],
  ]);
  const { created: [{ id }, { id: other }] } = await inProject("generate_backlog", { prd });
  await each(inProject, [
    ["abandon_prd_session", { prd }],
    ["get_agent_briefing", { id }],
    ["get_briefing", { id }],
    ["set_current_feature", { id }],
    ["lock_files", { id, files: ["src/**"] }],
    ["check_conflicts", { files: ["src/header.ts"] }],
    ["resolve_conflict", { id, other, resolution: "share" }],
    ["unlock_files", { id }],
    ["create_branch", { id, worktree: true }],
    ["get_branch_status", { id }],
    ["set_quality_config", CHECKED],
    ["get_quality_config", { project: CHECKED.project }],
    ["run_quality_check", { project: CHECKED.project }],
    ["record_usage", { model: "model", input_tokens: 900, output_tokens: 100 }],
    ["advance_feature", { id, evidence: "Wrote it" }],
    ["update_feature", { id, check: [1] }],
    ["advance_feature", { id, evidence: "Ran it" }],
    ["get_quality_report", { id }],
    ["submit_review", { id, verdict: "approved" }],
    ["get_usage"],
    ["get_project_cost"],
    ["set_budget", { max_tokens: 1e9 - round }],
    ["get_cycle_time"],
    ["get_estimate_accuracy"],
    ["update_project", { description: title }],
    ["export_features"],
    ["check_project"],
    ["set_notification_config", { rules: [{ events: [round % 2 ? "review.*" : "budget.*"], to: ["dashboard"] }] }],
    ["get_notification_config"],
    ["send_notification", { message: title }],
  ]);

  const milestone = `Milestone ${round}`;
  const parts = Array.from(
    { length: 4 },
    (_, key) => ({ key, title, parent: "all", depends_on: key ? [key - 1] : [] }),
  );
  const { features: planned } = await inProject("create_features", {
    features: [{ key: "all", title, milestone }, ...parts],
  });
  await each(inProject, [
    ["query_features", { ready: true }],
    ["set_current_feature", { id: planned[1].id }],
    ["ask_question", { id: planned[1].id, question: title }],
    ["list_questions"],
    ["update_features", { features: planned.map(({ id }) => ({ id, add_labels: ["planned"] })) }],
    ["list_labels"],
    ["order_feature", { id: planned[1].id }],
    ["set_milestone", { name: milestone, due: "2030-01-01" }],
    ["list_milestones"],
    ["delete_milestone", { name: milestone }],
  ]);

  const { memory } = await use("save_memory", { content });
  const { session } = await use("save_session", { summary: content });
  const { note } = await use("create_note", { title, content });
  const collection = "bench";
  const vector = Array.from({ length: 384 }, (_, index) => Math.sin(index * task.number + 1));
  await each(use, [
    ["search_memory", { query }],
    ["get_context", { query, project: "demo" }],
    ["get_memory", { id: memory.id }],
    ["list_memories"],
    ["forget_memory", { id: memory.id }],
    ["list_deleted_memories"],
    ["restore_memory", { id: memory.id }],
    ["get_session", { id: session.id }],
    ["list_sessions"],
    ["get_note", { id: note.id }],
    ["update_note", { id: note.id, append: title }],
    ["pin_note", { id: note.id }],
    ["search_notes", { query }],
    ["delete_note", { id: note.id }],
    ["list_deleted_notes"],
    ["restore_note", { id: note.id }],
    ...["check_board", "get_landing_queue", "get_work", "list_coding_agents"].map((tool) => [tool]),
    ["read_code", { path: "src/header.ts" }],
    ...["parse_file", "get_symbols", "get_imports"].map((tool) => [tool, { path: "src/header.ts" }]),
    ["find_references", { name: "parseHeader" }],
    ["search_code", { query: "parseHeader" }],
    ["index_documents", { documents: [{ id: String(round), text: content }] }],
    ["search_index", { query }],
    ["upsert_vectors", { collection, vectors: [{ id: "a", vector }, { id: `v${round}`, vector }] }],
    ["search_vectors", { collection, vector }],
    ["list_vectors", { collection }],
    ["delete_vectors", { collection, ids: ["a"] }],
    ["reset_session_usage"],
    ...["list_skills", "install_skills", "list_agents", "install_agents", "install_hooks"].map((tool) => [tool]),
    ["receive_hook_event", { hook_event_name: "PostToolUse", session_id: "one", tool_name: "Edit" }],
    ["get_hook_events"],
    ["list_task_plugins"],
    ["resolve_task", { task: "vulnerability-remediation" }],
    ["get_task_run"],
  ]);
  const { name } = await use("save_screenshot", { data: btoa(`\xff\xd8\xff${content.repeat(300)}`) });
  await use("get_screenshot", { name });
}
