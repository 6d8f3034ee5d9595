/** Each gate judges a commit, never a folder or a connection. */
import { hasCode, type ToolContext } from "@orchestra/sdk";
import { sortChanges } from "../_delivery/byproducts.ts";
import type { FeatureGates, StepQuestion, Verdict } from "../features/contract.ts";
import { findingsOf } from "./doctor.ts";
import { handIn } from "./hand_in.ts";
import { landingOf } from "./landed.ts";
import { forkOf, handedInRef, keyOf } from "./records.ts";
import { nameChanges, nameFiles, unmet, usesRemote } from "./repository.ts";
import { missingDependencies, placedOf, prepare } from "./start.ts";
import type { GitState } from "./state.ts";
import { statusOf } from "./status.ts";

type Context = ToolContext<GitState>;

export const gates: FeatureGates<GitState> = {
  "claim": judging(async (question, { caller, state }) => ({
    unmet: await missingDependencies(state.places, question, caller),
  })),
  // A member on another machine has no use for a folder on this one.
  "start": judging((question, { caller, state }) => caller.noCommands ? {} : prepare(state.places, question, caller)),
  "hand-in": judging((question, context) => question.dry_run ? {} : handIn(context.state.places, question, context)),
  "publish": judging(publish),
  "show": judging(show),
  "approve": judging(approve),
  "close": async (question, { state }) => ({
    unmet: await state.places.records.branchOf(placedOf(question)) ? ["it has a branch, which must land"] : [],
  }),
  "doctor": async (question, context) => ({ findings: await findingsOf(question, context) }),
};

/** What git or a rule refuses is an answer, and no failure of the gate. */
function judging(
  gate: (question: StepQuestion, context: Context) => Verdict | Promise<Verdict>,
): (question: StepQuestion, context: Context) => Promise<Verdict> {
  return async (question, context) => {
    try {
      return await gate(question, context);
    } catch (error) {
      if (hasCode(error, "failed_precondition")) return { unmet: [error.message] };
      throw error;
    }
  };
}

async function publish(question: StepQuestion, { caller, state: { places, shown } }: Context): Promise<Verdict> {
  const { code, settings, dry_run } = question;
  if (!code || dry_run) return {};
  // Whoever hands a commit in knows it, whatever diff it read before.
  shown.delete(`${caller.name} ${keyOf(placedOf(question))}`);
  const { repository, records } = places;
  if (usesRemote(settings)) await repository.push(await repository.remoteOf(code.base), code.commit, code.branch);
  const { reviewed, previous } = await records.branchOf(placedOf(question)) ?? {};
  const baseTip = await repository.tipOfBase(code.base, settings);
  await records.update(placedOf(question), {
    reviewed: code.commit,
    fork: baseTip && await repository.ask("merge-base", baseTip, code.commit),
    previous: reviewed === code.commit ? previous : reviewed,
  });
  return {};
}

async function show(question: StepQuestion, { state: { places } }: Context): Promise<Verdict> {
  const { code, settings } = question;
  const record = await places.records.branchOf(placedOf(question));
  const status = code && await statusOf(places.repository, { ...record, ...code, settings }, { diff: true });
  if (!status) return {};
  const { branch, commit, base, files_changed, diff, next_offset } = status;
  const rest = next_offset
    ? [
      `The diff is cut here, after these files: ${
        nameFiles(status.files.map(({ path }) => path))
      }. "orchestra review" shows all of it.`,
    ]
    : [];
  return { briefing: [`${branch} at ${commit}, into ${base}: ${files_changed} files changed.`, diff ?? "", ...rest] };
}

/** Holds an approval to the commit that was handed in and shown. */
async function approve(question: StepQuestion, { caller, state }: Context): Promise<Verdict> {
  const { places: { repository, records }, watcher } = state;
  const feature = placedOf(question);
  const record = await records.branchOf(feature);
  const tip = record && await repository.tipOf(record.branch);
  // Work that came into review by a tracker, or before hand-ins named a commit, is judged at its branch's tip.
  const code = question.code ?? (tip ? { branch: record.branch, base: record.base, commit: tip } : undefined);
  if (!code || question.dry_run) return {};
  const { branch, base, commit } = code;
  if (!await repository.obtain(code)) {
    throw unmet(`its commit is not in this clone: push ${branch} from where it was handed in`);
  }
  if (question.code && tip && tip !== commit && await repository.commitOf(handedInRef(feature)) === commit) {
    await watcher.look();
    throw unmet(`${branch} has moved since it was handed in, and must be handed in again`);
  }
  const seen = question.named_commit ?? state.shown.get(`${caller.name} ${keyOf(feature)}`) ?? question.read_commit;
  if (seen && !commit.startsWith(seen)) {
    throw unmet(`the code has changed since ${seen} was shown, and is now ${commit}. Read the new diff`);
  }

  const checkout = tip === commit ? (await repository.worktreeOf(branch))?.checkout : undefined;
  const uncommitted = checkout ? (await sortChanges(checkout)).work : [];
  if (!question.code && uncommitted.length > 0) {
    throw unmet(
      `${checkout!.folder} has uncommitted changes: ${nameChanges(uncommitted)}. Commit them, or send it back`,
    );
  }
  const baseTip = await repository.tipOfBase(base, feature.settings);
  const fork = baseTip && (forkOf(record, commit) ?? await repository.ask("merge-base", baseTip, commit));
  if (!fork) throw unmet(`its base, ${base}, is missing, or shares no history with ${branch}`);
  const landed = await landingOf(repository, commit, baseTip, fork);
  await records.save(feature, { branch, base, start: fork, ...record, reviewed: commit, fork, approved: commit });
  return { code, landed, folder: uncommitted.length === 0 ? checkout?.folder : undefined };
}
