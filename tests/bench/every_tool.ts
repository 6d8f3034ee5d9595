import { median, timed } from "./measure.ts";
import { queryFor } from "./tasks.ts";

/** Plays each script once a round, each round on another task, and returns each tool's median. */
export async function timeRounds(scripts, call, tasks, rounds, warmUp = 0) {
  const times = new Map();
  for (let round = 0; round < warmUp + rounds; round++) {
    const use = async (tool, args = {}) => {
      let result;
      const ms = await timed(async () => result = await call(tool, args));
      if (round >= warmUp) times.getOrInsert(tool, []).push(ms);
      return result;
    };
    for (const script of scripts) await script(use, tasks[round * 7919 % tasks.length], round);
  }
  return new Map([...times].map(([tool, each]) => [tool, median(each)]));
}

/**
 * Takes a feature through every tool of the default set, as an agent would: reads come between writes, so no report is
 * answered from the last one.
 */
export async function useDefaultTools(call, task, round) {
  const use = (tool, args) => call(tool, { ...tool !== "list_projects" && { project: "demo" }, ...args });
  const { id } =
    (await use("create_feature", { title: task.title, description: task.description, criteria: ["One"] })).feature;
  const edge = { id, depends_on: task.number };
  const steps = [
    ["get_feature", { id: task.number }],
    ["list_features", { status: "todo" }],
    ["add_labels", { id, labels: ["x"] }],
    ["search", { query: queryFor(task) }],
    ["remove_labels", { id, labels: ["x"] }],
    ["get_next_feature"],
    ["set_estimate", { id, estimate: "M" }],
    ["get_progress"],
    ["add_dependency", edge],
    ["get_blocked_features"],
    ["assign_feature", { id, assignee: "someone" }],
    ["get_dependency_graph"],
    ["unassign_feature", { id }],
    ["remove_dependency", edge],
    ["set_wip_limits", { max_in_progress: 100 + round % 2 }],
    ["get_wip_limits"],
    ["check_wip_limit"],
    ["set_current_feature", { id }],
    ["save_note", { id, note: task.description }],
    ["list_notes", { id }],
    ["advance_feature", { id, evidence: "Wrote it" }],
    ["update_feature", { id, check: [1] }],
    ["get_workflow_status", { id }],
    ["request_review", { id, evidence: "Ran it" }],
    ["get_pending_reviews"],
    ["get_review_queue"],
    ["submit_review", { id, verdict: "approved" }],
    ["get_project_status"],
    ["list_projects"],
    ["reject_feature", { id, reason: "Not needed" }],
    ["delete_feature", { id }],
    ["restore_feature", { id }],
    ["advance_feature", { id }],
    ["split_feature", { id, parts: [{ title: "One" }, { title: "Two" }] }],
  ];
  for (const [tool, args] of steps) await use(tool, args);
}

/** An agent may do this only while no project has gates for the new one to inherit. */
export async function makeAndDeleteProject(call) {
  await call("create_project", { name: "Other" });
  await call("delete_project", { project: "other" });
}
