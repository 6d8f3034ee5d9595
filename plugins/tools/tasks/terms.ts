/** The label of a feature that is made of a finding. Only a person approves such a feature, with or without it. */
export const TASK_FIX_LABEL = "task-fix";
