import type { CommandTable } from "../../sdk/cli/mod.ts";
import type { HostInvocation } from "./host_command.ts";

/** The commands that are about the host, in the order of `--help`. */
export const HOST_COMMANDS: CommandTable<HostInvocation> = {
  start: {
    help: { group: "The host", summary: "Run the host in the foreground", example: "--open" },
    load: () => import("./start.ts"),
  },
  stop: {
    help: { group: "The host", summary: "Stop the host" },
    load: () => import("./stop.ts"),
  },
  status: {
    help: { group: "The host", summary: "Show the host and its plugins" },
    load: () => import("./status.ts"),
  },
  logs: {
    help: { group: "The host", summary: "Print the host's log", example: "-f" },
    load: () => import("./logs.ts"),
  },
  call: {
    help: { group: "The host", summary: "Call a tool", example: "get_progress --flow" },
    load: () => import("./call.ts"),
  },
  tools: {
    help: { group: "The host", summary: "List tools, or describe one", example: "--all" },
    load: () => import("./tools.ts"),
  },
  plugin: {
    help: { group: "The host", summary: "Make, check and manage plugins", example: "list" },
    load: () => import("./plugin.ts"),
  },
  trust: {
    help: { group: "Setting up", summary: "Approve the programs that this workspace's files name" },
    load: () => import("./trust.ts"),
  },
  completion: {
    help: {
      group: "Setting up",
      summary: "Print the script that completes commands in your shell",
      example: "zsh >> ~/.zshrc",
    },
    load: () => import("./completion.ts"),
  },
  complete: { mostlyLocal: true, load: () => import("./complete.ts") },
  "run-host": { load: () => import("./run_host.ts") },
  "run-plugin": { load: () => import("./run_plugin.ts") },
};
