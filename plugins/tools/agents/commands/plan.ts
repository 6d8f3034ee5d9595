import { resolve } from "node:path";
import { type Host, OrchestraError } from "@orchestra/sdk";
import { MAX_PAGE_ITEMS, pagesOf } from "@orchestra/sdk/base";
import {
  asPerson,
  bold,
  type Command,
  dim,
  type Invocation,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  printProgress,
  PROJECT_FLAG,
  refuseAgentShell,
  UsageError,
} from "@orchestra/sdk/cli";
import { type FeatureDetails, features } from "../../features/contract.ts";
import { agents } from "../contract.ts";

const WAITING = "They wait in the backlog. Edit or delete any, and accept the rest";

export default {
  usage: "TEXT | FILE",
  arity: [0, Infinity],
  flags: {
    with: { value: "NAME", help: "The coding agent that plans; by default the first that is installed" },
    accept: { value: "LABEL", help: "Accept the features of an earlier plan" },
    yes: { short: "y", help: "Accept the features without asking" },
    ...PROJECT_FLAG,
    ...JSON_FLAG,
  },
  run(invocation) {
    const { place, positionals, text, has } = invocation;
    refuseAgentShell("plan");
    const earlier = text("accept");
    if (Boolean(earlier) === positionals.length > 0) {
      throw new UsageError("Give an idea, a file that holds one, or --accept");
    }
    return asPerson(place, async (host) => {
      const { project, label } = earlier ? { project: text("project"), label: earlier } : await plan(host, invocation);
      const proposed = await proposedUnder(host, project, label);
      if (proposed.length === 0) {
        throw new OrchestraError(
          "not_found",
          earlier ? `No feature in the backlog has the label ${label}` : "The planner proposed nothing",
        );
      }
      if (!has("json")) print(proposed.map(draw).join("\n"));
      const mayAsk = !has("json") && Deno.stdin.isTerminal();
      const accepted = Boolean(earlier) || has("yes") || (mayAsk && confirm(`Accept these ${proposed.length}?`));
      for (const { id } of accepted ? proposed : []) await host.call(features.advance_feature, { project, id });
      if (has("json")) printJson({ label, accepted, features: proposed.map(({ id, title }) => ({ id, title })) });
      else if (accepted) print(`Accepted. "orchestra work --label ${label}" builds them.`);
      else print(`${WAITING} with "orchestra plan --accept ${label}".`);
    });
  },
} satisfies Command;

function plan(host: Host, { cwd, positionals, text }: Invocation): Promise<{ project: string; label: string }> {
  const idea = ideaIn(positionals.join(" "), cwd);
  const args = { project: text("project"), idea, with: text("with"), environment: Deno.env.toObject() };
  return host.call(agents.plan_work, args, {
    onProgress: ({ message }) => Deno.stderr.isTerminal() && printProgress({ message: message.slice(0, 100) }),
  });
}

/** One word that ends like a file's name is a file, so a mistyped one is never sent to the planner as an idea. */
function ideaIn(text: string, cwd: string): string {
  try {
    return Deno.readTextFileSync(resolve(cwd, text));
  } catch {
    if (!/^\S+\.\w{1,4}$/.test(text)) return text;
    throw new OrchestraError("not_found", `Cannot read the file ${text}`);
  }
}

async function proposedUnder(host: Host, project: string | undefined, label: string): Promise<FeatureDetails[]> {
  const found: FeatureDetails[] = [];
  const args = { project, label, status: "backlog", limit: MAX_PAGE_ITEMS } as const;
  for await (const page of pagesOf((cursor) => host.call(features.list_features, { ...args, cursor }))) {
    for (const { id } of page.features) {
      found.push((await host.call(features.get_feature, { project, id, full: true })).feature);
    }
  }
  return found;
}

function draw({ id, title, depends_on, criteria, files = [] }: FeatureDetails): string {
  const after = depends_on.length > 0 && `after ${depends_on.join(", ")}`;
  const notes = [after, files.join(", ")].filter(Boolean).join("; ");
  const heading = `${bold(id)} ${plainLine(title)} ${dim(plainLine(notes))}`.trimEnd();
  return [heading, ...criteria.map(({ text }) => `  - ${plainLine(text)}`)].join("\n");
}
