import { globSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { VERSION } from "../sdk/base/version.ts";
import { deno, ROOT } from "./run.ts";

const SOURCE = join(ROOT, "web", "extension");

/** Writes the Chrome extension as the folder `extension` and as `extension.zip`. It shares the dashboard's styles. */
export async function writeExtension(dist: string, dashboard: Record<string, string>): Promise<void> {
  const folder = join(dist, "extension");
  await deno(
    ["bundle", "--quiet", "--platform=browser", "--minify", "--outdir", folder, "panel.tsx", "worker.ts"],
    SOURCE,
  );
  Deno.writeTextFileSync(join(folder, "main.css"), dashboard["main.css"]!);
  for (const name of ["panel.html", "icon.png"]) Deno.copyFileSync(join(SOURCE, "public", name), join(folder, name));
  const manifest = JSON.parse(Deno.readTextFileSync(join(SOURCE, "public", "manifest.json")));
  Deno.writeTextFileSync(join(folder, "manifest.json"), JSON.stringify({ ...manifest, version: VERSION }, null, 2));

  const files = globSync("*", { cwd: folder }).map((name) => [name, Deno.readFileSync(join(folder, name))]);
  Deno.writeFileSync(`${folder}.zip`, zipSync(Object.fromEntries(files)));
}
