/** What `doctor` checks without a host: what the host needs in order to start, and what `init` has set up. */
import { messageOf } from "@orchestra/sdk/base";
import type { Problem, Settings } from "@orchestra/sdk/cli";
import type { Finding } from "../../contract.ts";
import { checkClients } from "./check_clients.ts";
import { installMergeDriver, mergeDriverState } from "../merge_driver.ts";

export function checkSetUp(settings: Settings, fix: boolean): { findings: Finding[]; advice: string[] } {
  const { gitDir } = settings.place;
  const findings: Finding[] = [];
  const advice: string[] = [];
  const checks = {
    ...settings.hostChecks(),
    client: () => checkClients(settings.place, advice),
    "merge-driver": () => gitDir ? checkMergeDriver(gitDir, advice) : [],
  };
  for (const [kind, check] of Object.entries(checks)) {
    try {
      for (const { repair, ...finding } of check()) {
        findings.push(finding);
        if (!fix || !repair) continue;
        repair();
        findings.at(-1)!.fixed = true;
      }
    } catch (error) {
      findings.push({ kind, message: messageOf(error) });
    }
  }
  return { findings, advice };
}

function* checkMergeDriver(gitDir: string, advice: string[]): Generator<Problem> {
  const state = mergeDriverState(gitDir);
  if (state === "missing") advice.push(`This clone has no merge driver for features. "orchestra init" sets it up.`);
  if (state === "outdated") {
    const message = "Git's merge driver for features does not run this Orchestra";
    yield { kind: "merge-driver", message, fix: "set it up again", repair: () => installMergeDriver(gitDir) };
  }
}
