/** Takes one feature from its claim to its hand-in. */
import { hasCode, type Host, messageOf } from "@orchestra/sdk";
import { AGENT_SHELL } from "@orchestra/sdk/cli";
import { attach, readAddress } from "@orchestra/sdk/local";
import { failuresOf } from "../_delivery/checks_file.ts";
import { features, type Message, type StepResult } from "../features/contract.ts";
import { git } from "../git/contract.ts";
import { quality } from "../quality/contract.ts";
import { Conversation } from "./conversation.ts";
import { type FeatureJob, type Job, nameOf } from "./job.ts";
import { JobFailure } from "./job_failure.ts";
import { firstPrompt, nextPrompt, withMessages } from "./prompts.ts";

const MAX_IDLE_TURNS = 3;

type WithMessages = { messages?: Message[] };

export async function build(job: FeatureJob): Promise<void> {
  const { project, id, progress, agent } = job;
  if (!await job.mayPrompt()) return;
  // A claim lasts as long as its holder's connection, so each job has one, and a kill frees the feature at once.
  const instance = { name: `work.${agent.name}.${id.toLowerCase()}`, worktree: job.root };
  const holder = await attach(readAddress(job.root)!, AGENT_SHELL, instance);
  using _ = { [Symbol.dispose]: holder.close };
  // On a store that several hosts share, each host marks its agents' names.
  const name = nameOf(job, "build") + (/@.*$/.exec(holder.name)?.[0] ?? "");
  const claim = await claimFor(job, holder.host, name);
  const resume = progress.agent === agent.name ? progress.session : undefined;
  Object.assign(progress, { agent: agent.name, session: resume });
  job.save();

  await using conversation = await Conversation.open(job, "build", claim.folder!, resume);
  progress.session = conversation.sessionId;
  job.save();
  let prompt = withMessages(firstPrompt(claim), claim.messages);
  for (let idle = 0;;) {
    if (++progress.turns > job.settings.max_turns) {
      const [last = "its log says what happened"] = await obstaclesOf(job);
      throw new JobFailure("fatal", `it is not done after ${job.settings.max_turns} turns: ${last}`);
    }
    idle = await conversation.turn(prompt) ? 0 : idle + 1;
    const { feature: { status, question, assignee } } = await job.host.call(features.get_feature, { project, id });
    const isOurs = assignee === name && (status === "in-progress" || status === "in-testing");
    if (question || !isOurs || !await job.mayPrompt()) return;
    if (idle === MAX_IDLE_TURNS) {
      throw new JobFailure("fatal", `${agent.name} ended ${idle} turns in a row having done nothing`);
    }
    const mail = await holder.host.call(features.get_feature, { project, id }) as WithMessages;
    prompt = withMessages(nextPrompt(id, status, await obstaclesOf(job)), mail.messages);
  }
}

/** Claims the feature, and sees that it has a worktree that is set up, whatever the project's `worktrees` says. */
async function claimFor(job: Job, holder: Host, assignee: string): Promise<StepResult & WithMessages> {
  const { project, id, signal } = job;
  job.say("Setting up");
  const { conflicts } = await job.host.call(features.check_conflicts, { project, id, limit: 1 });
  const { feature } = await job.host.call(features.get_feature, { project, id });
  if (conflicts[0] && feature.status === "todo") {
    throw new JobFailure("refused", `it touches ${conflicts[0].file}, as ${conflicts[0].other} does`);
  }
  const take = (): Promise<StepResult & WithMessages> =>
    holder.call(features.set_current_feature, { project, id, assignee }, { signal }).catch((error) => {
      if (!hasCode(error, "conflict") && !hasCode(error, "failed_precondition")) throw error;
      throw new JobFailure(hasCode(error, "conflict") ? "taken" : "refused", messageOf(error));
    });
  let claim = await take();
  if (claim.folder === job.root) {
    await holder.call(git.create_branch, { project, id, worktree: true }, { signal });
    claim = { ...await take(), messages: claim.messages };
  }
  if (claim.unready) throw new JobFailure("fatal", `its folder could not be set up: ${claim.unready}`);
  if (claim.folder === job.root) throw new JobFailure("fatal", "its branch is checked out in the main checkout");
  return claim;
}

async function obstaclesOf({ host, project, id }: Job): Promise<string[]> {
  const [{ missing = [] }, { report }] = await Promise.all([
    host.call(features.get_workflow_status, { project, id }),
    host.call(quality.get_quality_report, { project, id }),
  ]);
  // This plugin asks under a name of its own, and with no evidence.
  const real = missing.filter((reason) => !/^(evidence is required|it is claimed by)/.test(reason));
  return [...report ? failuresOf(report) : [], ...real];
}
