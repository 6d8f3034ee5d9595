/**
 * All that the board does not need, as one download. The bundler makes a file for each set of dynamic imports that share
 * code, so a dynamic import for each view would split the board's own code into some twenty requests.
 */
export { Agents } from "./agents/agents.tsx";
export { StartDialog } from "./agents/start_dialog.tsx";
export { Chat } from "./chat/chat.tsx";
export { Console } from "./console/console.tsx";
export { Cost } from "./delivery/cost.tsx";
export { CycleTime } from "./delivery/cycle_time.tsx";
export { Prds } from "./delivery/prds.tsx";
export { Devices } from "./devices/devices.tsx";
export { Extension } from "./extension.tsx";
export { FeaturePage } from "./feature/feature.tsx";
export { Graph } from "./graph/graph.tsx";
export { Inbox } from "./inbox/inbox.tsx";
export { Integrations } from "./integrations.tsx";
export { CodePage } from "./knowledge/code.tsx";
export { Memories, Session } from "./knowledge/memories.tsx";
export { Notes } from "./knowledge/notes.tsx";
export { Search } from "./knowledge/search.tsx";
export { List } from "./list/list.tsx";
export { Plugins } from "./plugins/plugins.tsx";
export { Progress } from "./progress.tsx";
export { Settings } from "./settings/settings.tsx";
export { Tasks } from "./tasks/tasks.tsx";
export { Terminals } from "./terminals/terminals.tsx";
