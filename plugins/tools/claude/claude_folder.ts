import { dirname, join } from "node:path";
import { ifAny, refuseLinks, statIfAny } from "@orchestra/sdk/local";
import { textOf } from "@orchestra/sdk/storage";

/** The `.claude` folder of a checkout. */
export class ClaudeFolder {
  constructor(private readonly checkout: string) {}

  read(path: string): string | undefined {
    const content = ifAny(() => Deno.readFileSync(join(this.checkout, ".claude", path)));
    return content && textOf(content, `.claude/${path}`);
  }

  /** Replaces a file in one step, keeping its mode. A link that came with the repository could lead anywhere. */
  write(path: string, text: string): void {
    const file = join(this.checkout, ".claude", path);
    refuseLinks(join(this.checkout, ".claude"), file);
    Deno.mkdirSync(dirname(file), { recursive: true });
    const temporary = `${file}.${crypto.randomUUID()}`;
    Deno.writeTextFileSync(temporary, text, { mode: statIfAny(file)?.mode ?? undefined });
    Deno.renameSync(temporary, file);
  }
}
