import { oneLine } from "@orchestra/sdk";
import { fold } from "@orchestra/sdk/base";
import { DocumentError, formatMeta, readHeader, setFields, timestamp } from "@orchestra/sdk/documents";
import { LANDING_MODES, MERGE_STYLES, type ProjectSettings, REVIEW_POLICIES } from "../contract.ts";
import { asSpelledIn, byPlainName, offsetOfField, textField } from "./fields.ts";
import { checkForSlips } from "./settings_slips.ts";

export interface Settings extends ProjectSettings {
  name: string;
  description?: string;
}

export function defaultSettings(name: string): Settings {
  return {
    name,
    review: "any",
    context_budget: 180_000,
    claim_minutes: 30,
    worktrees: false,
    land: "manual",
    push: false,
    merge_style: "merge",
  };
}

/** Reads a project's document. A setting that cannot be understood throws, since a guess could open a gate. */
export function parseSettings(slug: string, text: string): Settings {
  const header = readHeader(text);
  checkForSlips(text, header);
  const fields = byPlainName(header.fields);
  const field = (name: string): string | undefined => textField(fields.get(name)?.value);
  const mistake = (name: string, rule: string): DocumentError =>
    DocumentError.at(
      text,
      offsetOfField(text, name),
      `${name} must be ${rule}, not ${JSON.stringify(fields.get(name)?.value ?? "")}`,
    );
  const number = (name: string): number | undefined => {
    if (fields.get(name)?.value === undefined) return undefined;
    const value = Number(field(name));
    if (value >= 0) return value || undefined;
    throw mistake(name, "a number");
  };
  const choice = <Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined => {
    if (!fields.has(name)) return undefined;
    const chosen = choices.find((each) => each === fold(String(fields.get(name)!.value)));
    if (chosen) return chosen;
    throw mistake(name, `one of ${choices.join(", ")}`);
  };
  const isOn = (name: string): boolean => choice(name, ["true", "false"]) === "true";
  const defaults = defaultSettings(slug);
  return {
    name: field("name") ?? slug,
    description: field("description"),
    review: choice("review", REVIEW_POLICIES) ?? defaults.review,
    context_budget: number("context_budget") ?? defaults.context_budget,
    claim_minutes: number("claim_minutes") ?? defaults.claim_minutes,
    max_in_progress: number("max_in_progress"),
    max_per_assignee: number("max_per_assignee"),
    base: field("base"),
    worktrees: isOn("worktrees"),
    land: choice("land", LANDING_MODES) ?? defaults.land,
    push: isOn("push"),
    merge_style: choice("merge_style", MERGE_STYLES) ?? defaults.merge_style,
  };
}

export function newProjectText(slug: string, { name, description }: Pick<Settings, "name" | "description">): string {
  const header = formatMeta({ type: "project", slug, name, description, version: 1, created_at: timestamp() });
  return `${header}\n# ${oneLine(name)}\n`;
}

/** A change counts `version` up, by which the store tells an editor's stale buffer from an edit by hand. */
export function withSettings(text: string, changes: Partial<Settings>): string {
  const { fields } = readHeader(text);
  const changed = setFields(text, asSpelledIn(fields, changes));
  const version = fields.version ?? 0;
  // Any other `version`, such as "1.2", is the user's own field.
  return changed !== text && Number.isInteger(version) ? setFields(changed, { version: Number(version) + 1 }) : changed;
}
