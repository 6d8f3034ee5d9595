import { basename, join, resolve } from "node:path";
import { OrchestraError } from "../base/errors.ts";
import { versionOf } from "../storage/documents.ts";

export function userHome(): string {
  const home = Deno.env.get(Deno.build.os === "windows" ? "USERPROFILE" : "HOME");
  if (home) return home;
  if (Deno.env.get("ORCHESTRA_HOME")) return "/";
  throw new OrchestraError("failed_precondition", "Cannot find your home folder: set HOME or ORCHESTRA_HOME");
}

/** The name under which the person at this machine acts. */
export function userName(): string {
  return Deno.env.get("USER") || Deno.env.get("USERNAME") || "person";
}

/** The folder of keys, settings, logs and caches. */
export function orchestraHome(): string {
  return resolve(Deno.env.get("ORCHESTRA_HOME") || join(userHome(), ".orchestra"));
}

/** A workspace's own folder in the home: its host's lock, address, log and caches. */
export function hostDirOf(root: string, home: string = orchestraHome()): string {
  return join(home, "workspaces", folderNameOf(root));
}

/** A file name that stands for one workspace. */
export function folderNameOf(root: string): string {
  const hash = BigInt(versionOf(root)).toString(36);
  return `${basename(root).replace(/[^\w-]/g, "_").slice(0, 40)}-${hash}`;
}

/** Where a plugin keeps its tokens. */
export function secretsDirOf(plugin: string): string {
  return join(orchestraHome(), "secrets", plugin);
}
