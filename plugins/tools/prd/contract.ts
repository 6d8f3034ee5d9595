/** What `tools.prd` offers. */
import { defineEvents, defineTools, oneLine, pageInput, pageOutput, v } from "@orchestra/sdk/contract";
import { featureId, projectInput, STATUSES } from "../features/contract.ts";

export const line = (maxLength: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.maxLength(maxLength), v.transform(oneLine), v.nonEmpty("it must not be empty"));
const question = v.object({
  section: v.pipe(line(60), v.regex(/[^#:\s]$/, "it must not end with # or a colon")),
  question: line(600),
  required: v.optional(v.boolean()),
});

const prdInput = {
  prd: v.optional(v.pipe(v.string(), v.maxLength(200), v.description("Its name; needed only among several"))),
  ...projectInput,
};

const answer = v.pipe(
  v.string(),
  v.maxLength(200_000),
  v.check((text) => text.trim() !== "" && !text.includes("\0"), "it must be some text; skip_prd_question gives none"),
);

const whole = (least: number): v.GenericSchema<number> => v.pipe(v.number(), v.integer(), v.minValue(least));
const name = line(100);
export const questions = v.pipe(
  v.array(question),
  v.maxLength(25),
  v.check(
    (all) => new Set(all.map(({ section }) => section.toLowerCase())).size === all.length,
    "each question needs a section of its own",
  ),
);

export type Question = v.InferOutput<typeof question>;

const summary = v.object({
  prd: v.string(),
  title: v.string(),
  status: v.picklist(["abandoned", "interviewing", "complete"]),
});

const session = v.object({
  ...summary.entries,
  path: v.string(),
  sections: v.array(v.string()),
  skipped: v.array(v.string()),
  total: v.number(),
  answered: v.number(),
  question: v.nullable(
    v.object({
      number: v.number(),
      ...question.entries,
      answer: v.optional(v.string()),
      answer_abridged: v.optional(v.boolean()),
    }),
  ),
  next: v.optional(v.string()),
});
export type PrdSession = v.InferOutput<typeof session>;

const phases = v.object({
  prd: v.string(),
  phases: v.array(
    v.object({
      phase: v.number(),
      total: v.number(),
      done: v.number(),
      requirements: v.array(
        v.object({
          id: v.optional(v.string()),
          title: v.string(),
          feature: v.optional(v.string()),
          status: v.optional(v.picklist(STATUSES)),
        }),
      ),
    }),
  ),
  ...pageOutput,
});
export type PhasePage = v.InferOutput<typeof phases>;

const generated = v.object({
  created: v.array(v.object({ id: v.string(), requirement: v.optional(v.string()) })),
  existing: v.number(),
  /** Features whose requirement is no longer in the PRD. */
  orphaned: v.array(v.string()),
  /** Features whose title or criteria are not those of their requirement. They are left as they are. */
  differing: v.array(v.string()),
  warnings: v.array(v.string()),
});
export type GeneratedBacklog = v.InferOutput<typeof generated>;

const namedTemplate = v.object({
  template: v.object({ name: v.string(), description: v.optional(v.string()), questions: v.array(question) }),
});

/** The interview's tools that take nothing but the PRD. */
function step(description: string) {
  return { description, effect: "write", role: "agent", input: v.object(prdInput), output: session } as const;
}

export const prdTools = defineTools({
  start_prd_session: {
    description: "Begin an interview that writes a product requirements document (PRD). Returns its first question.",
    effect: "write",
    role: "agent",
    input: v.object({ title: line(200), template: v.optional(line(100), "default"), ...projectInput }),
    output: session,
  },
  answer_prd_question: {
    description: "Answer the PRD's present question and get the next. With section, write or replace that one instead.",
    effect: "write",
    role: "agent",
    input: v.object({ answer, section: v.optional(line(60)), ...prdInput }),
    output: session,
  },
  skip_prd_question: {
    ...step("Leave the PRD's present question as it is, and get the next. With section, only if it is that one."),
    input: v.object({ section: v.optional(line(60)), ...prdInput }),
  },
  back_prd_question: {
    ...step("Return to the PRD's previous question, or to that of section. Its answer stays until it is replaced."),
    input: v.object({ section: v.optional(line(60)), ...prdInput }),
  },
  abandon_prd_session: step("Give up a PRD. Its document stays, and answering a section by name takes it up again."),
  get_prd_session: {
    description: "Where a PRD's interview stands, and its present question.",
    effect: "read",
    role: "viewer",
    input: v.object(prdInput),
    output: session,
  },
  list_prds: {
    description: "List the project's product requirements documents (PRDs).",
    effect: "read",
    role: "viewer",
    input: v.object({ ...projectInput, ...pageInput }),
    output: v.object({ prds: v.array(summary), ...pageOutput, warnings: v.optional(v.array(v.string())) }),
  },
  preview_prd: {
    description: "A PRD as Markdown. A long one continues at next_offset.",
    effect: "read",
    role: "viewer",
    input: v.object({ offset: v.optional(whole(0)), ...prdInput }),
    output: v.object({ prd: v.string(), title: v.string(), markdown: v.string(), next_offset: v.optional(v.number()) }),
  },
  validate_prd: {
    description: "Name everything that a PRD lacks before it can become a backlog.",
    effect: "read",
    role: "viewer",
    input: v.object(prdInput),
    output: v.object({
      prd: v.string(),
      valid: v.boolean(),
      missing: v.array(v.string()),
      total: v.number(),
      empty_optional_sections: v.array(v.string()),
    }),
  },
  split_prd: {
    description:
      "Sort a PRD's requirements into phases, each after those that it needs, and mark them in the document. Those that have a phase keep it, unless redo is given.",
    effect: "write",
    role: "agent",
    input: v.object({ max_per_phase: v.optional(whole(1)), redo: v.optional(v.boolean()), ...prdInput, ...pageInput }),
    output: phases,
  },
  list_prd_phases: {
    description: "A PRD's phases, with each requirement's feature and its status. A page counts requirements.",
    effect: "read",
    role: "viewer",
    input: v.object({ ...prdInput, ...pageInput }),
    output: phases,
  },
  generate_backlog: {
    description:
      "Turn a PRD's requirements into features, with criteria and dependencies. Running it again adds only new ones.",
    effect: "write",
    role: "agent",
    input: v.object({
      phase: v.optional(v.pipe(whole(1), v.description("Only this phase and those before it"))),
      status: v.optional(v.picklist(["todo", "backlog"])),
      ...prdInput,
    }),
    output: v.object({ prd: v.string(), ...generated.entries }),
  },
  save_prd_template: {
    description: "Save questions as a template for PRD interviews: those given, or else those of a PRD.",
    effect: "write",
    role: "agent",
    input: v.object({
      name,
      description: v.optional(line(300)),
      questions: v.optional(questions),
      ...prdInput,
    }),
    output: namedTemplate,
  },
  list_prd_templates: {
    description: "List the templates for PRD interviews.",
    effect: "read",
    role: "viewer",
    input: v.object({ ...projectInput, ...pageInput }),
    output: v.object({
      templates: v.array(v.object({ name: v.string(), built_in: v.boolean(), description: v.optional(v.string()) })),
      ...pageOutput,
    }),
  },
  load_prd_template: {
    description: "A PRD template's questions. start_prd_session takes its name.",
    effect: "read",
    role: "viewer",
    input: v.object({ name, ...projectInput }),
    output: namedTemplate,
  },
  get_agent_briefing: {
    description:
      "What an agent needs for one feature: its criteria, review notes, dependencies, branch, checks and PRD.",
    effect: "read",
    role: "viewer",
    input: v.object({
      id: featureId,
      max_tokens: v.optional(v.pipe(v.number(), v.integer(), v.minValue(100))),
      ...projectInput,
    }),
    output: v.object({
      id: v.string(),
      briefing: v.string(),
      tokens: v.number(),
      file_tokens: v.number(),
      shortened: v.number(),
    }),
  },
});

export const prdEvents = defineEvents({ "prd.updated": v.object({ project: v.string(), prd: v.string() }) });
