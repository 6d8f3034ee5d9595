/** Says who did what in a commit of the board. */
import { oneLine } from "@orchestra/sdk";
import { BOARD_CHANGED } from "@orchestra/sdk/storage";

/** A commit of more changes than this, as after an import, lists only the first. */
const MAX_LINES = 200;

/** What was done to each file since its last commit. Files are named from the top of the board. */
export class PendingChanges {
  readonly #writers = new Map<string, Set<string>>();
  readonly #steps = new Map<string, string[]>();

  /** Takes in the store's report of its writers, or a feature's step. */
  note({ topic, data }: { topic: string; data: Record<string, unknown> }): void {
    if (topic === BOARD_CHANGED) {
      for (const [path, name] of Object.entries(data.writers as Record<string, string>)) {
        this.#writers.getOrInsert(path.slice("projects/".length), new Set()).add(name);
      }
      return;
    }
    const file = `${data.project}/features/${(data.feature as { id: string }).id}.md`;
    this.#steps.getOrInsert(file, []).push(`${data.actor} moved ${nameOf(file)} to ${data.to}`);
  }

  has(file: string): boolean {
    return this.#writers.has(file);
  }

  /** The lines about a file, which is then forgotten. */
  take(file: string, verb: "created" | "updated" | "deleted"): string[] {
    const writers = [...this.#writers.get(file) ?? []].join(", ");
    const steps = this.#steps.get(file) ?? [];
    this.#writers.delete(file);
    this.#steps.delete(file);
    if (verb === "updated" && steps.length > 0 && !writers.includes(", ")) return steps;
    return [writers ? `${writers} ${verb} ${nameOf(file)}` : `${nameOf(file)} was ${verb} outside Orchestra`, ...steps];
  }
}

export function commitMessage(changes: string[][]): string {
  const lines = changes.flat().map((line) => oneLine(line));
  if (lines.length === 1) return lines[0]!;
  return `${lines[0]}, and ${lines.length - 1} more\n\n${lines.slice(0, MAX_LINES).join("\n")}`;
}

function nameOf(file: string): string {
  return file.replace(/\/features\/(.+)\.md$/, "/$1");
}
