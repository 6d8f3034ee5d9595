/** The formats of the files in which coding agents list their MCP servers. */
import { parse as parseToml, TomlError } from "smol-toml";
import type { Launch } from "@orchestra/sdk/cli";
import { DocumentError, lineEndOf } from "@orchestra/sdk/documents";
import { readSection, withValue } from "../../../_clients/json_settings.ts";

export interface EntryFormat {
  /** The entry for Orchestra, if the text has one. Throws a `DocumentError` if the text cannot be read. */
  read(text: string): Partial<Launch> | undefined;
  /** The text with an entry that runs `launch`. All else stays as it was, the user's settings in the entry included. */
  write(text: string, launch: Launch): string;
}

type Fields = Record<string, unknown>;

/** Servers are listed under `key`, and an entry gets those of `defaults` that it lacks. */
export function jsonFormat(key: string, defaults: Fields = {}): EntryFormat {
  return {
    read: (text) => readJsonEntry(text, key),
    write: (text, launch) => writeJsonEntry(text, key, { ...defaults, ...readJsonEntry(text, key), ...launch }),
  };
}

/** OpenCode keeps a program and its arguments in one list. */
export function openCodeFormat(): EntryFormat {
  // OpenCode adds this line to a file that lacks it, which would leave the checkout changed.
  const empty = `{\n  "$schema": "https://opencode.ai/config.json"\n}\n`;
  return {
    read(text) {
      const entry = readJsonEntry(text, "mcp");
      return entry && (Array.isArray(entry.command) ? { command: entry.command[0], args: entry.command.slice(1) } : {});
    },
    write: (text, { command, args }) =>
      writeJsonEntry(text || empty, "mcp", {
        type: "local",
        ...readJsonEntry(text, "mcp"),
        command: [command, ...args],
      }),
  };
}

function readJsonEntry(text: string, key: string): Fields | undefined {
  return readSection(text, key).orchestra as Fields | undefined;
}

function writeJsonEntry(text: string, key: string, entry: Fields): string {
  const present = readJsonEntry(text, key);
  // Going in first, a value has no earlier line to add a comma to or to reformat.
  if (!present) return withValue(text, [key, "orchestra"], entry, { first: true });
  return changedFields(present, entry)
    .reduce((edited, [name, value]) => withValue(edited, [key, "orchestra", name], value, { first: true }), text);
}

function changedFields(present: Fields, wanted: object): [name: string, value: unknown][] {
  return Object.entries(wanted).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(present[name]));
}

/** The table of Orchestra's entry, up to the next one. */
const TABLE = /^[ \t\ufeff]*\[\s*mcp_servers\s*\.\s*["']?orchestra["']?\s*\].*$[^]*?(?=^[ \t]*\[[^"'\d]|(?![^]))/m;
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
const VALUE = String.raw`(?:${STRING}|\[(?:${STRING}|#.*\n|[^\]"'#])*\])`;

/** Codex's file, which gets those of the top-level `defaults` that it lacks. */
export function tomlFormat(defaults: Record<string, number>): EntryFormat {
  const read = (text: string): Partial<Launch> | undefined => Object(settingsIn(text).mcp_servers).orchestra;
  return {
    read,
    write(text, launch) {
      const present = read(text);
      const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
      const missing = Object.entries(defaults).filter(([name]) => !(name in settingsIn(text)));
      // Only the start of the file is sure to be outside every table.
      const start = missing.map(([name, value]) => `${name} = ${value}${lineEndOf(text)}`).join("");
      const body = start + text.slice(mark.length);
      if (!present) return mark + withTable(body, launch);
      const withField = (table: string, [name, value]: [string, unknown]): string =>
        table.replace(new RegExp(String.raw`(?<=^\s*${name}\s*=\s*)${VALUE}`, "m"), () => JSON.stringify(value));
      return mark + body.replace(TABLE, (table) => changedFields(present, launch).reduce(withField, table));
    },
  };
}

function settingsIn(text: string): Fields {
  try {
    return parseToml(text.replace(/^\ufeff/, ""));
  } catch (error) {
    throw error instanceof TomlError ? new DocumentError("it is not valid TOML", error.line) : error;
  }
}

function withTable(text: string, { command, args }: Launch): string {
  if (/^[ \t]*mcp_servers\s*=/m.test(text)) {
    throw new Error("mcp_servers is an inline table, which TOML lets nothing extend");
  }
  const lines = ["[mcp_servers.orchestra]", `command = ${JSON.stringify(command)}`, `args = ${JSON.stringify(args)}`];
  const gap = text === "" ? [] : text.endsWith("\n") ? [""] : ["", ""];
  return text + [...gap, ...lines, ""].join(lineEndOf(text));
}
