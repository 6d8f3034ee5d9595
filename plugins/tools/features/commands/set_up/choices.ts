/** What `init` is to change: from its flags, from its questions, or as recommended. */
import { didYouMean } from "@orchestra/sdk/base";
import { type Flag, type Invocation, UsageError } from "@orchestra/sdk/cli";
import type { Commands } from "../../../quality/contract.ts";
import { LANDING_MODES, MERGE_STYLES, type ProjectSettings } from "../../contract.ts";
import { REVIEW_POLICIES } from "../../contract/shapes.ts";
import { BOARD_LOCATIONS, type BoardLocation } from "../board_branch.ts";
import { findCommands } from "./find_commands.ts";
import type { RepositoryFacts } from "./repository_facts.ts";

/** Whatever is absent stays as it is. */
export interface Choices {
  settings: Partial<Pick<ProjectSettings, "base" | "worktrees" | "land" | "push" | "merge_style" | "review">>;
  commands: Partial<Commands>;
  board?: BoardLocation;
}

export const SETTING_FLAGS: Record<string, Flag> = {
  base: { value: "BRANCH", help: "Where features land; the default branch is recommended" },
  worktrees: { help: "A claim makes the feature's branch and worktree, as recommended" },
  "no-worktrees": { help: "Agents work in the checkout that they are in" },
  land: { value: "HOW", help: "auto, as recommended; manual; or pull-request" },
  push: { help: "Hand-in and landing push, never by force" },
  "no-push": { help: "Nothing is pushed, as recommended" },
  "merge-style": { value: "STYLE", help: "merge, as recommended; or squash" },
  review: { value: "WHO", help: "person, as recommended; other; or any" },
  check: { value: "COMMAND", help: "A check, repeatable; auto for those found here; or none" },
  setup: { value: "COMMAND", help: "A command that sets up a new worktree, repeatable; auto; or none" },
  copy: { value: "GLOB", help: "Ignored files to copy into a new worktree, repeatable; auto; or none" },
  board: { value: "WHERE", help: "branch, as recommended, for a branch of its own; or tracked, with the code" },
};

export function recommended({ files, git }: RepositoryFacts): Choices {
  const { checks, setup, copy } = findCommands(files);
  if (!git) return { settings: { review: "person" }, commands: { checks } };
  return {
    settings: {
      base: git.defaultBranch,
      worktrees: true,
      land: "auto",
      push: false,
      merge_style: "merge",
      review: "person",
    },
    commands: { checks, setup, copy },
    board: git.recommendedBoard,
  };
}

export function flagged({ has, text, texts }: Invocation, { files, git }: RepositoryFacts): Choices {
  function oneOf<Value extends string>(flag: string, values: readonly Value[]): Value | undefined {
    const given = text(flag)?.trim().toLowerCase();
    if (given === undefined || values.includes(given as Value)) return given as Value | undefined;
    throw new UsageError(`--${flag} takes one of ${values.join(", ")}, not "${given}".${didYouMean(given, values)}`);
  }
  function toggle(flag: string): boolean | undefined {
    if (has(flag) && has(`no-${flag}`)) throw new UsageError(`Give --${flag} or --no-${flag}, not both`);
    return has(flag) || (has(`no-${flag}`) ? false : undefined);
  }
  function list<Item>(flag: string, found: Item[], itemOf: (text: string) => Item): Item[] | undefined {
    if (!has(flag)) return undefined;
    return [...new Set(texts(flag))].flatMap((each) => each === "none" ? [] : each === "auto" ? found : [itemOf(each)]);
  }

  const found = findCommands(files);
  const choices = {
    settings: defined({
      base: text("base"),
      worktrees: toggle("worktrees"),
      land: oneOf("land", LANDING_MODES),
      push: toggle("push"),
      merge_style: oneOf("merge-style", MERGE_STYLES),
      review: oneOf("review", REVIEW_POLICIES),
    }),
    commands: defined({
      checks: list("check", found.checks, (command) => ({ name: command.slice(0, 100), command })),
      setup: list("setup", found.setup, String),
      copy: list("copy", found.copy, String),
    }),
    board: oneOf("board", BOARD_LOCATIONS),
  };
  const needsGit = choices.board === "branch" ? "board branch" : ["worktrees", "base", "push"].find(has);
  if (needsGit && !git) throw new UsageError(`--${needsGit} needs a git repository`);
  return choices;
}

/** `over` wins wherever it says anything. */
export function combine(under: Choices, over: Choices): Choices {
  return {
    settings: { ...under.settings, ...over.settings },
    commands: { ...under.commands, ...over.commands },
    board: over.board ?? under.board,
  };
}

function defined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
