import { counted, MAX_PAGE_ITEMS, messageOf, pagesOf } from "@orchestra/sdk/base";
import {
  asAgent,
  asPerson,
  type Command,
  dim,
  green,
  JSON_FLAG,
  plainLine,
  print,
  printJson,
  red,
  refuseAgentShell,
  UsageError,
} from "@orchestra/sdk/cli";
import type { Host } from "@orchestra/sdk/client";
import type { Place } from "@orchestra/sdk/local";
import { board } from "../../board/contract.ts";
import { features, type Finding } from "../contract.ts";
import { projectsOf } from "./projects.ts";
import { checkSetUp } from "./set_up/check_set_up.ts";

export default {
  flags: {
    fix: { help: "Mend what has only one right answer" },
    accept: { help: "Take files that were rewound or removed as they are" },
    ...JSON_FLAG,
  },
  async run({ place, has, settings }) {
    if (has("fix") && has("accept")) throw new UsageError("Give --fix or --accept, not both");
    if (has("accept")) refuseAgentShell("doctor --accept");
    const { findings, advice } = checkSetUp(await settings(), has("fix"));
    const canStart = !findings.some(({ kind }) => kind === "configuration" || kind === "port");
    if (canStart && has("accept")) findings.push(...await acceptRewound(place));
    if (canStart) findings.push(...await checkThroughHost(place, has("fix")));
    const open = findings.filter(({ fixed }) => !fixed);
    if (has("json")) printJson({ ok: open.length === 0, findings, advice });
    else {
      for (const { message, fix, fixed } of findings) {
        print(`${fixed ? green("✓") : red("✗")} ${plainLine(message)}`);
        if (fix) print(dim(`  ${fixed ? "Fixed" : "With --fix"}: ${plainLine(fix)}`));
      }
      for (const line of advice) print(dim(`· ${line}`));
      const none = findings.length === 0 ? "No problems found." : "No problems left.";
      const some = `\n${counted(open.length, "problem needs", "problems need")} attention.`;
      print(open.length === 0 ? none : some);
    }
    return open.length === 0 ? 0 : 1;
  },
} satisfies Command;

async function acceptRewound(place: Place): Promise<Finding[]> {
  const { settled } = await asPerson(place, (host) => host.call(board.check_board, { accept: true }));
  return settled.map(({ message }) => ({ kind: "rewound", message, fix: "take it as it is", fixed: true }));
}

/** This covers every document, and so also notes, and projects that have vanished whole. */
async function checkBoard(host: Host, fix: boolean): Promise<Finding[]> {
  const { rewound, settled, uncommitted } = await host.call(board.check_board, { fix });
  const repair = { kind: "rewound", fix: "merge the acknowledged text back in" };
  return [
    ...settled.map(({ message }) => ({ ...repair, message, fixed: true })),
    ...rewound.map(({ message }) => ({ ...repair, message })),
    ...uncommitted ? [{ kind: "board-branch", message: `The board is not being committed: ${uncommitted}` }] : [],
  ];
}

/** It leaves out rewound files, which `checkBoard` reports. */
async function* checkProject(host: Host, project: string, fix: boolean): AsyncGenerator<Finding> {
  const pages = pagesOf((cursor) =>
    host.call(features.check_project, { project, fix: fix && !cursor, limit: MAX_PAGE_ITEMS, cursor })
  );
  for await (const { fixed = [], findings } of pages) {
    yield* [...fixed, ...findings.filter(({ kind }) => kind !== "rewound")];
  }
}

async function checkThroughHost(place: Place, fix: boolean): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    await asAgent(place, "doctor", async (host) => {
      try {
        findings.push(...await checkBoard(host, fix));
        for (const project of await projectsOf(host, undefined)) {
          for await (const finding of checkProject(host, project, fix)) findings.push(finding);
        }
      } finally {
        const { plugins } = await host.request("status", {});
        for (const { id, error } of plugins.filter(({ state }) => state === "failed")) {
          findings.push({ kind: "plugin", message: `${id} has failed: ${error}` });
        }
      }
    });
  } catch (error) {
    findings.push({ kind: "host", message: `The features could not be checked. ${messageOf(error)}` });
  }
  return findings;
}
