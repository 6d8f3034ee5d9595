/** Where the board is committed, and how `orchestra init --board` moves it. */
import { OrchestraError } from "@orchestra/sdk/base";
import { boardBranchOf, type Place } from "@orchestra/sdk/local";
import { migratedStore } from "@orchestra/sdk/storage";
import { installMergeDriver } from "./merge_driver.ts";

/** `branch`: on a branch of its own. `tracked`: in the code's branches, like any other folder. */
export const BOARD_LOCATIONS = ["branch", "tracked"] as const;
export type BoardLocation = typeof BOARD_LOCATIONS[number];

/** Where the board is now. In a fresh clone, this first fetches it from the branch that the remote has. */
async function boardLocation(place: Place): Promise<BoardLocation> {
  const branch = boardBranchOf(place);
  await branch?.restore();
  return branch?.isInUse ? "branch" : "tracked";
}

/** What `init --yes` chooses: a branch, for Markdown in git, unless the code tracks `.projects` already. */
export async function recommendedBoardLocation(place: Place): Promise<BoardLocation> {
  if (await boardLocation(place) === "branch") return "branch";
  if (obstacleToBranch(place)) return "tracked";
  return await boardBranchOf(place)!.isTrackedByCode() ? "tracked" : "branch";
}

/** Moves the board, leaving its files as they are. Returns a line that says where it is, and what is left to do. */
export async function moveBoard(place: Place, to: BoardLocation): Promise<string> {
  const from = await boardLocation(place);
  const branch = boardBranchOf(place);
  if (to === "tracked") {
    if (from === "tracked") return "The board is in .projects, to be committed with the code";
    using _lock = await branch!.lock();
    await branch!.leave();
    return `The board has left the branch ${branch!.name}. Commit .projects with the code`;
  }
  const obstacle = obstacleToBranch(place);
  if (obstacle) throw new OrchestraError("failed_precondition", `Cannot give the board a branch: ${obstacle}`);
  const where = `The board is on its own branch, ${branch!.name}`;
  if (from === "branch" && !await branch!.isTrackedByCode()) return where;
  installMergeDriver(place.gitDir!);
  using _lock = await branch!.lock();
  const wasTracked = await branch!.enter();
  return wasTracked ? `${where}. Its removal from the code is staged: commit that` : where;
}

function obstacleToBranch(place: Place): string | undefined {
  if (!place.gitDir) return "this workspace is not in a git repository";
  const store = migratedStore(place) ?? "markdown";
  return store === "markdown" ? undefined : `it is kept in ${store}`;
}
