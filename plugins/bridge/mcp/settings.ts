import { v } from "@orchestra/sdk";

const texts = v.optional(
  v.record(v.string(), v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String))),
  {},
);

/** The `config` of a bridge's entry. */
export const settings = v.object({
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string()), []),
  env: texts,
  url: v.optional(v.string()),
  headers: texts,
  prefix: v.optional(v.string()),
});
export type Settings = v.InferOutput<typeof settings>;
