import { join } from "node:path";
import {
  abridge,
  definePlugin,
  implement,
  named,
  OrchestraError,
  pageOf,
  type ToolContext,
  v,
  VERSION,
} from "@orchestra/sdk";
import { TRUST_SUFFIX, trustOf } from "@orchestra/sdk/base";
import { orchestraHome } from "@orchestra/sdk/local";
import { loadSecretFilter } from "@orchestra/sdk/secrets";
import { parser } from "../../engine/parse/contract.ts";
import { parseDocument } from "../_delivery/documents.ts";
import { slugOf } from "../_delivery/projects.ts";
import { checkReveal } from "../_delivery/reveal.ts";
import { features } from "../features/contract.ts";
import { readBundles } from "./bundle_source.ts";
import { taskEvents, tasks } from "./contract.ts";
import { delegate, gates, ledgerPath } from "./delegation.ts";
import { costOf } from "./journal.ts";
import { loadRegistry } from "./load_registry.ts";
import { Settings } from "./settings.ts";
import { TaskRuns } from "./task_runs.ts";
import { diffOf, summarize, viewBundle, viewResolution, viewRun } from "./views.ts";

type Context = ToolContext<TaskRuns>;

const DIFF_BYTES = 200_000;
const trustPath = (slug: string): string => `projects/${slug}/tools.tasks/builds${TRUST_SUFFIX}`;

export default definePlugin({
  id: "tools.tasks",
  version: VERSION,
  description: "Resolves a maintenance task to a bundle for the repository's build tool, and leaves a tested branch.",
  provides: { events: Object.values(taskEvents) },
  needs: {
    storage: ["read", "write"],
    paths: [trustPath("*"), ledgerPath("*")],
    events: ["publish", "subscribe"],
    tools: [
      features.get_project_status,
      features.create_project,
      features.create_feature,
      features.get_feature,
      features.set_current_feature,
      features.advance_feature,
      parser.get_imports,
      parser.find_references,
    ],
  },
  permissions: { run: true, env: true, read: true, write: true, net: true },
  config: Settings,

  async start({ host, workspace, config }): Promise<TaskRuns> {
    const registry = await loadRegistry(readBundles(join(orchestraHome(), "tasks")));
    const runs = new TaskRuns(host, registry, workspace, config);
    await runs.watchReviews();
    return runs;
  },
  stop: (runs: TaskRuns) => runs.close(),
  working: (runs: TaskRuns) => runs.active.size > 0,

  gates,
  gatesApply: { paths: [ledgerPath("{project}")] },

  tools: implement<typeof tasks, TaskRuns>(tasks, {
    list_task_plugins: (page, { state }) => named("plugins", pageOf(state.registry.bundles, page, viewBundle)),

    async resolve_task({ task, exclude }, { state, caller }) {
      state.registry.checkSpelling(task);
      const { roots } = await state.survey(caller.worktree, exclude);
      return { resolutions: roots.map(({ scope }) => viewResolution(scope, state.registry.resolve(task, scope))) };
    },

    async run_task({ confirm, project, wait, ...request }, context) {
      const { state, caller } = context;
      state.registry.checkSpelling(request.task);
      const [survey, consent] = await Promise.all([
        state.survey(caller.worktree, request.exclude),
        confirm && caller.kind === "person" ? `${caller.name} confirmed` : trustFor(request.task, project, context),
      ]);
      const { records, work } = state.start(request, survey, caller.kind, consent);
      if (wait) await work.waitFor(context);
      return { runs: await Promise.all(records.map((record) => viewRun(state, record))), excluded: survey.excluded };
    },

    async get_task_run({ id, diff, reveal, ...page }, { state, caller }) {
      checkReveal(reveal, caller);
      if (id === undefined) return named("runs", pageOf(state.journal.all(), page, (each) => summarize(state, each)));
      const record = state.journal.load(id);
      const events = state.journal.events(id);
      const patch = diff ? await diffOf(state, record, "--patch") ?? "" : undefined;
      return {
        run: await viewRun(state, record),
        cost: costOf(events),
        diff: patch && abridge(reveal ? patch : (await loadSecretFilter()).maskPatch(patch), DIFF_BYTES),
        ...named("log", pageOf(events, page, (event) => event)),
      };
    },

    async resume_task({ id, approve, note, wait }, context) {
      const { state, caller } = context;
      if (approve !== undefined && caller.kind !== "person") {
        throw new OrchestraError("permission_denied", `Only a person answers a run: "orchestra run --resume ${id}"`);
      }
      const reply = approve === undefined ? undefined : { approved: approve, note, by: caller.name };
      const work = await state.resume(id, reply);
      if (wait) await work?.waitFor(context);
      return { run: await viewRun(state, state.journal.load(id)) };
    },

    async delegate_task({ id, project }, context) {
      const { state } = context;
      return { delegated: await state.delegating.run(() => delegate(state, state.journal.load(id), project, context)) };
    },

    stop_task: ({ id }, { state }) => ({ stopped: state.stop(id && state.journal.load(id).id) }),
  }),
});

async function trustFor(task: string, project: string | undefined, { host }: Context): Promise<string | undefined> {
  const path = trustPath(await slugOf(host, project));
  const { text, trusted } = await trustOf(host, path);
  if (!trusted || text === undefined) return undefined;
  const { tasks } = parseDocument(v.object({ tasks: v.array(v.string()) }), path, text);
  return tasks.includes(task) ? `.${path} is trusted` : undefined;
}
