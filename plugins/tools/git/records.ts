/** What `tools.git` remembers of each feature. */
import { hasCode, type Host } from "@orchestra/sdk";
import { readRecord, writeRecord } from "../_delivery/documents.ts";
import { features } from "../features/contract.ts";

export const BRANCHES = "state/tools.git/branches/";

export interface Subject {
  project: string;
  id: string;
}

export interface BranchRecord {
  branch: string;
  /** The branch that it merges into. */
  base: string;
  /** The commit that it started from. */
  start: string;
  /** The top of the worktree where it was last worked on. */
  worktree?: string;
  /** The branch that a claim made. It and its worktree go when the feature has landed. */
  made?: string;
  /** The queue sent it back, so the next claim brings the base in. */
  behind?: boolean;
  /** The commit that was last put to the checks, the last that reached review, and the one that did before that. */
  handed_in?: string;
  reviewed?: string;
  previous?: string;
  /** Where the diff of `reviewed` starts. It is fixed at the hand-in, since what lands later can move the merge base. */
  fork?: string;
  /** The commit that was last approved. */
  approved?: string;
}

/** Where the reviewer's diff of a commit starts, if that commit was handed in or approved here. */
export function forkOf(
  record: Pick<BranchRecord, "reviewed" | "fork"> | undefined,
  commit: string,
): string | undefined {
  return record?.reviewed === commit ? record.fork : undefined;
}

/** When work on a feature began, in milliseconds since the Unix epoch. */
export interface ClaimRecord {
  at: number;
}

export function keyOf({ project, id }: Subject): string {
  return `${project}/${id}`;
}

/** A ref that only this clone has, at the commit that was handed in here. It also keeps git from collecting that. */
export function handedInRef({ project, id }: Subject): string {
  const safe = project.replace(/[^\w-]/gu, (char) => `%${char.codePointAt(0)}`);
  return `refs/orchestra/handed-in/${safe}/${id}`;
}

export class Records {
  constructor(private readonly host: Host) {}

  branchOf(subject: Subject): Promise<BranchRecord | undefined> {
    return readRecord(this.host, `${BRANCHES}${keyOf(subject)}.json`);
  }

  /** The last record of a feature that has landed. */
  landedOf(subject: Subject): Promise<BranchRecord | undefined> {
    return readRecord(this.host, pathOf("landed", subject));
  }

  claimOf(subject: Subject): Promise<ClaimRecord | undefined> {
    return readRecord(this.host, pathOf("claims", subject));
  }

  async save(subject: Subject, record: BranchRecord): Promise<BranchRecord> {
    await writeRecord(this.host, pathOf("branches", subject), record);
    return record;
  }

  /** Changes a record, if the feature has one. */
  async update(subject: Subject, changes: Partial<BranchRecord>): Promise<void> {
    const record = await this.branchOf(subject);
    if (record) await this.save(subject, { ...record, ...changes });
  }

  /**
   * Gives a part the branch of a feature above it that was split after work on it began. That feature is done when its
   * parts are, so its code would otherwise never land.
   */
  async inherit(part: Subject, ancestors: string[]): Promise<BranchRecord | undefined> {
    for (const ancestor of ancestors.map((id) => ({ project: part.project, id }))) {
      const record = await this.branchOf(ancestor);
      if (!record || (await this.host.call(features.get_feature, ancestor)).feature.status !== "todo") continue;
      const { branch, base, start, worktree, made, behind } = record;
      const inherited = await this.save(part, { branch, base, start, worktree, made, behind });
      await this.close(ancestor);
      return inherited;
    }
    return undefined;
  }

  /** The first claim's time stays, since whoever takes over inherits what was done since. */
  async noteClaim(subject: Subject, at: number): Promise<void> {
    await this.host.storage.update(pathOf("claims", subject), (text) => text ?? JSON.stringify({ at }));
  }

  /** Forgets where a feature is worked on. With `landed`, that record is kept apart, for showing its diff. */
  async close(subject: Subject, landed?: BranchRecord): Promise<void> {
    if (landed) await writeRecord(this.host, pathOf("landed", subject), landed);
    for (const kind of landed ? ["claims", "branches"] as const : ["branches"] as const) {
      await this.host.storage.delete(pathOf(kind, subject)).catch(unlessMissing);
    }
  }

  async all(kind: "branches" | "landed" = "branches"): Promise<(Subject & BranchRecord)[]> {
    return (await this.host.storage.list(`state/tools.git/${kind}/`)).map(({ path, content }) => {
      const [project, file] = path.split("/").slice(-2);
      return { project, id: file!.slice(0, -".json".length), ...JSON.parse(new TextDecoder().decode(content)) };
    });
  }

  /** The feature, other than `except`, that has this worktree or its branch and has not ended. */
  async ownerOf(
    { top, branch, linked }: { top: string; branch?: string; linked: boolean },
    except?: Subject,
  ): Promise<Subject & { status: string; assignee?: string } | undefined> {
    for (const record of await this.all()) {
      const has = record.branch === branch || (linked && record.made !== undefined && record.worktree === top);
      if (!has || (except && keyOf(except) === keyOf(record))) continue;
      const { project, id } = record;
      const { feature } = await this.host.call(features.get_feature, { project, id }).catch(unlessMissing) ?? {};
      if (feature && feature.status !== "done" && feature.status !== "rejected") return { project, ...feature };
    }
    return undefined;
  }
}

export function unlessMissing(error: unknown): undefined {
  if (hasCode(error, "not_found")) return undefined;
  throw error;
}

function pathOf(kind: "branches" | "landed" | "claims", subject: Subject): string {
  return `state/tools.git/${kind}/${keyOf(subject)}.json`;
}
