/** Requirements as features. Labels tie the two together, and are written with the feature, so a rerun finds it. */
import { type CallContext, type Host, type InputOf, messageOf, OrchestraError } from "@orchestra/sdk";
import { MAX_PAGE_ITEMS, pagesOf } from "@orchestra/sdk/base";
import { oneLine } from "@orchestra/sdk/contract";
import { features, type FeatureSummary } from "../features/contract.ts";
import type { GeneratedBacklog } from "./contract.ts";
import type { Prd } from "./prd.ts";
import type { Requirement } from "./requirements.ts";

export const PRD_LABEL = "prd:";
const REQUIREMENT_LABEL = "req:";

/** A PRD's features, by the ID of their requirement. */
export async function featuresOf(host: Host, { slug, name }: Prd): Promise<Map<string | undefined, FeatureSummary>> {
  const found = new Map<string | undefined, FeatureSummary>();
  const args = { project: slug, label: PRD_LABEL + name, limit: MAX_PAGE_ITEMS };
  for await (const page of pagesOf((cursor) => host.call(features.list_features, { ...args, cursor }))) {
    for (const feature of page.features) {
      const label = feature.labels.find((each) => each.startsWith(REQUIREMENT_LABEL));
      // The parts of a split feature have its labels, and come after it.
      if (label) found.getOrInsert(label.slice(REQUIREMENT_LABEL.length), feature);
    }
  }
  return found;
}

/** Makes the features that are lacking, up to a phase. One that exists only gains the dependencies that it lacks. */
export async function generateBacklog(
  { host, progress }: CallContext,
  prd: Prd,
  { phase = Infinity, status }: { phase?: number; status?: "todo" | "backlog" },
): Promise<GeneratedBacklog> {
  const { slug: project, missing, plan } = prd;
  if (prd.status === "abandoned") missing.unshift("It was abandoned");
  if (missing.length > 0) {
    const problems = missing.slice(0, 30).join(". ");
    throw new OrchestraError("failed_precondition", `Cannot generate a backlog from ${prd.name}. ${problems}`);
  }
  const existingFeatures = await featuresOf(host, prd);
  const listed = new Set(plan.ordered.map(({ id }) => id));
  const orphaned = [...existingFeatures].filter(([id]) => !listed.has(id)).map(([, feature]) => feature.id);
  const wanted = plan.ordered.filter((requirement) => plan.phases.get(requirement)! <= phase);
  const differing = await Promise.all(wanted.map(async (requirement) => {
    const id = existingFeatures.get(requirement.id)?.id;
    return id && await differs(host, project, id, requirement) ? [id] : [];
  }));
  const outcome: GeneratedBacklog = { created: [], existing: 0, orphaned, differing: differing.flat(), warnings: [] };

  for (const [index, requirement] of wanted.entries()) {
    if (index % 25 === 24) progress({ progress: index, total: wanted.length, message: `At ${requirement.id}` });
    const needs = plan.needs.get(requirement)!.map(({ id }) => existingFeatures.get(id)!.id);
    const existing = existingFeatures.get(requirement.id);
    if (existing) {
      outcome.existing++;
      for (const depends_on of needs.filter((id) => !existing.depends_on.includes(id))) {
        await host.call(features.add_dependency, { project, id: existing.id, depends_on })
          .catch((error) => outcome.warnings.push(messageOf(error)));
      }
      continue;
    }
    const draft = { ...draftOf(prd, requirement), project, status, depends_on: needs };
    const { feature } = await host.call(features.create_feature, draft);
    existingFeatures.set(requirement.id, feature);
    outcome.created.push({ id: feature.id, requirement: requirement.id });
  }
  return outcome;
}

async function differs(host: Host, project: string, id: string, { title, criteria }: Requirement): Promise<boolean> {
  const { feature } = await host.call(features.get_feature, { project, id, full: true });
  const gistOf = (texts: string[]): string => texts.map(oneLine).join("\n");
  return gistOf([title, ...criteria]) !== gistOf([feature.title, ...feature.criteria.map(({ text }) => text)]);
}

function draftOf(
  { name, path }: Prd,
  { id, title, description, criteria, priority }: Requirement,
): InputOf<typeof features.create_feature> {
  return {
    ...{ title, criteria, priority },
    description: `${description.trim()}\n\nRequirement ${id} of .${path}`.trim(),
    labels: [PRD_LABEL + name, REQUIREMENT_LABEL + id],
  };
}
