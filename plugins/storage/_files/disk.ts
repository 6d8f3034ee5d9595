/**
 * Every step by which a store changes the disk, so that tests can make each one fail in turn. They are
 * synchronous: a write is a handful of short system calls, and a thread hop for each would double its time.
 */
export const disk = {
  /** Creates a file, which must be new, and returns once its bytes are on the disk. */
  create(path: string, content: Uint8Array, mode?: number): void {
    using file = Deno.openSync(path, { write: true, createNew: true, mode });
    writeAll(file, content);
    file.syncDataSync();
  },

  /** Overwrites the start of a file in place. Content that fits in a sector is never torn. */
  overwrite(path: string, content: Uint8Array): void {
    using file = Deno.openSync(path, { write: true });
    writeAll(file, content);
    file.syncDataSync();
  },

  /** Gives a file a second name: a hard link, which needs no space, or a copy where that cannot be. */
  duplicate(from: string, to: string): void {
    try {
      Deno.linkSync(from, to);
    } catch {
      disk.create(to, Deno.readFileSync(from));
    }
  },

  rename: (from: string, to: string): void => Deno.renameSync(from, to),
  remove: (path: string): void => Deno.removeSync(path),
  makeFolder: (path: string): void => Deno.mkdirSync(path),

  /** Makes a folder's entries durable. Windows cannot open a folder, and journals its renames. */
  syncFolder(path: string): void {
    if (Deno.build.os === "windows") return;
    using folder = Deno.openSync(path);
    folder.syncSync();
  },
};

function writeAll(file: Deno.FsFile, content: Uint8Array): void {
  for (let written = 0; written < content.length;) written += file.writeSync(content.subarray(written));
}
