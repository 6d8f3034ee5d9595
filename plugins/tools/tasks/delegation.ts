/** Findings that no recipe could fix, as features for agents to try. Their code lands only on a person's approval. */
import { abridge, type CallContext, cutText, hasCode, type Host, v } from "@orchestra/sdk";
import { loadSecretFilter } from "@orchestra/sdk/secrets";
import { cannot, type ContextBundle, labelOf, type Unfixed } from "../../tasks/_kit/mod.ts";
import { formatDocument, parseDocument } from "../_delivery/documents.ts";
import { ensureProject } from "../_delivery/projects.ts";
import { type FeatureGates, features, MAX_TITLE_LENGTH, type StepQuestion } from "../features/contract.ts";
import type { Delegated } from "./contract.ts";
import type { Checkpoint } from "./journal.ts";
import type { TaskRuns } from "./task_runs.ts";
import { TASK_FIX_LABEL } from "./terms.ts";

/** A briefing is read whole at each claim, and the agent can open the files for the rest. */
const MAX_CONTEXT_BYTES = 12_000;
const MAX_FILE_BYTES = 3000;

/** By feature ID, the finding that each is for. Unlike a label, no tool can take an entry away. */
const Ledger = v.object({ features: v.record(v.string(), v.string()) });

export const ledgerPath = (slug: string): string => `projects/${slug}/tools.tasks/delegated.json`;

function parseLedger(slug: string, text: string | undefined): Record<string, string> {
  return text === undefined ? {} : parseDocument(Ledger, ledgerPath(slug), text).features;
}

async function readLedger(host: Host, slug: string): Promise<Record<string, string>> {
  return parseLedger(slug, (await host.storage.read(ledgerPath(slug)))?.text);
}

/** Makes a feature of each unfixed finding of a run, unless that finding has an open or rejected one. */
export async function delegate(
  runs: TaskRuns,
  record: Checkpoint,
  name: string | undefined,
  { host, signal }: CallContext,
): Promise<Delegated[]> {
  if (record.status === "running" || record.status === "waiting") {
    throw cannot(`delegate ${record.id}: it has not ended`);
  }
  const { unfixed = [] } = record.state;
  if (unfixed.length === 0) return [];
  const project = await ensureProject(host, name);
  const ledger = Object.entries(await readLedger(host, project));
  const packages = await runs.withRunner(
    record,
    { signal, say() {} },
    (runner) => runner.contextsFor(unfixed.map(({ name }) => name)),
  );
  const filter = await loadSecretFilter();
  const delegated: Delegated[] = [];
  for (const finding of unfixed) {
    const key = `${labelOf(finding)} in ${record.scope.root === "." ? "the top folder" : record.scope.root}`;
    let id = await existingFeature(host, project, ledger.findLast(([, other]) => other === key)?.[0]);
    if (!id) {
      const advice = runs.registry.resolve(record.request.task, record.scope).skills.values().map(({ body }) => body);
      const description = filter.mask(
        [briefingOf(record, finding), ...advice, quote(packages.get(finding.name)!)].join("\n\n"),
      );
      id = await createHeld(host, project, key, description, finding);
    }
    delegated.push({ finding: key, project, feature: id });
  }
  return delegated;
}

/** A finding whose feature is done, or gone, may have another. */
async function existingFeature(host: Host, project: string, id: string | undefined): Promise<string | undefined> {
  if (!id) return undefined;
  const found = await host.call(features.get_feature, { project, id })
    .catch((error) => hasCode(error, "not_found") ? undefined : Promise.reject(error));
  return found && found.feature.status !== "done" ? id : undefined;
}

/** It waits in the backlog until the gate knows it, so that no crash leaves one that an agent could land. */
async function createHeld(
  host: Host,
  project: string,
  key: string,
  description: string,
  finding: Unfixed,
): Promise<string> {
  const { feature: { id } } = await host.call(features.create_feature, {
    project,
    title: cutText(`Fix the vulnerable ${key}`, MAX_TITLE_LENGTH).text,
    description,
    status: "backlog",
    labels: [TASK_FIX_LABEL],
    criteria: [
      `No version of ${finding.name} that these affect is left: ${abridge(finding.advisories.join(", "), 300)}`,
      "The build and the tests pass",
    ],
  });
  const add = (text: string | undefined): string =>
    formatDocument({ features: { ...parseLedger(project, text), [id]: key } });
  await host.storage.update(ledgerPath(project), add);
  await host.call(features.advance_feature, { project, id, evidence: "No recipe could fix it" });
  return id;
}

function briefingOf({ id, scope, request, state }: Checkpoint, finding: Unfixed): string {
  return [
    `The run ${id} of ${request.task} could not fix ${labelOf(finding)}, in the ${scope.build_tool} build at ` +
    `${JSON.stringify(scope.root)}. It is affected by ${finding.advisories.join(", ")}. The reason was:`,
    fenced(finding.reason),
    ...state.branch ? [`The run's other fixes are on the branch ${state.branch}, and are not part of this work.`] : [],
    "Work on a branch. Only a person can approve this feature, whatever the project's settings.",
  ].join("\n\n");
}

/** The Context Bundle. Every file is named, and the first ones are quoted. */
function quote({ included }: ContextBundle): string {
  let left = MAX_CONTEXT_BYTES;
  function excerpt(text: string): string[] {
    const shown = abridge(text, MAX_FILE_BYTES);
    left -= shown.length;
    return left > 0 ? [fenced(shown)] : [];
  }
  return included.flatMap(({ name, value, files }) =>
    files
      ? Object.entries(files).flatMap((
        [path, text],
      ) => [`Context (${name}): ${JSON.stringify(path)}`, ...excerpt(text)])
      : [`Context (${name}):`, ...excerpt(JSON.stringify(value))]
  ).join("\n\n");
}

/** The fence is longer than any in the text, so a file's content stays text. */
function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** The parts of a split feature are held like the whole. */
async function isHeld({ project, feature, ancestors }: StepQuestion, host: Host): Promise<boolean> {
  const ledger = await readLedger(host, project);
  return [feature.id, ...ancestors].some((id) => id in ledger);
}

const ONLY_A_PERSON = "it is a maintenance task's fix, which only a person approves";

export const gates: FeatureGates<TaskRuns> = {
  // Work with no branch would be on the base already.
  "hand-in": async (question, { host }) => ({
    unmet: !question.code && !question.dry_run && await isHeld(question, host)
      ? ["a maintenance task's fix must be on a branch of its own: call create_branch"]
      : [],
  }),
  "approve": async (question, { host, caller }) => ({
    unmet: caller.kind !== "person" && await isHeld(question, host) ? [ONLY_A_PERSON] : [],
  }),
  "close": async (question, { host }) => ({ unmet: await isHeld(question, host) ? [ONLY_A_PERSON] : [] }),
};
