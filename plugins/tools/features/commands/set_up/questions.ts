/** The questions of `init` on a terminal. Enter takes the answer in brackets, and a flag answers its own question. */
import { OrchestraError } from "@orchestra/sdk/base";
import { print } from "@orchestra/sdk/cli";
import { LANDING_MODES } from "../../contract.ts";
import { REVIEW_POLICIES } from "../../contract/shapes.ts";
import { BOARD_LOCATIONS } from "../board_branch.ts";
import { type Choices, combine } from "./choices.ts";
import { describeCommands } from "./set_up_project.ts";

/** `usual` is what Enter chooses, and `given` what the flags have. What `usual` lacks is not asked. */
export function askAbout(usual: Choices, given: Choices): Choices {
  const choices = combine(usual, given);
  const { settings } = choices;
  if (settings.review && !given.settings.review) {
    const question = "Who approves an agent's work: any agent, an other agent, or a person?";
    settings.review = choose(question, REVIEW_POLICIES, settings.review);
  }
  if (settings.worktrees !== undefined && given.settings.worktrees === undefined) {
    settings.worktrees = agree("Give each feature a branch and a worktree of its own?", settings.worktrees);
  }
  if (settings.land && !given.settings.land) {
    const question = "How does approved work land: when asked, by the merge queue, or on GitHub?";
    settings.land = choose(question, LANDING_MODES, settings.land);
  }
  const found = Object.fromEntries(Object.entries(usual.commands).filter(([key]) => !(key in given.commands)));
  if (describeCommands(found)) {
    print(`Found in this repository:\n${describeCommands(found)}`);
    if (!agree("Let Orchestra run these as you?", true)) choices.commands = given.commands;
  }
  if (usual.board && !given.board) {
    const question = "Is the board committed on a branch of its own, or tracked with the code?";
    choices.board = choose(question, BOARD_LOCATIONS, usual.board);
  }
  return choices;
}

function agree(question: string, usual: boolean): boolean {
  return choose(question, ["yes", "no"], usual ? "yes" : "no") === "yes";
}

/** Any start of an answer that fits no other will do. */
function choose<Value extends string>(question: string, values: readonly Value[], usual: Value): Value {
  const offer = values.map((value) => value === usual ? `[${value}]` : value).join(" / ");
  while (true) {
    const answer = prompt(`${question} ${offer}:`)?.trim().toLowerCase();
    if (answer === undefined) throw new OrchestraError("cancelled", "Set-up was stopped, and no setting has changed");
    if (answer === "") return usual;
    const fitting = values.filter((value) => value.startsWith(answer));
    if (fitting.length === 1) return fitting[0]!;
  }
}
