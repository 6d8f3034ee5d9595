import { dirname, join } from "node:path";
import { hasCode, messageOf, OrchestraError } from "@orchestra/sdk/base";
import { agreed, asAgent, type Command, print, type Settings, UsageError, YES_FLAG } from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import { boardBranchOf, ifAny, type Place, refuseLinks } from "@orchestra/sdk/local";
import { MARKER, type PortableStore, rememberedStore, STORE_KINDS, type StoreKind } from "@orchestra/sdk/storage";
import { features } from "../../tools/features/contract.ts";
import { ownerOf } from "../_sql/owner.ts";
import { SqlStore } from "../_sql/sql_store.ts";
import { forgetStore, rememberStore } from "../_sql/state.ts";
import { ACKNOWLEDGED } from "../markdown/acknowledged.ts";
import { removeFile, replaceFile } from "../_files/durable.ts";
import { Copy, KnownContents } from "./migrate_copy.ts";
import { demandNothingRewound } from "./rewound.ts";
import { currentKind, lockTransfers, openStore } from "./stores.ts";

interface Side {
  kind: StoreKind;
  store: PortableStore;
}

export default {
  flags: {
    to: { value: STORE_KINDS.join("|"), help: "The store to move the workspace to" },
    "leave-tables": { help: "Go on although plugins' own SQL tables stay behind in the old store" },
    ...YES_FLAG,
  },
  async run({ place, text, has, settings: loadSettings }) {
    const to = STORE_KINDS.find((kind) => kind === text("to"));
    if (!to) throw new UsageError(`Say where to: --to ${STORE_KINDS.join(", --to ")}`);
    await boardBranchOf(place)?.restore();
    const settings = await loadSettings();
    const from = currentKind(settings);
    if (from !== to && !agreed(`Copy everything from ${from} to ${to}, and switch to it?`, has("yes"))) return 1;
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.use(await lockTransfers(settings));
    const open = (kind: StoreKind): Side => ({
      kind,
      store: cleanUp.adopt(openStore(settings, kind), (each) => each.close()),
    });
    const source = open(from);
    if (from === to) {
      // This is also the way back from a migration that was interrupted after it had closed this store.
      await setMovedTo(source, null);
      if (rememberedStore(place.stateDir)) writeMarker(place, from);
      return print(`The workspace is in ${to} already.`);
    }
    if (!has("leave-tables")) await demandNoTables(settings, source);
    if (from === "markdown") await asAgent(place, undefined, (host) => demandNothingRewound(host, "migrate"));
    const destination = open(to);
    const count = await migrate(settings, source, destination);
    if (from === "markdown") await leaveMarkdown(place);
    print(
      `Copied and verified ${count} documents. The workspace is now in ${to}; the ${from} store is kept as it was.`,
    );
    print(`Commit the change to ${MARKER}, so that nobody reads the old store by mistake.`);
    if (destination.store instanceof SqlStore && to === "postgres") {
      const name = JSON.stringify(destination.store.workspace);
      print(`Other hosts join it with "workspace: ${name}" in the config of storage.postgres.`);
    }
  },
} satisfies Command;

/** The files are no longer the board, so nothing guards them. The marker goes where a plain clone finds it. */
async function leaveMarkdown(place: Place): Promise<void> {
  ifAny(() => Deno.removeSync(join(place.stateDir, ACKNOWLEDGED), { recursive: true }));
  const branch = boardBranchOf(place);
  if (!branch?.isInUse) return;
  using _lock = await branch.lock();
  await branch.leave();
  print(`.projects has left the branch ${branch.name}, and is a folder of the code's checkout again.`);
}

/** What a plugin keeps in tables of its own, such as vectors in pgvector, is in one database's dialect and cannot move. */
async function demandNoTables(settings: Settings, { kind, store }: Side): Promise<void> {
  if (!(store instanceof SqlStore)) return;
  const { plugins } = await asAgent(settings.place, undefined, (host) => host.request("status", {}));
  const ids = new Set([...settings.load().entries, ...plugins].map(({ id }) => id));
  const kept: string[] = [];
  for (const id of ids) {
    const tables = await store.database.tablesOf(await ownerOf(store.workspace, id));
    if (tables.length > 0) kept.push(`${id} (${tables.sort().join(", ")})`);
  }
  if (kept.length === 0) return;
  const problem = `Cannot copy the tables that plugins keep in ${kind}: ${kept.join("; ")}`;
  const advice = "Nothing was changed. With --leave-tables they stay there, out of those plugins' reach";
  throw new OrchestraError("failed_precondition", `${problem}. ${advice}`);
}

/** `switchTo` is the switch. An interruption before it leaves the source in charge. */
async function migrate(settings: Settings, source: Side, destination: Side): Promise<number> {
  const { place } = settings;
  const copy = new Copy(source.store, destination.store, new KnownContents(place.stateDir, destination.kind));
  const movedTo = destination.store instanceof SqlStore ? (await destination.store.head()).moved_to : null;
  // A host leaves a closed store for the one that the marker names, which must not happen before the copy is whole.
  if (rememberedStore(place.stateDir)) writeMarker(place, source.kind);
  await setMovedTo(destination, null);
  try {
    await copy.pass();
    await asAgent(settings.place, undefined, (host) => finish(settings, host, copy, source, destination));
    return copy.wanted.size;
  } catch (error) {
    // Should this fail too, running the command again does it.
    if (currentKind(settings) === source.kind) {
      await Promise.allSettled([setMovedTo(source, null), setMovedTo(destination, movedTo)]);
    }
    throw error;
  }
}

/** This host's storage calls wait meanwhile, and other hosts' are refused from now on. */
async function finish(settings: Settings, host: Host, copy: Copy, source: Side, destination: Side): Promise<void> {
  const { plugins } = await host.request("status", {});
  if (!plugins.some(({ id }) => id === `storage.${source.kind}`)) {
    const advice = `If it was started with --config, put those settings in the home's plugins.yaml`;
    throw new OrchestraError("failed_precondition", `The running host does not use storage.${source.kind}. ${advice}`);
  }
  await host.request("reload", { holdStorage: true });
  await setMovedTo(source, destination.kind);
  await copy.pass();
  await destination.store.adopt(await source.store.counters());
  await copy.verify();
  new KnownContents(settings.place.stateDir, source.kind).expect(copy.wanted);
  // Had the host died, its successor would have let writes through.
  await host.request("status", {});
  switchTo(settings, destination);
  // It is in use from now on, so nothing is known of it.
  new KnownContents(settings.place.stateDir, destination.kind).expect();
  await host.request("reload", {});
  await host.call(features.list_projects, {}).catch((error) => {
    if (hasCode(error, "not_found")) return;
    const advice = `If it lacks a variable that this shell has, run "orchestra stop"`;
    print(`The running host cannot use ${destination.kind} yet: ${messageOf(error)}. ${advice}.`);
  });
}

/** The marker goes first: alone, it is enough for a host to finish the switch. */
function switchTo(settings: Settings, { kind, store }: Side): void {
  const { place } = settings;
  writeMarker(place, kind);
  if (kind !== "markdown") return rememberStore(place, { kind, workspace: (store as SqlStore).workspace });
  forgetStore(place);
  // Markdown needs no marker, unless the settings enable another store.
  if (settings.load().unmarkedStore === kind) removeFile(join(place.root, MARKER));
}

function writeMarker({ root }: Place, kind: StoreKind): void {
  const file = join(root, MARKER);
  refuseLinks(dirname(file), dirname(file));
  replaceFile(file, `${kind}\n`);
}

async function setMovedTo({ store }: Side, kind: string | null): Promise<void> {
  if (store instanceof SqlStore) await store.setMovedTo(kind);
}
