/** The nodes of vulnerability remediation, for any build tool. */
import { setImmediate } from "node:timers/promises";
import { hasCode } from "@orchestra/sdk";
import { advisoriesOf, type Finding } from "../advisories/database.ts";
import { inSequence } from "../in_sequence.ts";
import type { Installed, Report, Run, Unfixed } from "../types.ts";
import { harmOf, labelOf, type Scan } from "../graph.ts";
import { cannot } from "../refusal.ts";
import { ECOSYSTEMS } from "../versions/mod.ts";
import { Coverage } from "../coverage.ts";
import { firstScan } from "./scan.ts";
import {
  applyRecipe,
  chooseRecipe,
  type Chosen,
  notAmong,
  testBefore,
  usageNotes,
  validate,
  writeBranch,
} from "./shared.ts";

/** What a remediation recipe is asked to do: move every copy of this version to `to`. */
export interface Bump extends Installed {
  to: string;
}

export interface Remediation extends Report {
  findings: Finding[];
}

/** The safe versions to try for a finding, smallest first, or else why there are none. */
type Options = { versions: string[] } | { obstacle: string };

/** Each try costs a run of the build tool. */
const MAX_TRIES = 5;
/** So does each question to the registry, whose answers are kept here by package. */
const published = new WeakMap<Run, Map<string, Promise<string[]> | undefined>>();

/** The subgraph of a build tool that has a recipe. */
export const scanAndFix = inSequence<Remediation>({
  ingest,
  match,
  apply,
  validate,
  write_branch: writeBranch("Fix vulnerable dependencies"),
});

/** The subgraph of a build tool whose findings are only reported. */
export const scanOnly = inSequence<Remediation>({ ingest, match });

export async function ingest(_: Remediation, run: Run): Promise<Partial<Remediation>> {
  const scan = await firstScan(run);
  const [findings, { gaps, stale }] = [wantedIn(scan, run), scan.coverage];
  if (stale) return { findings, outcome: { status: "failed", message: `${stale}. Lock it again, and commit it.` } };
  return { findings, gaps, outcome: findings.length > 0 ? undefined : outcomeOfNoFinding(scan, run) };
}

/** It is an all-clear only if everything was seen. */
function outcomeOfNoFinding({ graph, coverage: { gaps } }: Scan, run: Run): Report["outcome"] {
  const only = run.request.package;
  const wanted = graph.filter((each) => isWanted(each, run));
  if (only && wanted.length === 0) return notAmong(only, graph).outcome;
  const scanned = wanted.filter(({ name }) => !advisoriesOf(run).withheld.has(name));
  if (scanned.length === 0 && graph.length > 0) {
    return {
      status: "not-applicable",
      message: "Nothing was scanned: the advisory service is sent no private package.",
    };
  }
  const some = scanned.length < graph.length || gaps.length > 0 ? " that were scanned" : "";
  const message = `No advisory affects ${only ?? `the ${scanned.length} packages${some}`}.`;
  return { status: gaps.length > 0 ? "partial" : "nothing-to-do", message };
}

export async function match({ findings }: Remediation, run: Run): Promise<Partial<Remediation>> {
  await firstScan(run);
  const changes: string[] = [];
  const unfixed: Unfixed[] = [];
  for (const finding of findings) {
    // A dry run waits for nothing else, and would keep the plugin from answering other calls.
    await setImmediate();
    const options = await optionsFor(finding, run);
    if ("obstacle" in options) unfixed.push(unfixedOf(finding, options.obstacle));
    else changes.push(`${describe(finding)} → ${options.versions[0]}`);
  }
  if (!run.request.dry_run) return changes.length > 0 ? {} : refuse(unfixed);
  return {
    changes,
    ...refusalsOf(unfixed),
    outcome: { status: "planned", message: "This was a dry run: nothing was changed." },
  };
}

/**
 * Each finding is judged on the graph as it is by then, since one fix can take another away, lift what blocked it, or
 * move a copy to a version that is still affected.
 */
export async function apply({ findings }: Remediation, run: Run): Promise<Partial<Remediation>> {
  let current = await firstScan(run);
  const before = await testBefore(run);
  const changes: string[] = [];
  const fixed: Finding[] = [];
  const obstacles = new Map<string, string>();
  const untried = (): Finding | undefined => wantedIn(current, run).find((each) => !obstacles.has(situationOf(each)));
  for (let finding = untried(); finding; finding = untried()) {
    const result = await fix(finding, current, run);
    obstacles.set(situationOf(finding), "obstacle" in result ? result.obstacle : "another fix brought it back");
    if ("obstacle" in result) continue;
    current = result.scan;
    changes.push(`${describe(finding)} → ${result.to}`);
    fixed.push(finding);
  }

  const left = wantedIn(current, run);
  const unfixed = left.map((finding) => unfixedOf(finding, obstacles.get(situationOf(finding))!));
  if (fixed.length === 0) return { ...refuse(unfixed), tests: { before } };
  const replaced = findings.filter((finding) =>
    !fixed.some((each) => labelOf(each) === labelOf(finding)) && !left.some(({ name }) => name === finding.name)
  );
  changes.push(...replaced.map((finding) => `${describe(finding)} was replaced by another fix`));
  return {
    changes,
    ...refusalsOf(unfixed),
    tests: { before },
    notes: await usageNotes(run, fixed.map(({ name }) => name)),
  };
}

function wantedIn({ findings }: Scan, run: Run): Finding[] {
  return findings.filter((finding) => isWanted(finding, run));
}

function isWanted({ name }: Installed, { request: { package: only }, toolchain }: Run): boolean {
  const { canonical } = ECOSYSTEMS[toolchain.ecosystem];
  return !only || canonical(name) === canonical(only);
}

/** A finding is worth another try once what depends on it has changed. */
function situationOf(finding: Finding): string {
  return [finding, ...finding.dependents].map(labelOf).join(" ");
}

async function optionsFor(finding: Finding, run: Run): Promise<Options> {
  const versions = [];
  let obstacle: string | undefined;
  const unfixable = run.toolchain.unfixable?.(run.site);
  // A dry run asks no registry, and so runs no program for it.
  for (const to of await safeVersions(finding, run, !run.request.dry_run && !unfixable)) {
    const verdict = unfixable ? { because: unfixable } : await chooseRecipe({ ...finding, to }, run);
    if ("because" in verdict) obstacle ??= `${to} is safe, but ${verdict.because}`;
    else if (versions.push(to) === MAX_TRIES) break;
  }
  return versions.length > 0 ? { versions } : { obstacle: obstacle ?? "no later version is known to be safe" };
}

/** Saves the first bump that does no harm. */
async function fix(
  finding: Finding,
  before: Scan,
  run: Run,
): Promise<{ to: string; scan: Scan } | { obstacle: string }> {
  const options = await optionsFor(finding, run);
  if ("obstacle" in options) return options;
  const obstacles = [];
  for (const to of options.versions) {
    const result = await tryBump({ ...finding, to }, before, run);
    if (typeof result !== "string") {
      await run.save();
      return { to, scan: result };
    }
    run.log("recipe.rejected", `${finding.name} ${to}: ${result}`);
    obstacles.push(`${to} is safe, but ${result}`);
    await run.discard();
  }
  return { obstacle: obstacles[0]! };
}

/** The scan after a bump, or why the bump will not do. */
async function tryBump(bump: Bump, before: Scan, run: Run): Promise<Scan | string> {
  const verdict = await chooseRecipe(bump, run);
  if ("because" in verdict) return verdict.because;
  const coverage = new Coverage(run.site.manifests);
  const graph = await resolveAfter(verdict.plan, run, coverage);
  if (typeof graph === "string") return graph;
  const after = { graph, coverage, findings: await advisoriesOf(run).scan(graph) };
  const stuck = after.findings.find((each) => labelOf(each) === labelOf(bump));
  if (stuck) return `${stuck.dependents.map(labelOf).join(", ")} still gets ${bump.version}`;
  return harmOf(before, after, run.toolchain.ecosystem) ?? after;
}

async function resolveAfter(chosen: Chosen, run: Run, coverage: Coverage): Promise<Installed[] | string> {
  try {
    await applyRecipe(chosen, run);
    return await run.toolchain.resolve(run.site, coverage);
  } catch (error) {
    if (hasCode(error, "failed_precondition")) return `the build tool refuses it. ${error.message}`;
    throw error;
  }
}

async function safeVersions({ name, version }: Finding, run: Run, askRegistry: boolean): Promise<string[]> {
  const { compare, prerelease } = ECOSYSTEMS[run.toolchain.ecosystem];
  const database = advisoriesOf(run);
  const ask = (): Promise<string[]> | undefined => run.toolchain.versions?.(run.site, name);
  const all = askRegistry ? await published.getOrInsert(run, new Map()).getOrInsertComputed(name, ask) : undefined;
  if (all?.length === 0) throw cannot(`list the versions of ${name}: the registry has none`);
  return [...new Set(all ?? database.fixedVersions(name))]
    .filter((each) => compare(each, version) > 0 && (prerelease.test(version) || !prerelease.test(each)))
    .filter((each) => database.against(name, each).length === 0)
    .sort(compare);
}

function describe(finding: Omit<Finding, "dependents">): string {
  return `${labelOf(finding)} (${finding.advisories.join(", ")})`;
}

function unfixedOf({ name, version, advisories }: Finding, reason: string): Unfixed {
  return { name, version, advisories, reason };
}

function refusalsOf(unfixed: Unfixed[]): Partial<Remediation> {
  return { unfixed, refusals: unfixed.map((each) => `${describe(each)}: ${each.reason}`) };
}

function refuse(unfixed: Unfixed[]): Partial<Remediation> {
  return { ...refusalsOf(unfixed), outcome: { status: "not-applicable", message: "No finding can be fixed safely." } };
}
