/** Fields for a tool's JSON Schema. Each holds text, which becomes an argument when the form is sent. */
import type { JSX } from "preact";
import { messageOf } from "@orchestra/sdk/base";
import { SelectField, TextField } from "../../components/form.tsx";
import { linesOf } from "../../components/lists.ts";
import { Problem } from "../../components/page.tsx";

export interface Schema {
  type?: string;
  description?: string;
  format?: string;
  writeOnly?: boolean;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** A schema does not say which texts are long. */
const PROSE = /description|evidence|note|reason|text|content|body|prompt/;
const SECRET = /secret|token(?!s)|passw|passphrase|credential|authorization|cookie|key$|^(env|headers)$/i;

interface SchemaFieldProps {
  name: string;
  schema: Schema;
  required?: boolean;
  value: string;
  onInput(text: string): void;
}

/** A field, and under it what was wrong with its value. */
export function SchemaField({ problem, ...field }: SchemaFieldProps & { problem?: string }): JSX.Element {
  return (
    <div class="stack" data-wrong={problem !== undefined}>
      <Control {...field} />
      <Problem message={problem} />
    </div>
  );
}

function Control({ name, schema, ...field }: SchemaFieldProps): JSX.Element {
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum?.map(String);
  const form = isList(schema) ? "One a line" : isScalar(schema) ? schema.type !== "string" && schema.type : "JSON";
  const hint = [field.required && "Required", !choices && form, schema.description].filter(Boolean).join(" · ");
  if (!choices) {
    // Any text may have several lines, which a one-line field would join.
    const rows = !isScalar(schema) || PROSE.test(name) ? 3 : schema.type === "string" ? 1 : undefined;
    return <TextField label={name} hint={hint} rows={rows} {...field} />;
  }
  return (
    <SelectField
      label={name}
      hint={hint}
      none=""
      options={choices}
      value={field.value}
      onChange={field.onInput}
    />
  );
}

/** The texts of the fields that hold no secret, by their name or their schema. */
export function withoutSecrets({ properties = {} }: Schema, texts: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).filter(([name]) => !isSecret(name, properties[name] ?? {})));
}

function isSecret(name: string, { format, writeOnly, items, properties = {} }: Schema): boolean {
  if (SECRET.test(name) || format === "password" || writeOnly) return true;
  return (items && isSecret(name, items)) || Object.entries(properties).some((field) => isSecret(...field));
}

/** An empty field is an argument left out. */
export function argumentsOf({ properties = {} }: Schema, texts: Record<string, string>): object {
  return Object.fromEntries(
    Object.entries(properties).filter(([name]) => texts[name]).map(([name, schema]) => {
      try {
        return [name, valueOf(schema, texts[name]!)];
      } catch (error) {
        const { type } = isList(schema) ? schema.items! : schema;
        if (type === "number" || type === "integer") {
          throw new Error(`The argument "${name}" takes numbers, such as 20`);
        }
        throw new Error(`The argument "${name}" must be JSON: ${messageOf(error)}`);
      }
    }),
  );
}

function valueOf(schema: Schema, text: string): unknown {
  if (isList(schema)) return linesOf(text).map((line) => valueOf(schema.items!, line));
  return schema.type === "string" || schema.enum?.includes(text) ? text : JSON.parse(text);
}

function isScalar({ type = "" }: Schema): boolean {
  return ["string", "number", "integer", "boolean"].includes(type);
}

function isList({ type, items }: Schema): boolean {
  return type === "array" && items !== undefined && isScalar(items);
}
