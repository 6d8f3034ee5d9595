import assert from "node:assert/strict";
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { globSync } from "node:fs";
import project from "../deno.json" with { type: "json" };
import catalogue from "../plugins/catalogue.json" with { type: "json" };
import { ROOT } from "./support/sandbox.ts";

const MAY_IMPORT = {
  proto: [],
  certs: [],
  sdk: ["proto", "certs"],
  orchestrator: ["sdk", "proto", "certs"],
  plugins: ["sdk", "proto"],
  web: ["sdk", "proto"],
};
const ENTRY_POINTS = Object.values(project.imports).filter((path) => path.startsWith("./sdk/"));

/** Why `from` may not import `to`, if it may not. Both are paths from the project's root. */
function violation(from, to) {
  const [own, category, name] = from.split("/");
  const [other, otherCategory, otherName] = to.split("/");
  if (!to.includes("/") || (from === "orchestrator/main.ts" && /^plugins\/[^/]+$/.test(to))) return undefined;
  if (own === "orchestrator" && other === own && otherCategory === "cli" && !/^(cli|main.ts)$/.test(category)) {
    return "the host must not know its command line";
  }
  if (["plugins", "web"].includes(own) && /^plugins\/\w+\/\w+\/(contract|terms)\.ts$/.test(to)) return undefined;
  if (["plugins", "web"].includes(own) && other === "sdk" && !ENTRY_POINTS.includes(`./${to}`)) {
    return "import an entry point of the SDK";
  }
  if (own !== other) return MAY_IMPORT[own].includes(other) ? undefined : `${own}/ may not import ${other}/`;
  if (own !== "plugins" || !name) return undefined;
  // A command that serves a whole category, such as `migrate`, may import each of its plugins.
  if (name === "_commands" && category === otherCategory) return undefined;
  // The task runner knows the kit that bundles are written against, and reaches them through their table alone.
  if (from.startsWith("plugins/tools/tasks/") && to === "plugins/tasks/_kit/mod.ts") return undefined;
  if (from === "plugins/tasks/table.ts" && otherCategory === "tasks") return undefined;
  if (from === "plugins/tools/tasks/load_registry.ts" && to === "plugins/tasks/table.ts") return undefined;
  return category === otherCategory && (name === otherName || otherName?.startsWith("_"))
    ? undefined
    : "no plugin imports another";
}

/** Each cycle that a depth-first search meets, as its path. */
function cyclesIn(edges) {
  const imports = Map.groupBy(edges, ([from]) => from);
  const visited = new Set();
  function visit(file, path) {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(" → ")];
    if (visited.has(file)) return [];
    visited.add(file);
    return (imports.get(file) ?? []).flatMap(([, to]) => visit(to, [...path, file]));
  }
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

Deno.test("the layout rules can fail", () => {
  assert.deepEqual(cyclesIn([["a", "b"], ["a", "c"], ["b", "c"], ["c", "b"]]), ["b → c → b"]);
  assert.ok(violation("plugins/tools/a/mod.ts", "sdk/base/errors.ts"));
  assert.ok(violation("sdk/a.ts", "orchestrator/b.ts"));
  assert.ok(violation("orchestrator/cli/start.ts", "plugins/mod.ts"));
  assert.ok(violation("plugins/tools/a/mod.ts", "plugins/tools/b/mod.ts"));
});

Deno.test("every module imports only what its folder may, and forms no cycle", async () => {
  const files = globSync(`{${Object.keys(MAY_IMPORT)}}/**/*.{ts,tsx}`, { cwd: ROOT }).filter((file) =>
    !/_test\.ts$|[\\/]tests[\\/]/.test(file)
  );
  const entry = Deno.makeTempFileSync({ suffix: ".ts" });
  Deno.writeTextFileSync(entry, files.map((file) => `import "${pathToFileURL(ROOT + file)}";`).join("\n"));
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["info", "--json", "--config", `${ROOT}deno.json`, entry],
  }).output();
  Deno.removeSync(entry);

  const pathOf = (specifier) =>
    specifier?.startsWith("file:") ? relative(ROOT, fileURLToPath(specifier)).replaceAll("\\", "/") : undefined;
  const edges = JSON.parse(new TextDecoder().decode(stdout)).modules.flatMap(({ specifier, dependencies = [] }) =>
    dependencies.map(({ code, type }) => [pathOf(specifier), pathOf((code ?? type).specifier), !code])
  ).filter(([from, to]) => to && from?.split("/")[0] in MAY_IMPORT);
  assert.ok(edges.length > 300);
  assert.deepEqual(
    edges.filter(([from, to]) => violation(from, to)).map(([from, to]) => `${from} → ${to}: ${violation(from, to)}`),
    [],
  );
  // Within a plugin, two files may name each other's types.
  assert.deepEqual(cyclesIn(edges.filter(([from, , typesOnly]) => !(typesOnly && from.startsWith("plugins/")))), []);
});

Deno.test("the host names no plugin, no category of plugins, no built-in tool and no store", () => {
  const plugins = Object.values(catalogue.plugins).map(({ manifest }) => manifest);
  const names = plugins.flatMap(({ id, providesStorage, providesTools }) => [
    id,
    ...["*", "$", '"'].map((end) => `${id.split(".")[0]}.${end}`),
    ...providesStorage,
    ...providesTools.map((tool) => `"${tool}"`),
  ]);
  const namesIn = (text) => [...new Set(names)].filter((name) => text.toLowerCase().includes(name));
  assert.deepEqual(namesIn('id.startsWith("storage.") // PostgreSQL'), ['storage."', "postgres"]);

  // `plugin new` gives its plugins ids that start with "tools.", and the help says what Orchestra is.
  const exempt = /_test\.ts$|scaffold\.ts$|command_line\.ts$/;
  const files = globSync("{orchestrator,sdk/routing}/**/*.ts", { cwd: ROOT }).filter((file) => !exempt.test(file));
  assert.ok(files.length > 40);
  const found = files.flatMap((file) => namesIn(Deno.readTextFileSync(ROOT + file)).map((name) => `${file}: ${name}`));
  assert.deepEqual(found, []);
});
