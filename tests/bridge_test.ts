import assert from "node:assert/strict";
import { until } from "../sdk/testing/until.ts";
import { startHost } from "./support/http.ts";
import { connect } from "./support/mcp_client.ts";
import { npmProgram } from "./support/npm_program.ts";
import { fixture, isAlive, Sandbox } from "./support/sandbox.ts";

const bridge = (config) => ({ binary: "orch-bridge-mcp", config });
const official = async (name, ...more) => {
  const { command, args } = await npmProgram(`@modelcontextprotocol/server-${name}`);
  return { command, args: [...args, ...more] };
};
const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
const listed = (client, name) =>
  until(`${name} is listed`, async () => (await client.listTools()).tools.some((tool) => tool.name === name));

Deno.test("server-memory and server-filesystem are shared by agents, and start only on demand once known", async () => {
  await using sandbox = new Sandbox();
  sandbox.write("docs/a.txt", "Hello");
  const env = { MEMORY_FILE_PATH: sandbox.path("graph.jsonl") };
  const plugins = {
    "mcp.graph": bridge({ ...await official("memory"), env }),
    "mcp.files": bridge(await official("filesystem", sandbox.path("docs"))),
  };
  sandbox.configure({ plugins });
  await using first = await connect(sandbox);
  await listed(first, "graph_create_entities");
  await listed(first, "files_read_text_file");
  await first.call("graph_create_entities", { entities: [{ name: "Ada", entityType: "person", observations: [] }] });
  assert.equal((await sandbox.call("graph_read_graph")).entities[0].name, "Ada");
  assert.equal(textOf(await first.call("files_read_text_file", { path: sandbox.path("docs/a.txt") })), "Hello");
  const refused = await first.call("files_read_text_file", { path: sandbox.path("graph.jsonl") });
  assert.ok(refused.isError && /denied/.test(textOf(refused)));

  await sandbox.ok(["stop"]);
  await listed(first, "graph_read_graph");
  assert.equal((await sandbox.plugin("mcp.graph")).state, "stopped");
  assert.match(textOf(await first.call("graph_read_graph")), /Ada/);
  assert.equal((await sandbox.plugin("mcp.files")).state, "stopped");
});

Deno.test("all that server-everything does passes through, to clients of either era", async () => {
  await using sandbox = new Sandbox();
  sandbox.configure({ plugins: { "mcp.all": bridge(await official("everything")) } });
  const answers = {
    "elicitation/create": () => ({ action: "accept", content: { name: "Ada" } }),
    "sampling/createMessage": () => ({ role: "assistant", model: "m", content: { type: "text", text: "Paris" } }),
  };
  for (const era of ["modern", "legacy"]) {
    await using client = await connect(sandbox, { era, answers });
    await listed(client, "all_trigger_elicitation_request");
    assert.ok((await client.call("all_get_tiny_image")).content.some(({ type }) => type === "image"));
    assert.match(textOf(await client.call("all_trigger_elicitation_request")), /Ada/);
    assert.match(textOf(await client.call("all_trigger_sampling_request", { prompt: "Capital?" })), /Paris/);
    const steps = [];
    // The call must outlast its progress, which the client drops if it comes in one chunk with the result.
    const controller = new AbortController();
    await assert.rejects(client.call("all_trigger_long_running_operation", { duration: 120, steps: 1200 }, {
      signal: controller.signal,
      onprogress: ({ progress }) => steps.push(progress) === 2 && controller.abort(),
    }));
    assert.deepEqual(steps.slice(0, 2), [1, 2]);

    const { messages } = await client.getPrompt({ name: "all_args_prompt", arguments: { city: "Oslo" } });
    assert.match(messages[0].content.text, /Oslo/);
    const ref = { type: "ref/prompt", name: "all_completable_prompt" };
    const { completion } = await client.complete({ ref, argument: { name: "department", value: "E" } });
    assert.deepEqual(completion.values, ["Engineering"]);
    assert.ok((await client.readResource({ uri: "demo://resource/dynamic/blob/7" })).contents[0].blob);
    if (era === "modern") continue;
    const { uri } = (await client.listResources()).resources.find(({ uri }) => uri.startsWith("demo:"));
    await client.watch(uri);
    await client.call("all_toggle_subscriber_updates");
    await until("the update is heard", () => client.heard.some((each) => each.uri === uri));
  }
});

Deno.test("a server of 2026 is asked, masked, cancelled and restarted, and no child of it outlives the host", async () => {
  await using sandbox = new Sandbox();
  const args = ["run", "-A", fixture("modern_server").binary];
  sandbox.configure({
    plugins: { "mcp.new": bridge({ command: Deno.execPath(), args, env: { API_KEY: "hunter2-key" } }) },
  });
  const answers = { "elicitation/create": () => ({ action: "accept", content: { name: "Ada" } }) };
  await using client = await connect(sandbox, { answers });
  await listed(client, "new_greet");
  assert.equal(textOf(await client.call("new_greet")), "Hello, Ada");
  const trace = "ab".repeat(16);
  const _meta = { traceparent: `00-${trace}-${"cd".repeat(8)}-01` };
  assert.match(textOf(await client.callTool({ name: "new_trace", _meta })), new RegExp(trace));

  const said = [];
  const leak = await client.call("new_leak", {}, { onprogress: ({ message }) => said.push(message) });
  assert.deepEqual([textOf(leak), leak.structuredContent], ["My key is [secret]", { key: "[secret]" }]);
  assert.doesNotMatch(said.join(), /hunter2/);
  assert.match(textOf(await client.call("new_refuse")), /\[secret\] has expired/);

  const controller = new AbortController();
  await assert.rejects(
    client.call("new_wait", {}, { signal: controller.signal, onprogress: () => controller.abort() }),
  );
  await until("the server sees the cancellation", async () => textOf(await client.call("new_cancelled")) === "1");

  assert.equal((await client.call("new_die")).structuredContent.error.code, "unavailable");
  await until("it runs again", async () => !(await client.call("new_pid")).isError);
  const pids = [Number(textOf(await client.call("new_pid"))), Number(textOf(await client.call("new_spawn")))];
  assert.match(await sandbox.ok(["logs"]), /Starting with \[secret\]/);
  assert.doesNotMatch(await sandbox.ok(["logs"]), /hunter2/);
  Deno.kill(sandbox.address().pid, "SIGKILL");
  await until("the server and its child have ended", () => !pids.some(isAlive));
});

Deno.test("a server is reached by URL with headers, and a silent or missing one delays nothing else", async () => {
  await using remote = new Sandbox("remote");
  const { url, tokens } = await startHost(remote);
  await using sandbox = new Sandbox();
  const headers = { Authorization: `Bearer ${tokens.agent}` };
  sandbox.configure({
    plugins: {
      "mcp.silent": bridge({ command: "sleep", args: ["600"] }),
      "mcp.missing": bridge({ command: "no-such-program" }),
      "mcp.far": bridge({ url: `${url}/mcp`, headers }),
      "mcp.old": bridge({ url: `${url}/sse`, headers }),
    },
  });
  await using client = await connect(sandbox);
  await listed(client, "far_create_feature");
  await listed(client, "old_list_features");
  await client.call("far_create_feature", { title: "Remote" });
  assert.match(textOf(await client.call("old_list_features")), /Remote/);
  assert.deepEqual((await sandbox.call("list_features")).features, []);
  assert.equal((await sandbox.plugin("mcp.silent")).state, "starting");
  const error = await until("it has failed", async () => (await sandbox.plugin("mcp.missing")).error);
  assert.match(error, /cannot run no-such-program/);
});
