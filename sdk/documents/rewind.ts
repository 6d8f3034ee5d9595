/** Tells an older text of a document from an edit of it. Nothing here parses a header, so a damaged one is no obstacle. */

/** A dated entry of a journal, with its quoted lines. The first group is its time and its actor. */
const ENTRY = /^(- \d{4}-\d\d-\d\dT[\d:.]+Z \*\*[^*\n]*\*\*).*(?:\r?\n {2}>.*)*(?:\r?\n)?/gm;

/** Why `text` is older than `acknowledged`, as a clause, or undefined if it is not. `unversioned` is for no `version`. */
export function rewindOf(acknowledged: string, text: string, unversioned?: number): string | undefined {
  const [was, is] = [counterOf(acknowledged), counterOf(text) ?? unversioned];
  if (was !== undefined && is !== undefined && is < was) return `its version went from ${was} back to ${is}`;
  const missing = entriesMissingFrom(text, acknowledged).length;
  return missing > 0 ? `it lacks ${missing} of its notes and log entries` : undefined;
}

/** `text` without the dated entries that `other` does not have. */
export function withoutEntriesMissingFrom(other: string, text: string): string {
  const missing = new Set(entriesMissingFrom(other, text));
  return text.replace(ENTRY, (entry, _, offset) => missing.has(offset) ? "" : entry);
}

/** The offsets in `source` of the entries that `text` lacks. Time and actor identify one, so its words may be edited. */
function entriesMissingFrom(text: string, source: string): number[] {
  const present = Map.groupBy(text.matchAll(ENTRY), ([, head]) => head);
  return [...source.matchAll(ENTRY)].filter(([, head]) => !present.get(head)?.pop()).map(({ index }) => index);
}

/** The header's `version`. */
export function counterOf(text: string): number | undefined {
  const found = /(?:"version"|^version)\s*:\s*["']?(\d+)/m.exec(text.split("\n## ", 1)[0]!);
  return found ? Number(found[1]) : undefined;
}
