import type { ComponentType } from "preact";
import { matchesAny } from "@orchestra/sdk/base";
import { InboxBadge, WorkBadge } from "../components/badges.tsx";
import type { IconName } from "../components/icon.tsx";
import { lazy } from "../components/lazy.tsx";
import { connection } from "../state/connection.ts";
import { Board } from "./board.tsx";

export interface ListedView {
  /** `subject` is what follows the view's name in the path. */
  component: ComponentType<{ subject: string }>;
  title: string;
  icon: IconName;
  /** One with a group is folded away behind More. */
  group?: "Work" | "Knowledge" | "Insight" | "System";
  /** It is listed only while this tool is enabled. `*` matches any text. */
  tool?: string;
  /** It is kept from all paired devices, or from all but those of an admin who may run commands. */
  only?: "local" | "unlimited";
  /** A number to show beside its title. */
  Badge?: ComponentType<{ class?: string }>;
}

type LazyViews = typeof import("./lazy_views.ts");

function lazyView(name: Exclude<keyof LazyViews, "StartDialog">): ListedView["component"] {
  return lazy(async () => (await import("./lazy_views.ts"))[name]);
}

/** Every view, by the first part of its path. One with a title is in the sidebar and under Ctrl-K. */
export const VIEWS: Record<string, ListedView | Pick<ListedView, "component">> = {
  review: { component: lazyView("Inbox"), title: "Inbox", icon: "inbox", Badge: InboxBadge },
  board: { component: Board, title: "Board", icon: "board" },
  agents: { component: lazyView("Agents"), title: "Agents", icon: "agents", Badge: WorkBadge },

  list: { component: lazyView("List"), title: "List", icon: "list", group: "Work" },
  prd: { component: lazyView("Prds"), title: "PRDs", icon: "document", group: "Work", tool: "list_prds" },
  tasks: { component: lazyView("Tasks"), title: "Tasks", icon: "check", group: "Work", tool: "get_task_run" },
  features: { component: lazyView("FeaturePage") },

  search: { component: lazyView("Search"), title: "Search", icon: "search", group: "Knowledge" },
  notes: { component: lazyView("Notes"), title: "Notes", icon: "note", group: "Knowledge", tool: "search_notes" },
  memories: {
    component: lazyView("Memories"),
    title: "Memories",
    icon: "memory",
    group: "Knowledge",
    tool: "search_memory",
  },
  code: { component: lazyView("CodePage") },
  sessions: { component: lazyView("Session") },
  chat: { component: lazyView("Chat"), title: "Chat", only: "unlimited", icon: "chat", group: "Knowledge" },

  graph: { component: lazyView("Graph"), title: "Dependencies", icon: "graph", group: "Insight" },
  progress: { component: lazyView("Progress"), title: "Progress", icon: "chart", group: "Insight" },
  "cycle-time": {
    component: lazyView("CycleTime"),
    title: "Cycle time",
    icon: "clock",
    group: "Insight",
    tool: "get_cycle_time",
  },
  cost: { component: lazyView("Cost"), title: "Cost", icon: "coin", group: "Insight", tool: "get_project_cost" },

  settings: { component: lazyView("Settings"), title: "Settings", icon: "settings", group: "System" },
  plugins: { component: lazyView("Plugins"), title: "Plugins", only: "local", icon: "plugins", group: "System" },
  integrations: {
    component: lazyView("Integrations"),
    title: "Integrations",
    icon: "arrow",
    group: "System",
    tool: "*_auth_status",
  },
  devices: { component: lazyView("Devices"), title: "Devices", icon: "phone", group: "System" },
  extension: {
    component: lazyView("Extension"),
    title: "Extension",
    only: "local",
    icon: "lock",
    group: "System",
    tool: "save_screenshot",
  },
  terminals: {
    component: lazyView("Terminals"),
    title: "Terminals",
    only: "unlimited",
    icon: "terminal",
    group: "System",
    tool: "terminal_watch",
  },
  console: { component: lazyView("Console"), title: "Console", only: "unlimited", icon: "console", group: "System" },
};

export function listedViews(tools: { name: string }[]): [string, ListedView][] {
  return Object.entries(VIEWS).flatMap(([name, view]): [string, ListedView][] =>
    "title" in view && !isWithheld(name) && (!view.tool || tools.some((tool) => matchesAny([view.tool!], tool.name)))
      ? [[name, view]]
      : []
  );
}

/** Whether this device's role keeps it from a view. The host refuses the calls behind that view in any case. */
export function isWithheld(name: string): boolean {
  const [view, { rights }] = [VIEWS[name], connection.value];
  if (!rights || !view || !("only" in view)) return false;
  return view.only === "local" || !(rights.role === "admin" && rights.commands);
}
