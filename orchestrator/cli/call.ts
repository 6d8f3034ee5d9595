import { asAgent, plainLine, printJson, UsageError } from "../../sdk/cli/mod.ts";
import { messageOf, OrchestraError } from "../../sdk/base/errors.ts";
import { isRecord } from "../../sdk/base/is_record.ts";
import type { HostCommand, HostInvocation } from "./host_command.ts";
import tools from "./tools.ts";

export default {
  usage: "TOOL [--argument value ...]",
  arity: [1, 1],
  takesExtra: true,
  complete: tools.complete,
  flags: {
    input: { value: "JSON", help: "The arguments as a JSON object; - reads it from standard input" },
    agent: { value: "NAME", help: 'The agent to call as; by default $ORCHESTRA_AGENT, or "cli"' },
    json: { help: "Print a refusal as JSON too" },
  },
  async run(invocation) {
    const { place, positionals: [tool], text, has } = invocation;
    if (has("help")) return await tools.run(invocation);
    const args = { ...await parseInput(text("input")), ...fromFlags(invocation.extra) };
    try {
      const onProgress = ({ message }: { message: string }): void => console.error("%s", plainLine(message));
      return printJson(await asAgent(place, text("agent"), (host) => host.callTool(tool!, args, { onProgress })));
    } catch (thrown) {
      const { code, message } = OrchestraError.from(thrown);
      if (has("json")) printJson({ error: { code, message } });
      throw /^(Unknown argument|There is no tool) /.test(message) ? new UsageError(message) : thrown;
    }
  },
} satisfies HostCommand;

/** Values stay text, which the tool's own schema then coerces. A flag that is repeated makes a list. */
function fromFlags(flags: HostInvocation["extra"]): Record<string, unknown> {
  const groups = Map.groupBy(flags, ([name]) => name.replaceAll("-", "_"));
  return Object.fromEntries(
    [...groups].map(([name, given]) => [name, given.length === 1 ? given[0]![1] : given.map(([, value]) => value)]),
  );
}

async function parseInput(input = "{}"): Promise<object> {
  let value: unknown;
  try {
    value = JSON.parse(input === "-" ? await new Response(Deno.stdin.readable).text() : input);
  } catch (error) {
    throw new UsageError(`--input is not valid JSON: ${messageOf(error)}`);
  }
  if (isRecord(value)) return value;
  throw new UsageError("--input must be a JSON object");
}
