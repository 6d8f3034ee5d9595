import { resolve } from "node:path";
import { counted } from "@orchestra/sdk/base";
import {
  asUser,
  type Command,
  cyan,
  dim,
  type Invocation,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  PROJECT_FLAG,
  table,
  UsageError,
  withEditor,
} from "@orchestra/sdk/cli";
import { features, type FeatureSummary, type PlannedFeature } from "../contract.ts";
import { printWarnings } from "./feature_view.ts";
import { FIELD_FLAGS, fieldsOf } from "./flags.ts";
import { soleProject } from "./projects.ts";

export default {
  usage: "TITLE | --from FILE",
  arity: [0, Infinity],
  flags: {
    ...FIELD_FLAGS,
    "edit": { short: "e", help: "Write it in your editor" },
    "from": { value: "FILE", help: "Add every feature of a Markdown list or plan; - reads standard input" },
    "dry-run": { help: "With --from: show what would be added" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  async run(invocation) {
    const { positionals, has } = invocation;
    const title = positionals.join(" ");
    if (has("from")) {
      const stray = title ? "a title" : ["edit", "description"].filter(has).map((flag) => `--${flag}`)[0];
      if (stray) throw new UsageError(`Give ${stray} or --from, not both`);
      return await addPlan(invocation);
    }
    if (has("dry-run")) throw new UsageError("--dry-run needs --from");
    if (!title && !has("edit")) {
      throw new UsageError(`Give a title, as in: orchestra add "Sign in". Or --edit, or --from`);
    }
    const [feature] = has("edit")
      ? await addInEditor(invocation, title)
      : await create(invocation, [{ ...fieldsOf(invocation), title }]);
    if (has("json")) printJson({ feature });
    else print(`Added ${cyan(feature!.id)}: ${plainLine(feature!.title)}`);
  },
} satisfies Command;

function create({ place, text }: Invocation, plan: PlannedFeature[]): Promise<FeatureSummary[]> {
  return asUser(place, async (host) => {
    const project = await soleProject(host, text("project"));
    return (await host.call(features.create_features, { project, features: plan })).features;
  });
}

async function addInEditor(invocation: Invocation, title: string): Promise<FeatureSummary[]> {
  const { formText, parseForm } = await import("./feature_form.ts");
  const { description = "", criteria = [], labels = [], depends_on = [], ...fields } = fieldsOf(invocation);
  // Nobody should write a feature, only to be asked which project it is for.
  await asUser(invocation.place, (host) => soleProject(host, invocation.text("project")));
  const boxes = criteria.map((text) => ({ text, done: false }));
  const draft = formText({ ...fields, title, description, labels, depends_on, criteria: boxes });
  return await withEditor(new Map([["feature.md", draft]]), ([saved]) => {
    const form = parseForm("feature.md", saved!);
    if (!form.title) throw new Error("Nothing was added, as the feature has no title");
    return create(invocation, [{ ...form, criteria: form.criteria.map(({ text }) => text) }]);
  });
}

async function addPlan(invocation: Invocation): Promise<void> {
  const { cwd, text, has } = invocation;
  const { readPlan } = await import("./plan_file/read_plan.ts");
  const file = text("from")!;
  const { plan, left_out } = await readPlan(file === "-" ? undefined : resolve(cwd, file), fieldsOf(invocation));
  const added = has("dry-run") ? undefined : await create(invocation, plan);
  if (has("json")) return printJson({ features: added ?? plan, left_out });

  const names = new Map(plan.map(({ key }, index) => [key, added?.[index]?.id ?? key!]));
  const depths = new Map<string | undefined, number>();
  const rows = plan.map(({ key, title, parent, criteria = [], depends_on = [], priority, milestone, status }) => {
    depths.set(key, (depths.get(parent) ?? -1) + 1);
    const after = depends_on.length > 0 && `after ${depends_on.map((each) => names.get(each) ?? each).join(", ")}`;
    const boxes = criteria.length > 0 && counted(criteria.length, "criterion", "criteria");
    const facts = [status, priority, milestone, boxes, after].filter(Boolean).join(" · ");
    return [cyan(names.get(key)!), "  ".repeat(depths.get(key)!) + plainLine(title), dim(plainLine(facts))];
  });
  print(`${table(rows, { indent: "  ", flexible: 1 })}\n`);
  print(`${added ? "Added" : "Would add"} ${counted(plan.length, "feature")}.`);
  printWarnings(left_out);
}
