import { asAgent, type Command, dim, JSON_FLAG, plain, print, printJson, PROJECT_FLAG } from "@orchestra/sdk/cli";
import { openIds } from "./completers.ts";
import { drawBody, headingOf } from "./feature_view.ts";
import { findFeature } from "./projects.ts";
import { standingOf } from "./standing.ts";

export default {
  usage: "ID",
  arity: [1, 1],
  complete: openIds,
  flags: { ...PROJECT_FLAG, ...JSON_FLAG },
  async run({ place, positionals: [id], has, text }) {
    const { feature, standing } = await asAgent(place, undefined, async (host) => {
      const { project, feature } = await findFeature(host, id!, text("project"));
      return { feature, standing: await standingOf(host, project) };
    });
    if (has("json")) return printJson({ feature, landing: standing.landings.get(feature.id) });
    print(`${headingOf(feature, standing)}\n\n${drawBody(feature.body)}\n\n${dim(plain(feature.path))}`);
  },
} satisfies Command;
