/** A feature's transcript is in up to two files: `ID.log`, and the earlier `ID.log.1` that it was rotated to. */
import { join } from "node:path";
import { REPLY_BYTES } from "@orchestra/sdk";
import { refuseLinks, statIfAny } from "@orchestra/sdk/local";

const NEWLINE = 10;

export function transcriptPath(stateDir: string, project: string, id: string): string {
  const path = join(stateDir, "transcripts", project, `${id}.log`);
  for (const file of filesOf(path)) refuseLinks(stateDir, file);
  return path;
}

/**
 * The next whole lines of a transcript, which are none at its end. A cursor names a file and a place in it, so it holds
 * when that file is rotated. If the file has been dropped since, reading goes on with the oldest that is left.
 */
export function readTranscript(
  path: string,
  cursor = "",
  maxBytes = REPLY_BYTES,
): { text: string; next_cursor: string } {
  const [lastRead, position] = cursor.split(":");
  const files = filesOf(path).flatMap((file) => {
    const info = statIfAny(file);
    // The number of a dropped file's inode is soon used again.
    return info ? { file, size: info.size, identity: `${info.ino}-${Number(info.birthtime)}` } : [];
  });
  const first = Math.max(0, files.findIndex(({ identity }) => identity === lastRead));
  for (const { file, size, identity } of files.slice(first)) {
    const start = identity === lastRead ? Number(position) : 0;
    if (start >= size) continue;
    const page = Deno.readFileSync(file).subarray(start, start + maxBytes);
    const lines = page.subarray(0, page.lastIndexOf(NEWLINE) + 1 || page.length);
    return { text: new TextDecoder().decode(lines), next_cursor: `${identity}:${start + lines.length}` };
  }
  return { text: "", next_cursor: cursor };
}

function filesOf(path: string): string[] {
  return [`${path}.1`, path];
}
