/** The plugin contract, in terms of MCP requests to the server. */
import type { JsonObject } from "@bufbuild/protobuf";
import {
  isInputRequiredResult,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  type ResultTypeMap,
} from "@modelcontextprotocol/client";
import { ask, type CallContext, type Handlers, messageOf, OrchestraError, type Question } from "@orchestra/sdk";
import { aborted, argumentsOf, isRecord, TOOL_TIMEOUT_MS } from "@orchestra/sdk/base";
import { fitNames } from "./names.ts";
import type { Upstream } from "./upstream.ts";

type Passed = "tools/call" | "resources/read" | "prompts/get" | "completion/complete";

/** A server of 2026 that never stops asking is given up on. */
const MAX_ROUNDS = 32;

export function bridgeHandlers(upstream: Upstream): Handlers {
  let toolNames = new Map<string, string>();
  let promptNames = new Map<string, string>();

  function pass<M extends Passed>(method: M, params: object, context: CallContext): Promise<ResultTypeMap[M]> {
    upstream.used = true;
    return upstream.calls.during(context, () => converse(upstream, method, params, context))
      .catch((error) => {
        upstream.notice(error);
        throw new OrchestraError(codeOf(error), upstream.mask(messageOf(error)));
      });
  }

  return {
    async listTools() {
      const client = await upstream.client;
      const can = client.getServerCapabilities() ?? {};
      const fresh = { cacheMode: "bypass" } as const;
      // Servers often declare resources or prompts and then answer only some of these.
      const [{ tools = [] } = {}, { resources = [] } = {}, { resourceTemplates = [] } = {}, { prompts = [] } = {}] =
        await Promise.all([
          can.tools && client.listTools(undefined, fresh),
          can.resources && client.listResources(undefined, fresh).catch(() => undefined),
          can.resources && client.listResourceTemplates(undefined, fresh).catch(() => undefined),
          can.prompts && client.listPrompts(undefined, fresh).catch(() => undefined),
        ]);
      toolNames = fitNames(upstream.prefix, tools.map(({ name }) => name));
      promptNames = fitNames(upstream.prefix, prompts.map(({ name }) => name));
      return {
        tools: renamed(tools, toolNames).map(({ name, title, description, inputSchema, annotations = {} }) => ({
          name,
          description: upstream.mask(description ?? title),
          inputSchema: inputSchema as JsonObject,
          readOnly: annotations.readOnlyHint,
          // As in MCP, a tool that does not say is taken to be both.
          destructive: !annotations.readOnlyHint && annotations.destructiveHint !== false,
          openWorld: !annotations.readOnlyHint && annotations.openWorldHint !== false,
        })),
        resources: [
          ...resources,
          ...resourceTemplates.map((each) => ({ ...each, uri: each.uriTemplate, template: true })),
        ],
        prompts: renamed(prompts, promptNames),
      };
    },

    async toolCall(request, context) {
      const params = { name: originalOf(request.toolName, toolNames), arguments: argumentsOf(request) };
      const { content = [], structuredContent, isError } = await pass("tools/call", params, context);
      return {
        success: !isError,
        contentJson: JSON.stringify(content),
        resultJson: isRecord(structuredContent) ? JSON.stringify(structuredContent) : "",
        ...isError && {
          errorCode: "failed_precondition",
          errorMessage: content.flatMap((block) => block.type === "text" ? block.text : []).join("\n"),
        },
      };
    },

    async readResource({ uri }, context) {
      return { contentsJson: JSON.stringify((await pass("resources/read", { uri }, context)).contents) };
    },

    async watchResource({ uri }, { send, signal }) {
      const changed = (): void => void send({}).catch(() => {});
      const stop = await upstream.watch(uri, changed);
      changed();
      await aborted(signal);
      await stop();
      return {};
    },

    async getPrompt({ name, arguments: args }, context) {
      const { messages } = await pass("prompts/get", { name: originalOf(name, promptNames), arguments: args }, context);
      return { messagesJson: JSON.stringify(messages) };
    },

    async complete({ prompt, resource, argument, value, given }, context) {
      if (!(await upstream.client).getServerCapabilities()?.completions) return {};
      const ref = prompt
        ? { type: "ref/prompt", name: originalOf(prompt, promptNames) }
        : { type: "ref/resource", uri: resource };
      const params = { ref, argument: { name: argument, value }, context: { arguments: given } };
      return { values: (await pass("completion/complete", params, context)).completion.values };
    },
  };
}

/** Makes one request. A server of 2026 may answer with questions, and is then called again with the answers. */
async function converse<M extends Passed>(
  upstream: Upstream,
  method: M,
  params: object,
  context: CallContext,
): Promise<ResultTypeMap[M]> {
  const { host, signal } = context;
  const { mask } = upstream;
  const onprogress: CallContext["progress"] = (progress) => context.progress(mask(progress));
  const client = await upstream.client;
  const modern = client.getProtocolEra() === "modern";
  const _meta = { traceparent: host.traceParent, ...modern && { [LOG_LEVEL_META_KEY]: "debug" } };
  const options = { signal, onprogress, timeout: TOOL_TIMEOUT_MS, allowInputRequired: true };
  let brought = {};
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const result: unknown = await client.request({ method, params: { ...params, ...brought, _meta } }, options);
    if (!isInputRequiredResult(result)) return mask(result as ResultTypeMap[M]);
    const questions = mask(result.inputRequests ?? {}) as Record<string, Question>;
    const asked = Object.keys(questions).length > 0 ? await ask(context, questions) : undefined;
    brought = { inputResponses: asked?.answers, requestState: result.requestState };
  }
  throw new OrchestraError("failed_precondition", `The MCP server still wanted input after ${MAX_ROUNDS} rounds`);
}

function renamed<Item extends { name: string }>(items: Item[], names: Map<string, string>): Item[] {
  const byName = new Map(items.map((item) => [item.name, item]));
  return [...names].map(([name, original]) => ({ ...byName.get(original)!, name }));
}

function originalOf(name: string, names: Map<string, string>): string {
  const original = names.get(name);
  if (original !== undefined) return original;
  throw new OrchestraError("not_found", `The MCP server no longer offers ${name}`);
}

function codeOf(error: unknown): OrchestraError["code"] {
  if (!(error instanceof ProtocolError)) return OrchestraError.from(error, "unavailable").code;
  const codes: Record<number, OrchestraError["code"]> = {
    [ProtocolErrorCode.InvalidParams]: "invalid_argument",
    [ProtocolErrorCode.MethodNotFound]: "not_found",
    [ProtocolErrorCode.ResourceNotFound]: "not_found",
  };
  return codes[error.code] ?? "internal";
}
