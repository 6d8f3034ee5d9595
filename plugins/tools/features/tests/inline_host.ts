import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { definePlugin } from "@orchestra/sdk";
import { Host, manifestOf } from "@orchestra/sdk/client";
import { findWorkspace, readTextIfAny } from "@orchestra/sdk/local";
import { until } from "@orchestra/sdk/testing";
import { LiveConfig } from "../../../../orchestrator/config/live.ts";
import { Log } from "../../../../orchestrator/log.ts";
import { Orchestrator } from "../../../../orchestrator/orchestrator.ts";
import { attachInline } from "../../../../sdk/local/attach.ts";
import catalogueFile from "../../../catalogue.ts";
import markdown from "../../../storage/markdown/mod.ts";
import { SYNC_BASE } from "../../../storage/markdown/state_folder.ts";

/**
 * What the tests use of a harness, on a real host that has the Markdown store and the plugin as `isolation: inline`.
 * Each caller is a client of its own.
 */
export async function startOnInlineHost(plugin, { documents = {}, fileSizes = {}, gates }, { folders }) {
  const root = join(folders.root, crypto.randomUUID(), "demo");
  const fileOf = (path) => join(root, `.${path}`);
  Deno.mkdirSync(root, { recursive: true });
  for (const [path, content] of Object.entries(documents)) write(fileOf(path), content);
  for (const [path, size] of Object.entries(fileSizes)) write(join(root, path), new Uint8Array(size));

  const place = findWorkspace(root, root);
  const [ownStore, ownPlugin] = [markdown, plugin].map(revealed);
  const gatekeeper = definePlugin({ id: "tools.checks", version: "1.0.0", gates });
  const orchestrator = await startHost(place, [ownStore.plugin, ownPlugin.plugin, ...gates ? [gatekeeper] : []]);
  const [{ state: { store } }, { state: board, site }] = await Promise.all([ownStore.started, ownPlugin.started]);

  const clients = new Map();
  function clientOf({ name = "ada", kind, plugin: id = "harness", transient, worktree = root }) {
    const needs = {
      tools: ["*", ...manifestOf(plugin).providesTools],
      events: ["subscribe"],
      host: kind === "person" ? ["person"] : [],
    };
    const attach = () => attachInline(site, { id, version: "", needs }, { name, transient, worktree });
    return clients.getOrInsertComputed(`${id} ${name}`, attach);
  }
  const events = [];
  const { host } = await clientOf({ name: "observer", transient: true });
  await host.subscribe({ topics: ["*"], listener: (batch) => void events.push(...batch) });

  let pending = Promise.resolve();
  const put = (path, content) =>
    pending = pending.then(async () => {
      const { version: expected } = await store.read(path);
      await store.commit({
        operations: [{ path, expected, ...content === undefined ? { delete: true } : bytes(content) }],
      });
    });

  return {
    host,
    events,
    store: {
      put,
      text: (path) => readTextIfAny(fileOf(path)),
      paths: (prefix) =>
        globSync(".projects/**/*.*", { cwd: root }).map((file) => file.slice(1))
          .filter((path) => path.startsWith(prefix)).sort(),
      set tag(tag) {
        write(join(place.stateDir, SYNC_BASE), "");
        write(join(place.stateDir, "tag"), tag);
      },
    },
    put: (path, content) => put(path, content).then(() => board.mirror.refresh()),
    async call(tool, args, as = {}) {
      const [{ host }] = await Promise.all([clientOf(as), pending]);
      return await new Host(host.link, { id: as.relayed && crypto.randomUUID() }).callTool(tool, args);
    },
    async disconnect(name) {
      (await clientOf({ name })).close();
      clients.delete(`harness ${name}`);
      await until("the host has let it go", () => events.some(({ topic }) => topic === "host.client_disconnected"));
    },
    [Symbol.asyncDispose]: () => pending.finally(() => orchestrator.stop()),
  };
}

/** A host with only these plugins, all of them inline. */
function startHost(place, plugins) {
  const catalogue = { ...catalogueFile.plugins };
  const entries = Object.fromEntries(Object.keys(catalogue).map((id) => [id, { enabled: false }]));
  for (const plugin of plugins) {
    const offer = { tools: [], resources: [], prompts: [] };
    catalogue[plugin.id] ??= { ...offer, manifest: manifestOf(plugin), permissions: {}, configKeys: [] };
    entries[plugin.id] = { isolation: "inline" };
  }
  const configFile = join(dirname(place.root), "plugins.yaml");
  write(configFile, JSON.stringify({ plugins: entries }));
  return Orchestrator.start({
    place,
    catalogue,
    live: new LiveConfig(place.root, catalogue, configFile),
    load: (id) => Promise.resolve(plugins.find((plugin) => plugin.id === id)),
    log: new Log(join(dirname(place.root), "host.log"), "warn"),
    stays: true,
    onClients() {},
  });
}

/** The same plugin, and a promise of its state and its site. */
function revealed(plugin) {
  const { promise: started, resolve } = Promise.withResolvers();
  async function start(context) {
    const state = await plugin.start(context);
    resolve({ state, site: context.site });
    return state;
  }
  return { plugin: { ...plugin, start }, started };
}

function bytes(content) {
  return { write: typeof content === "string" ? new TextEncoder().encode(content) : content };
}

function write(file, content) {
  Deno.mkdirSync(dirname(file), { recursive: true });
  Deno.writeFileSync(file, bytes(content).write);
}
