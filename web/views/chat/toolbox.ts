import { create, type JsonObject } from "@bufbuild/protobuf";
import { type AIChatChunk, type ToolDefinition, ToolDefinitionSchema } from "../../../proto/mod.ts";

/** OpenAI takes at most 128 tools, and each costs tokens in every request. */
const MAX_OFFERED = 100;
const MAX_FOUND = 8;
/** To these plugins a project is only a filter, and without one they look everywhere. */
const ACROSS_PROJECTS = ["tools.notes", "tools.memory"];
const ALSO_OFFERED = [
  "search_code",
  "search_memory",
  "save_memory",
  "search_notes",
  "get_note",
  "create_note",
  "get_symbols",
];

export const FIND_TOOLS = create(ToolDefinitionSchema, {
  name: "find_tools",
  description: "Find more of Orchestra's tools by what they do. Use call_tool for those found.",
  inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  readOnly: true,
});

const CALL_TOOL = create(ToolDefinitionSchema, {
  name: "call_tool",
  description: "Call a tool that find_tools has found.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object" } },
    required: ["name"],
  },
});

/** The tools that the model is offered. Finding more does not add to them, since a model's thinking is tied to the list. */
export function offered(all: ToolDefinition[]): ToolDefinition[] {
  const everyday = all.filter(({ name, sets }) => sets.includes("default") || ALSO_OFFERED.includes(name));
  return [FIND_TOOLS, CALL_TOOL, ...everyday].slice(0, MAX_OFFERED);
}

/** The call that the model means, which may be inside one of `call_tool`. */
export function unwrap(call: AIChatChunk): AIChatChunk {
  if (call.toolName !== CALL_TOOL.name) return call;
  const { name, arguments: args = {} } = call.toolArguments ?? {};
  return { ...call, toolName: String(name), toolArguments: args as JsonObject };
}

/** A call about features that names no project means the one that the person is looking at. */
export function inProject(call: AIChatChunk, all: ToolDefinition[], project: string | undefined): AIChatChunk {
  const { plugin = "", inputSchema } = all.find(({ name }) => name === call.toolName) ?? {};
  const takesOne = Object.hasOwn((inputSchema?.properties ?? {}) as object, "project") &&
    !ACROSS_PROJECTS.includes(plugin);
  return project && takesOne ? { ...call, toolArguments: { project, ...call.toolArguments } } : call;
}

export function findTools(all: ToolDefinition[], query: string): object[] {
  const words = query.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const scoreOf = ({ name, description }: ToolDefinition): number =>
    words.reduce(
      (sum, word) => sum + 3 * Number(name.includes(word)) + Number(description.toLowerCase().includes(word)),
      0,
    );
  return all.filter(scoreOf).sort((a, b) => scoreOf(b) - scoreOf(a)).slice(0, MAX_FOUND).map((
    { name, description, inputSchema },
  ) => ({ name, description, inputSchema }));
}
