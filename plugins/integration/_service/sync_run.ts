import { type CallContext, hasCode, type InputOf, OrchestraError } from "@orchestra/sdk";
import { MAX_PAGE_ITEMS, pagesOf } from "@orchestra/sdk/base";
import { type ExportedFeature, features } from "../../tools/features/contract.ts";
import { REPORT_PARTS } from "./contract.ts";
import type { Fields, Side } from "./reconcile.ts";
import { keepReplaced } from "./replaced.ts";
import { readSyncRecord, type SyncRecord } from "./sync_record.ts";
import type { Ticket, Tracker } from "./tracker.ts";

export interface SyncOptions {
  slug: string;
  recordPathOf(slug: string): string;
  replacedFolder: string;
  /** Whether a feature that has no ticket should get one. */
  publishes(labels: string[]): boolean;
  /** Aborts if another host may have begun to sync. */
  lost: AbortSignal;
  dryRun?: boolean;
  prefer?: Side;
}

export type Report = Record<typeof REPORT_PARTS[number], string[]>;

export const CLOSED = ["done", "rejected"];
/** With these, it is not known what was done, or nothing more can be. */
const FATAL = ["unavailable", "deadline_exceeded", "cancelled", "internal"] as const;

/** What the steps of one sync work on. */
export class SyncRun {
  readonly report = Object.fromEntries(REPORT_PARTS.map((part) => [part, [] as string[]])) as Report;
  readonly features = new Map<string, ExportedFeature>();
  #steps = 0;

  private constructor(
    private readonly context: CallContext,
    readonly tracker: Tracker,
    readonly options: SyncOptions,
    readonly record: SyncRecord,
  ) {}

  static async start(context: CallContext, tracker: Tracker, options: SyncOptions): Promise<SyncRun> {
    const { source } = tracker;
    const kept = await readSyncRecord(context.host, options.recordPathOf(options.slug));
    const record = kept?.source === source ? kept : { source, links: {}, attempts: {}, strays: {} };
    return new SyncRun(context, tracker, options, record);
  }

  async loadFeatures(): Promise<void> {
    for await (const feature of this.#featuresOf(this.options.slug)) this.features.set(feature.id, feature);
  }

  /** The `slug/ID` of the feature that another project has for a ticket, by the ticket's key. */
  async linksElsewhere(): Promise<Map<string, string>> {
    const { context: { host }, tracker: { source }, options } = this;
    const owners = new Map<string, string>();
    for await (const page of pagesOf((cursor) => host.call(features.list_projects, { cursor }))) {
      for (const { slug } of page.projects.filter(({ slug }) => slug !== options.slug)) {
        const record = await readSyncRecord(host, options.recordPathOf(slug));
        const links = record?.source === source ? record.links : {};
        for (const [key, { id }] of Object.entries(links)) owners.set(key, `${slug}/${id}`);
        // A new clone has the features, but no record.
        for await (const { id, imported_from } of this.#featuresOf(slug)) {
          if (imported_from?.startsWith(`${source}#`)) {
            owners.set(imported_from.slice(source.length + 1), `${slug}/${id}`);
          }
        }
      }
    }
    return owners;
  }

  async *#featuresOf(project: string): AsyncGenerator<ExportedFeature> {
    const { host } = this.context;
    const pages = pagesOf((cursor) => host.call(features.export_features, { project, cursor, limit: MAX_PAGE_ITEMS }));
    for await (const page of pages) yield* page.features;
  }

  /** Runs the task for one item. A refusal is added to the report, so that the other items still sync. */
  async trying(name: string, task: () => Promise<void>): Promise<void> {
    this.options.lost.throwIfAborted();
    this.context.progress({ progress: this.#steps++, message: name });
    try {
      await task();
    } catch (error) {
      if (!(error instanceof OrchestraError) || FATAL.some((code) => hasCode(error, code))) throw error;
      this.report.failed.push(`${name}: ${error.message}`);
    }
  }

  async save(): Promise<void> {
    const { dryRun, recordPathOf, slug, lost } = this.options;
    lost.throwIfAborted();
    if (!dryRun) await this.context.host.storage.update(recordPathOf(slug), () => JSON.stringify(this.record));
  }

  async write(args: InputOf<typeof features.sync_feature>): Promise<ExportedFeature> {
    const { host } = this.context;
    const { feature } = await host.call(features.sync_feature, { project: this.options.slug, ...args });
    this.features.set(feature.id, feature);
    return feature;
  }

  /** A milestone's due date here, which is empty for none. */
  async dueOf(name: string): Promise<string> {
    const { milestones } = await this.context.host.call(features.list_milestones, { project: this.options.slug, name });
    return milestones[0]?.due ?? "";
  }

  async setDue(name: string, due: string): Promise<void> {
    await this.context.host.call(features.set_milestone, { project: this.options.slug, name, due });
  }

  /** Keeps the texts of one side that `changes` are about to overwrite. */
  async keepReplaced(key: string, side: Side, before: Fields, changes: Partial<Fields>): Promise<void> {
    const subject = { id: this.record.links[key]!.id, ticket: nameOf(key), side };
    for (const field of ["title", "description"] as const) {
      if (changes[field] === undefined) continue;
      await keepReplaced(this.context.host, this.options.replacedFolder, { ...subject, field, text: before[field] });
    }
  }

  fieldsOf({ title, description, labels, status, milestone = "" }: ExportedFeature): Fields {
    const { tracker } = this;
    return { title, description, labels, state: tracker.stateOf(status), ...tracker.milestones && { milestone } };
  }

  isClosed({ state }: Ticket): boolean {
    return CLOSED.includes(this.tracker.statusOf(state));
  }

  linkedIds(): Set<string> {
    return new Set(Object.values(this.record.links).map(({ id }) => id));
  }
}

export function nameOf(key: string): string {
  return /^\d/.test(key) ? `#${key}` : key;
}
