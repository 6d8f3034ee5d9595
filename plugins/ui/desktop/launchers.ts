/** The files that put the app among a system's applications. */
import { basename, join } from "node:path";
import type { Launch } from "@orchestra/sdk/cli";
import { folderNameOf } from "@orchestra/sdk/local";
import { APP_ID } from "./identity.ts";

export interface LauncherFile {
  path: string;
  text: string;
  isProgram?: boolean;
}

export interface Launcher extends Launch {
  /** Variables that it sets, since a launcher does not get those of the user's shell. */
  env: Record<string, string>;
  /** The one workspace that it opens. The GTK window, which lists them all, has none. */
  root?: string;
}

/** A desktop entry and its icon, under the XDG data folder. */
export function linuxLauncher(
  dataFolder: string,
  launcher: Launcher,
  icon: string,
): LauncherFile[] {
  const { root } = launcher;
  const iconPath = join(dataFolder, "icons", "hicolor", "scalable", "apps", `${APP_ID}.svg`);
  // The specification escapes twice: once for a quoted argument, and again for any value.
  const quote = (word: string): string => `"${word.replace(/["`$\\]/g, "\\$&").replaceAll("%", "%%")}"`;
  const fields = {
    Type: "Application",
    Name: nameOf(root),
    Comment: "See what your agents are doing, and review it",
    Exec: wordsOf(launcher).map(quote).join(" "),
    Icon: APP_ID,
    Categories: "Development;ProjectManagement;",
    "X-GNOME-UsesNotifications": "true",
  };
  const lines = Object.entries(fields)
    .map(([key, value]) => `${key}=${value.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`);
  const file = root ? `orchestra-${folderNameOf(root)}` : APP_ID;
  return [
    { path: join(dataFolder, "applications", `${file}.desktop`), text: `[Desktop Entry]\n${lines.join("")}` },
    { path: iconPath, text: icon },
  ];
}

/** An application bundle whose program is a shell script. */
export function macLauncher(home: string, launcher: Launcher): LauncherFile[] {
  const { root } = launcher;
  const contents = join(home, "Applications", `${nameOf(root)}.app`, "Contents");
  const script = `#!/bin/sh\nexec ${wordsOf(launcher).map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")}\n`;
  const properties = {
    CFBundleExecutable: "launch",
    CFBundleIdentifier: `${APP_ID}.${folderNameOf(root!).replaceAll("_", "-")}`,
    CFBundlePackageType: "APPL",
  };
  const pairs = Object.entries(properties).map(([key, value]) => `  <key>${key}</key><string>${value}</string>\n`);
  const list = `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0"><dict>\n${
    pairs.join("")
  }</dict></plist>\n`;
  return [
    { path: join(contents, "MacOS", "launch"), text: script, isProgram: true },
    { path: join(contents, "Info.plist"), text: list },
  ];
}

/** A batch file in the Start menu. */
export function windowsLauncher(appData: string, { command, args, env, root }: Launcher): LauncherFile[] {
  const quote = (word: string): string => `"${word.replaceAll("%", "%%")}"`;
  const lines = [
    "@echo off",
    // Without this, the rest of the file is not read as UTF-8.
    "chcp 65001 >nul",
    ...Object.entries(env).map((pair) => `set ${quote(pair.join("="))}`),
    `${[command, ...args].map(quote).join(" ")} || pause`,
  ];
  const path = join(appData, "Microsoft", "Windows", "Start Menu", "Programs", `${nameOf(root)}.cmd`);
  return [{ path, text: `${lines.join("\r\n")}\r\n` }];
}

/** The POSIX command that runs it with its variables. */
function wordsOf({ command, args, env }: Launcher): string[] {
  return ["env", ...Object.entries(env).map((pair) => pair.join("=")), command, ...args];
}

function nameOf(root: string | undefined): string {
  return root ? `Orchestra (${basename(root)})` : "Orchestra";
}
