/** The code of a feature as its reviewer sees it: the branch, the checks and the diff. */
import { counted, hasCode, OrchestraError } from "@orchestra/sdk/base";
import { bold, cyan, dim, green, plain, plainLine, red } from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import { type BranchStatus, git } from "../../git/contract.ts";
import { quality, type QualityReport } from "../../quality/contract.ts";
import type { FeatureDetails } from "../contract.ts";
import { drawWarnings } from "./feature_view.ts";

export interface Change {
  /** With the whole diff, not its first page. */
  branch: BranchStatus;
  /** On a later round, the diff from `branch.previous_commit`. */
  since_review?: string;
  checks?: QualityReport;
}

/** Undefined for work with no branch. */
export async function changeOf(host: Host, project: string, feature: FeatureDetails): Promise<Change | undefined> {
  const { id } = feature;
  const branch = await wholeDiff(host, { project, id }).catch((error) => {
    // `tools.git` may be off, or the workspace no repository. Code that was handed in is never passed over, though.
    if (!feature.commit && (hasCode(error, "not_found") || hasCode(error, "failed_precondition"))) return undefined;
    throw error;
  });
  if (!branch) return undefined;
  const [since, reports] = await Promise.all([
    branch.previous_commit ? wholeDiff(host, { project, id, since_review: true }, branch.commit) : undefined,
    host.call(quality.get_quality_report, { project, id }).catch(() => undefined),
  ]);
  const checks = [reports?.gate_pass, reports?.report].find((report) => report?.tree === branch.tree) ?? undefined;
  return { branch, since_review: since?.diff, checks };
}

/** The status of a feature's branch, with every page of its diff. */
export async function wholeDiff(
  host: Host,
  args: { project: string; id: string; since_review?: boolean },
  commit?: string,
): Promise<BranchStatus | undefined> {
  let diff = "";
  for (let offset = 0;;) {
    const page = await host.call(git.get_branch_status, { ...args, diff: true, offset });
    if (page.branch === null) return undefined;
    if (page.commit !== (commit ??= page.commit)) {
      throw new OrchestraError("conflict", `Cannot show ${args.id}: its branch moved while it was read. Try again`);
    }
    diff += page.diff ?? "";
    if (page.next_offset === undefined) return { ...page, diff };
    offset = page.next_offset;
  }
}

export function drawChange({ branch: status, since_review, checks }: Change): string {
  const { branch, base, commit, previous_commit, files_changed, added, removed, diff } = status;
  const size = `${counted(files_changed, "file")} changed, +${added} -${removed}`;
  const results = checks?.checks.map(({ name, status, seconds }) => {
    return `${status === "passed" ? green("✓") : red("✗")} ${plainLine(name)} ${dim(`${status}, ${seconds} s`)}`;
  });
  const news = since_review !== undefined &&
    `${bold(`New since ${previous_commit!.slice(0, 12)}`)}\n${drawDiff(since_review) || "Nothing."}`;
  return [
    `${bold("Branch")}\n${plainLine(`${branch} at ${commit}, into ${base}`)}: ${size}`,
    `${bold("Checks")}\n${results?.join("\n") || "None has run on this commit here."}`,
    diff && `${bold("Diff")}\n${drawDiff(diff)}`,
    news,
    drawWarnings(warningsOf(status)),
  ].filter(Boolean).join("\n\n");
}

export function warningsOf({ masked, withheld = [], warnings = [] }: BranchStatus): string[] {
  return [
    ...masked ? ["Secrets in the diff are masked. The dashboard can reveal them."] : [],
    ...withheld.length > 0 ? [`Files of secrets are left out: ${withheld.join(", ")}`] : [],
    ...warnings,
  ];
}

/** Lines that end in CRLF still do, so that a patch in a pipe can be applied. */
export function drawDiff(diff: string): string {
  const colours: Record<string, (text: string) => string> = { "+": green, "-": red, "@": cyan, "d": bold };
  return diff.split(/(\r?\n)/).map((line, index) => index % 2 ? line : colours[line[0]!]?.(plain(line)) ?? plain(line))
    .join("");
}
