/** What the integrations that sync share: their settings and their state. */
import { abridge, type CallContext, type Host, v } from "@orchestra/sdk";
import { Mutex } from "@orchestra/sdk/base";
import type { Needs } from "@orchestra/sdk/client";
import { features } from "../../tools/features/contract.ts";
import { Account } from "./account.ts";
import type { AccountDetails, ReportLines } from "./contract.ts";
import type { Service } from "./service.ts";
import { slugOf } from "./slug_of.ts";
import { readSyncRecord } from "./sync_record.ts";
import type { Tracker } from "./tracker.ts";

const MAX_NAMED = 25;

export const TRACKER_NEEDS: Needs = {
  storage: ["read", "write", "list", "lease"],
  events: ["publish"],
  tools: [
    features.get_project_status,
    features.list_projects,
    features.get_feature,
    features.export_features,
    features.sync_feature,
    features.list_milestones,
    features.set_milestone,
  ],
};

/** Which features get a ticket: those with the service's id as a label, or all. */
export const publish = v.optional(v.picklist(["labelled", "all"]), "labelled");

export abstract class TrackerAccount extends Account {
  readonly syncing = new Mutex();
  abstract readonly settings: { publish: v.InferOutput<typeof publish> };

  constructor(service: Service, secretsDir: string, readonly host: Host) {
    super(service, secretsDir);
  }

  /** The configured repository, project or team. */
  abstract get target(): string | undefined;

  /** Throws if there is no target. */
  abstract tracker(signal: AbortSignal): Tracker | Promise<Tracker>;

  override async describe(context: CallContext, project?: string): Promise<AccountDetails> {
    const record = project && await readSyncRecord(context.host, this.recordPath(await slugOf(context.host, project)));
    if (!record) return { target: this.target };
    const { time, error, links, conflicts = [], failed = [] } = record;
    const linked = Object.keys(links).length;
    return { target: this.target, sync: { time, error, linked, conflicts: brief(conflicts), failed: brief(failed) } };
  }

  recordPath(slug: string): string {
    return `state/integration.${this.service.id}/${slug}/sync.json`;
  }
}

/** The first of a report's lines, and how many there are. */
export function brief(lines: string[]): ReportLines {
  return { total: lines.length, items: lines.slice(0, MAX_NAMED).map((line) => abridge(line, 250)) };
}
