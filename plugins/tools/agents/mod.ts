import { type Caller, definePlugin, implement, OrchestraError, VERSION } from "@orchestra/sdk";
import { ensureProject, idOf, slugOf } from "../_delivery/projects.ts";
import { features } from "../features/contract.ts";
import { git } from "../git/contract.ts";
import { notify } from "../notify/contract.ts";
import { quality } from "../quality/contract.ts";
import { usage } from "../usage/contract.ts";
import { findAgent, installedAgents } from "./agent.ts";
import { agentEvents, agents } from "./contract.ts";
import { JobFailure } from "./job_failure.ts";
import { plan } from "./read_only_jobs.ts";
import { RunFile } from "./run_record.ts";
import { Runs } from "./runs.ts";
import { settings } from "./settings.ts";
import { newPlanLabel } from "./terms.ts";
import { readTranscript, transcriptPath } from "./transcript_files.ts";

export default definePlugin({
  id: "tools.agents",
  version: VERSION,
  description: "Starts coding agents over the Agent Client Protocol, and keeps them fed until features have landed.",
  provides: { events: Object.values(agentEvents) },
  needs: {
    events: ["publish", "subscribe"],
    tools: [
      ...[features.get_project_status, features.create_project, features.list_features, features.get_feature],
      ...[features.get_workflow_status, features.check_conflicts, features.submit_review],
      ...[features.ask_question, features.save_note],
      ...[git.merge_feature, git.lend_worktree, git.return_worktree],
      ...[quality.get_quality_config, quality.get_quality_report],
      ...[usage.record_usage, usage.get_project_cost, notify.send_notification],
    ],
  },
  permissions: { run: true, env: true, read: true, write: true, sys: true, net: ["127.0.0.1"] },
  config: settings,

  start({ host, config, workspace: { root, stateDir, cacheDir } }): Runs {
    const runs = new Runs({ host, settings: config, root, stateDir }, new RunFile(cacheDir));
    runs.recover();
    return runs;
  },
  stop: (runs) => runs.current?.interrupt(),
  busy: (runs) => runs.current !== undefined,
  working: (runs) => runs.current !== undefined,

  tools: implement<typeof agents, Runs>(agents, {
    async start_work({ project, environment = Deno.env.toObject(), ...options }, { caller, state: runs }) {
      demandPerson(caller, "starts a run");
      return { run: (await runs.start(project, options, environment)).status };
    },

    async get_work({ after }, { state: runs }) {
      if (after !== undefined) await runs.current?.reporter.next();
      return { run: await runs.status() };
    },

    async steer_work({ action, id }, { host, caller, state: runs }) {
      demandPerson(caller, "steers a run");
      const run = runs.demandCurrent();
      if (id !== undefined && action !== "stop" && action !== "resume") {
        throw new OrchestraError("invalid_argument", `Only stop and resume take a feature, and ${action} does not`);
      }
      const feature = id === undefined ? undefined : await idOf(host, id, run.record.project);
      if (feature && action === "stop") run.stopFeature(feature);
      else if (feature) run.takeUp(feature);
      else if (action === "finish") run.finish("It was asked to finish");
      else if (action === "stop") {
        run.stop("It was stopped");
        await run.ended;
      } else run.pause(action === "pause");
      return { run: run.status };
    },

    answer_permission({ number, allow }, { caller, state: runs }) {
      demandPerson(caller, "answers a permission request");
      return { request: runs.demandCurrent().requests.answer(number, allow) };
    },

    list_coding_agents: (_, { state: { site } }) => ({ agents: installedAgents(site.settings, Deno.env.toObject()) }),

    async get_work_log({ id, project, cursor, max_bytes }, { host, state: runs }) {
      const slug = await slugOf(host, project ?? runs.current?.record.project);
      return readTranscript(transcriptPath(runs.site.stateDir, slug, await idOf(host, id, slug)), cursor, max_bytes);
    },

    async plan_work({ idea, project: name, with: agentName, environment = Deno.env.toObject() }, context) {
      const { host, caller, signal, progress, state: { site } } = context;
      demandPerson(caller, "starts a planner");
      const agent = findAgent(site.settings, environment, agentName);
      const [project, label] = [await ensureProject(host, name), newPlanLabel()];
      let [cost_usd, steps] = [0, 0];
      await plan({
        ...{ ...site, project, id: label, agent, signal },
        say: (message) => progress({ progress: ++steps, message }),
        spend: (usd) => cost_usd += usd,
        ask: () => Promise.resolve(false),
      }, idea).catch((error) => {
        if (!(error instanceof JobFailure)) throw error;
        const advice = error.kind === "sign-in" && agent.signIn ? `. Run "${agent.signIn}"` : "";
        throw new OrchestraError("failed_precondition", `Cannot plan: ${error.message}${advice}`);
      });
      return { project, label, cost_usd };
    },
  }),
});

function demandPerson({ kind }: Caller, deed: string): void {
  if (kind !== "person") throw new OrchestraError("permission_denied", `Only a person ${deed}`);
}
