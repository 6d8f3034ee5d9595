import { join } from "node:path";
import { ifAny, readTextIfAny, refuseLinks, statIfAny } from "@orchestra/sdk/local";
import { REMEMBERED, type RememberedStore, rememberedStore } from "@orchestra/sdk/storage";
import { removeFile, replaceFile } from "../_files/durable.ts";

export interface Folders {
  root: string;
  stateDir: string;
}

/** Makes the state folder. SQLite would follow a link among its files, so one that holds a link is refused. */
export function ensureStateFolder({ root, stateDir }: Folders): void {
  const projects = join(root, ".projects");
  const inProjects = stateDir.startsWith(projects);
  if (inProjects) refuseLinks(projects, stateDir);
  if (statIfAny(stateDir)) {
    for (const { name } of Deno.readDirSync(stateDir)) refuseLinks(join(stateDir, name), join(stateDir, name));
    return;
  }
  Deno.mkdirSync(stateDir, { recursive: true });
  if (inProjects) Deno.writeTextFileSync(join(stateDir, ".gitignore"), "*\n");
}

/** What a workspace is called in a shared database unless its settings name it: a name that no other has. */
export function ownName(folders: Folders): string {
  ensureStateFolder(folders);
  const file = join(folders.stateDir, "workspace-name");
  if (!statIfAny(file)) Deno.writeTextFileSync(file, `${crypto.randomUUID()}\n`, { createNew: true });
  return readTextIfAny(file)!.trim();
}

/** Records, durably, the database that the clone uses from now on. */
export function rememberStore(folders: Folders, store: RememberedStore): void {
  const text = JSON.stringify(store);
  if (text === JSON.stringify(rememberedStore(folders.stateDir))) return;
  ensureStateFolder(folders);
  replaceFile(join(folders.stateDir, REMEMBERED), text);
}

/** Leaves the choice of store to the marker and the settings again. */
export function forgetStore({ stateDir }: Folders): void {
  ifAny(() => removeFile(join(stateDir, REMEMBERED)));
}
