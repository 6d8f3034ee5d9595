import type { CommandTable } from "@orchestra/sdk/cli";

/** The commands that the built-in plugins bring, in the order that `--help` gives them within a group. */
export const COMMANDS: CommandTable = {
  "": { load: () => import("./tools/features/commands/overview.ts") },
  add: {
    help: {
      group: "Every day",
      summary: "Add a feature, or a whole plan",
      example: `"Sign in" --priority high --milestone v1`,
    },
    load: () => import("./tools/features/commands/add.ts"),
  },
  list: {
    help: { group: "Every day", summary: "List features, in the order of work", example: "--ready --label api" },
    load: () => import("./tools/features/commands/list.ts"),
  },
  board: {
    help: { group: "Every day", summary: "Show the board", example: "--watch" },
    load: () => import("./tools/features/commands/board.ts"),
  },
  show: {
    help: { group: "Every day", summary: "Show one feature", example: "7" },
    load: () => import("./tools/features/commands/show.ts"),
  },
  edit: {
    help: { group: "Every day", summary: "Edit features, with flags or in your editor", example: "7 8 --milestone v2" },
    load: () => import("./tools/features/commands/edit.ts"),
  },
  search: {
    help: { group: "Every day", summary: "Search features, best first", example: "passkey --status todo" },
    load: () => import("./tools/features/commands/search.ts"),
  },
  inbox: {
    help: { group: "Every day", summary: "List what waits for you" },
    load: () => import("./tools/features/commands/inbox.ts"),
  },
  review: {
    help: { group: "Every day", summary: "Read a feature's checks and diff, and decide", example: "7" },
    load: () => import("./tools/features/commands/review.ts"),
  },
  diff: {
    help: { group: "Every day", summary: "Show the diff that would land", example: "7" },
    load: () => import("./tools/features/commands/diff.ts"),
  },
  merge: {
    help: { group: "Every day", summary: "Land approved features", example: "7" },
    load: () => import("./tools/features/commands/merge.ts"),
  },
  answer: {
    help: { group: "Every day", summary: "Answer an agent's question", example: `7 "Use argon2"` },
    load: () => import("./tools/features/commands/answer.ts"),
  },
  note: {
    help: {
      group: "Every day",
      summary: "Add a note, which reaches the feature's holder",
      example: `7 "Keep the old route"`,
    },
    load: () => import("./tools/features/commands/note.ts"),
  },
  milestone: {
    help: { group: "Planning", summary: "List milestones, or show or change one", example: "v1 --due 2027-03-31" },
    load: () => import("./tools/features/commands/milestone.ts"),
  },
  order: {
    help: { group: "Planning", summary: "Put features first, or next to another", example: "9 --before 7" },
    load: () => import("./tools/features/commands/order.ts"),
  },
  reject: {
    help: { group: "Planning", summary: "Drop a feature from the plan", example: `7 "Not needed"` },
    load: () => import("./tools/features/commands/reject.ts"),
  },
  plan: {
    help: {
      group: "Agents",
      summary: "Have a coding agent turn an idea into features",
      example: `"Let users sign in with a passkey"`,
    },
    load: () => import("./tools/agents/commands/plan.ts"),
  },
  work: {
    help: {
      group: "Agents",
      summary: "Keep coding agents at the features until they have landed",
      example: "--agents 3 --milestone v1",
    },
    load: () => import("./tools/agents/commands/work.ts"),
  },
  run: {
    help: {
      group: "Agents",
      summary: "Run a maintenance task, and leave a tested branch",
      example: "vulnerability-remediation --dry-run",
    },
    load: () => import("./tools/tasks/commands/run.ts"),
  },
  mcp: {
    help: { group: "Agents", summary: "Serve MCP on standard input and output", example: "--tools lean" },
    load: () => import("./transport/stdio/commands/mcp.ts"),
  },
  open: {
    help: { group: "Every day", summary: "Open the dashboard" },
    load: () => import("./ui/web/commands/open.ts"),
  },
  demo: {
    help: { group: "Setting up", summary: "Watch scripted agents land a plan, in a temporary repository" },
    load: () => import("./tools/agents/commands/demo.ts"),
  },
  app: {
    help: { group: "Every day", summary: "Open the dashboard in a window of its own", example: "--install" },
    load: () => import("./ui/desktop/commands/app.ts"),
  },
  discover: {
    help: { group: "Setting up", summary: "List the hosts that advertise themselves on your network" },
    load: () => import("./transport/_commands/discover.ts"),
  },
  init: {
    help: { group: "Setting up", summary: "Set up this workspace, and connect coding agents to it" },
    load: () => import("./tools/features/commands/init.ts"),
  },
  import: {
    help: {
      group: "Setting up",
      summary: "Import tasks from Backlog.md, Task Master or beads",
      example: "backlog --dry-run",
    },
    load: () => import("./tools/features/commands/import.ts"),
  },
  doctor: {
    help: { group: "Setting up", summary: "Find what is wrong with the features or the set-up", example: "--fix" },
    load: () => import("./tools/features/commands/doctor.ts"),
  },
  sync: {
    help: { group: "Setting up", summary: "Exchange the board's changes with its remote, or with PostgreSQL" },
    load: () => import("./storage/_commands/sync.ts"),
  },
  migrate: {
    help: { group: "Setting up", summary: "Move the workspace to another store", example: "--to sqlite" },
    load: () => import("./storage/_commands/migrate.ts"),
  },
  member: {
    help: { group: "Setting up", summary: "Give or revoke the tokens of people on other machines", example: "list" },
    load: () => import("./transport/team/commands/member.ts"),
  },
  pair: {
    help: { group: "Setting up", summary: "Show a QR code that lets a phone in", example: "ada --role reviewer" },
    load: () => import("./transport/team/commands/pair.ts"),
  },
  device: {
    help: { group: "Setting up", summary: "List or revoke paired devices", example: "list" },
    load: () => import("./transport/team/commands/device.ts"),
  },
  auth: {
    help: { group: "Setting up", summary: "Sign in to a service", example: "github" },
    load: () => import("./integration/_commands/auth.ts"),
  },
  "demo-agent": { load: () => import("./tools/agents/commands/demo_agent.ts") },
  "merge-file": { mostlyLocal: true, load: () => import("./tools/features/commands/merge_file.ts") },
  hook: { mostlyLocal: true, load: () => import("./tools/claude/commands/hook.ts") },
  "run-sqlite": { load: () => import("./tools/devtools/commands/run_sqlite.ts") },
};
