import { delimiter, isAbsolute, join } from "node:path";
import { statIfAny } from "../local/files.ts";
import { selfCommand } from "../local/self.ts";

/** A program and its arguments. */
export interface Launch {
  command: string;
  args: string[];
}

/** The program of that name on the PATH, or at that absolute path. Folders that npm adds for one run do not count. */
export function findProgram(name: string, path = Deno.env.get("PATH") ?? ""): string | undefined {
  if (isAbsolute(name)) return statIfAny(name)?.isFile ? name : undefined;
  const folders = path.split(delimiter).filter((folder) => folder && !folder.includes("node_modules"));
  const endings = Deno.build.os === "windows" ? [".exe", ".cmd"] : [""];
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find((path) => {
    try {
      return statIfAny(path)?.isFile;
    } catch {
      return false;
    }
  });
}

/** How another program runs this Orchestra with no help from the PATH. */
export function absoluteLaunch(args: string[]): Launch {
  const launcher = Deno.mainModule.endsWith(".js") && Deno.build.os !== "windows" &&
    join(import.meta.dirname!, "orchestra");
  const [command, ...rest] = launcher && statIfAny(launcher) ? [launcher, ...args] : selfCommand(["-A"], args);
  return { command, args: rest };
}

/** A launch as a line for `sh`, in which every word is quoted. */
export function shellLineOf({ command, args }: Launch): string {
  return [command, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
