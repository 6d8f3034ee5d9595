import { messageOf } from "@orchestra/sdk/base";
import {
  asUser,
  type Command,
  JSON_FLAG,
  plain,
  plainLine,
  print,
  printJson,
  printProgress,
  PROJECT_FLAG,
  yellow,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import { git } from "../../git/contract.ts";
import type { FeatureSummary } from "../contract.ts";
import { idsIn } from "./completers.ts";
import { findFeatures, inProjects } from "./projects.ts";
import { queryFeatures } from "./query.ts";

export interface Outcome {
  message: string;
  /** The commit of the base that brought it in. */
  landed?: string;
  failure?: boolean;
}

export default {
  usage: "[ID...]",
  arity: [0, Infinity],
  complete: idsIn(["approved"]),
  flags: {
    commit: { value: "HASH", help: "Land only this commit, which you have read" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  run: ({ place, positionals, text, has }) =>
    asUser(place, async (host) => {
      const chosen = positionals.length > 0
        ? [await findFeatures(host, positionals, text("project"))]
        : await inProjects(host, text("project"), async (project) => ({
          project,
          found: (await queryFeatures(host, { project, status: ["approved"] })).features,
        }));
      const outcomes = [];
      for (const { project, found } of chosen) {
        for (const { id } of inDependencyOrder(found)) {
          const outcome = await land(host, project, id, text("commit"));
          outcomes.push({ project, id, ...outcome });
          if (!has("json")) print(outcome.failure ? yellow(outcome.message) : outcome.message);
        }
      }
      if (has("json")) printJson({ features: outcomes });
      else if (outcomes.length === 0) print("No approved feature waits to land.");
      return outcomes.some(({ failure }) => failure) ? 1 : 0;
    }),
} satisfies Command;

/** Lands one feature, and waits for that. */
export async function land(host: Host, project: string, id: string, read?: string): Promise<Outcome> {
  try {
    const args = { project, id, commit: read };
    const { base, commit, merged } = await host.call(git.merge_feature, args, { onProgress: printProgress });
    const where = commit ? `it landed on ${plainLine(base)} as ${commit}` : `${plainLine(base)} has its code`;
    return { message: `${id} is ${merged ? "now " : ""}done: ${where}.`, landed: commit };
  } catch (error) {
    return { message: plain(messageOf(error)), failure: true };
  }
}

function* inDependencyOrder(features: FeatureSummary[]): Generator<FeatureSummary> {
  const left = new Map(features.map((feature) => [feature.id, feature]));
  while (left.size > 0) {
    const [first] = left.values();
    const next = left.values().find(({ blocked_by }) => !blocked_by.some((id) => left.has(id))) ?? first!;
    left.delete(next.id);
    yield next;
  }
}
