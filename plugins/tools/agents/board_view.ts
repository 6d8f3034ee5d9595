import { hasCode, type Host } from "@orchestra/sdk";
import { MAX_PAGE_ITEMS, pagesOf } from "@orchestra/sdk/base";
import { features, type FeatureSummary, PRIORITIES, type ProjectSettings } from "../features/contract.ts";

export function isOpen({ status }: FeatureSummary): boolean {
  return status !== "done" && status !== "rejected";
}

/** A run's copy of one project's features, which events keep current. The gates still decide every step. */
export class BoardView {
  features = new Map<string, FeatureSummary>();
  settings!: ProjectSettings;

  constructor(private readonly host: Host, private readonly project: string) {}

  async load(): Promise<void> {
    const { host, project } = this;
    const before = new Map(this.features);
    this.settings = (await host.call(features.get_project_status, { project })).settings;
    const all = new Map<string, FeatureSummary>();
    const pages = pagesOf((cursor) => host.call(features.list_features, { project, cursor, limit: MAX_PAGE_ITEMS }));
    for await (const page of pages) for (const feature of page.features) all.set(feature.id, feature);
    const heardMeanwhile = [...this.features.values()].filter((feature) => before.get(feature.id) !== feature);
    this.features = all;
    for (const feature of heardMeanwhile) this.put(feature);
  }

  async refresh(id: string): Promise<void> {
    try {
      const { feature: { body: _, criteria: __, ...feature } } = await this.host.call(features.get_feature, {
        project: this.project,
        id,
      });
      this.put(feature);
    } catch (error) {
      if (!hasCode(error, "not_found")) throw error;
      this.features.delete(id);
    }
  }

  /** An event can arrive after a later version was read. */
  put(feature: FeatureSummary): void {
    if (feature.version >= (this.features.get(feature.id)?.version ?? 0)) this.features.set(feature.id, feature);
  }

  /** A feature and those that it is a part of. */
  withAncestors(feature: FeatureSummary): FeatureSummary[] {
    const line = new Set([feature]);
    for (const { parent } of line) if (parent && this.features.has(parent)) line.add(this.features.get(parent)!);
    return [...line];
  }

  blockersOf(feature: FeatureSummary): string[] {
    return this.withAncestors(feature).flatMap(({ depends_on }) => depends_on)
      .filter((id) => this.features.get(id)?.status !== "done");
  }

  /** The IDs of the features that have open parts, and so are not work themselves. */
  splitFeatureIds(): Set<string | undefined> {
    return new Set(this.features.values().filter(isOpen).map(({ parent }) => parent));
  }

  /** Work that has begun comes first, then the most urgent, the person's order, and the longest chain of dependents. */
  inOrder(ready: FeatureSummary[]): FeatureSummary[] {
    const chains = ready.length > 1 ? this.#chainLengths() : new Map();
    return ready.toSorted((a, b) =>
      Number(a.status === "todo") - Number(b.status === "todo") ||
      PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
      (a.rank ?? Infinity) - (b.rank ?? Infinity) || chains.get(b.id) - chains.get(a.id)
    );
  }

  /** By open feature, the length of the longest chain that waits on it. Each is counted after all its dependents. */
  #chainLengths(): Map<string, number> {
    const open = [...this.features.values().filter(isOpen)];
    const lengths = new Map(open.map(({ id }) => [id, 0]));
    const waiters = new Map<string, number>();
    for (const id of open.flatMap(({ depends_on }) => depends_on)) waiters.set(id, (waiters.get(id) ?? 0) + 1);
    const settled = open.filter(({ id }) => !waiters.has(id));
    for (const { id, depends_on } of settled) {
      for (const other of depends_on.filter((each) => lengths.has(each))) {
        lengths.set(other, Math.max(lengths.get(other)!, lengths.get(id)! + 1));
        waiters.set(other, waiters.get(other)! - 1);
        if (waiters.get(other) === 0) settled.push(this.features.get(other)!);
      }
    }
    return lengths;
  }
}
