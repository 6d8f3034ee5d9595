/** What a bundle is written against. */
export { advisoriesOf, notScannedBy } from "./advisories/database.ts";
export { isService } from "./advisories/sources.ts";
export type { Coverage, Gap } from "./coverage.ts";
export * from "./types.ts";
export * from "./graph.ts";
export { inSequence } from "./in_sequence.ts";
export * as remediation from "./nodes/remediation.ts";
export type { Bump, Remediation } from "./nodes/remediation.ts";
export { committedGraph } from "./nodes/scan.ts";
export * from "./nodes/shared.ts";
export * as upgrade from "./nodes/upgrade.ts";
export type { Upgrade, UpgradeGoal } from "./nodes/upgrade.ts";
export { type Pom, readPoms, select, textAt } from "./poms.ts";
export { cannot, Interruption, tailOf } from "./refusal.ts";
export { type Ecosystem, ECOSYSTEMS } from "./versions/mod.ts";
