/** The tools of an integration that syncs. */
import { abridge, implement, named, pageOf, type Tool, type ToolContext } from "@orchestra/sdk";
import { features } from "../../tools/features/contract.ts";
import { keysInConflict, readConflicts, settleConflict } from "./conflicts.ts";
import { CHANGED, type Conflict, type Replaced, REPORT_PARTS, type SyncContract, syncContract } from "./contract.ts";
import { replacedPaths } from "./replaced.ts";
import { slugOf } from "./slug_of.ts";
import { sync } from "./sync.ts";
import { withSyncLease } from "./sync_lease.ts";
import { type SyncOptions, SyncRun } from "./sync_run.ts";
import { brief, type TrackerAccount } from "./tracker_account.ts";

type Context = ToolContext<TrackerAccount>;

/** Pages are short, because each item costs a request or a read, and may hold long texts. */
const DEFAULT_LIMIT = 3;
const TEXT_BYTES = 1200;

/** Implements `syncContract` for one service. */
export function syncTools(service: string, tickets: string): Record<string, Tool<TrackerAccount>> {
  return implement<SyncContract, TrackerAccount>(syncContract(service, tickets), {
    async sync({ project, dry_run, prefer }, context) {
      const report = await inTurn(context, await slugOf(context.host, project), sync, { prefer, dryRun: dry_run });
      const parts = REPORT_PARTS.map((part) => [part, brief(report[part])]);
      return { dry_run, ...Object.fromEntries(parts) };
    },

    async list_conflicts({ project, id, full, limit = DEFAULT_LIMIT, cursor }, context) {
      const options = { ...optionsFor(context, await slugOf(context.host, project)), lost: context.signal };
      const run = await SyncRun.start(context, await context.state.tracker(context.signal), options);
      const page = pageOf(keysInConflict(run, await fullId(context, project, id)), { limit, cursor }, (key) => key);
      if (page.items.length > 0) await run.loadFeatures();
      const items: Conflict[] = [];
      for (const key of page.items) {
        for (const each of await readConflicts(run, key)) {
          items.push({ ...each, local: shown(each.local, full), remote: shown(each.remote, full) });
        }
      }
      return named("conflicts", { ...page, items });
    },

    async settle_conflict({ project, ...choice }, context) {
      const id = (await fullId(context, project, choice.id))!;
      await inTurn(context, await slugOf(context.host, project), async (run) => {
        await run.loadFeatures();
        await settleConflict(run, { ...choice, id });
      });
      return { id, field: choice.field, kept: choice.keep };
    },

    async list_replaced({ project, id, full, limit = DEFAULT_LIMIT, cursor }, context) {
      const { host } = context;
      const { replacedFolder } = optionsFor(context, await slugOf(context.host, project));
      const paths = await replacedPaths(host, replacedFolder, await fullId(context, project, id));
      const page = pageOf(paths, { limit, cursor }, (path) => path);
      const items = await Promise.all(page.items.map(async (path) => {
        const replaced: Replaced = JSON.parse((await host.storage.read(path))!.text);
        return { ...replaced, text: shown(replaced.text, full) };
      }));
      return named("replaced", { ...page, items });
    },
  });
}

function optionsFor({ state: account }: Context, slug: string): Omit<SyncOptions, "lost"> {
  const { service: { id }, settings } = account;
  return {
    slug,
    recordPathOf: (project) => account.recordPath(project),
    replacedFolder: `state/integration.${id}/${slug}/replaced/`,
    publishes: (labels) => settings.publish === "all" || labels.includes(id),
  };
}

/** Runs `task` while no other sync with the service can, on this host or another: two projects could take one ticket. */
function inTurn<T>(
  context: Context,
  slug: string,
  task: (run: SyncRun) => Promise<T>,
  choices: Pick<SyncOptions, "prefer" | "dryRun"> = {},
): Promise<T> {
  const { state: account, host, signal } = context;
  const options = { ...optionsFor(context, slug), ...choices };
  async function start(lost: AbortSignal): Promise<T> {
    const tracker = await account.tracker(AbortSignal.any([signal, lost]));
    return await task(await SyncRun.start(context, tracker, { ...options, lost }));
  }
  return account.syncing.run(() => withSyncLease(account.host, `state/integration.${account.service.id}/sync`, start))
    .finally(() => choices.dryRun || host.publish(CHANGED, { project: slug, service: account.service.id }));
}

async function fullId({ host }: Context, project?: string, id?: string): Promise<string | undefined> {
  return id && (await host.call(features.get_feature, { project, id })).feature.id;
}

function shown(text: string, full = false): string {
  return full ? text : abridge(text, TEXT_BYTES);
}
