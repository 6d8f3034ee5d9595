import { versionOf } from "@orchestra/sdk/storage";

/** The longest name that every client takes. */
const MAX_LENGTH = 40;
const HASH_LENGTH = 6;

/**
 * Maps a name that fits every client to each of a server's names. One that is too long, or that would collide once
 * it is tidied, ends in a hash of the original, so the order of the server's list makes no difference.
 */
export function fitNames(prefix: string, originals: string[]): Map<string, string> {
  const lead = tidy(prefix).replace(/^(?![a-z])/, "mcp");
  const groups = Map.groupBy(new Set(originals), (original) => `${lead}_${tidy(original)}`);
  return new Map([...groups].flatMap(([name, group]) =>
    group.map((original) => {
      if (name.length <= MAX_LENGTH && (group.length === 1 || original === tidy(original))) return [name, original];
      const hash = BigInt(versionOf(`${prefix} ${original}`)).toString(36);
      return [`${name.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash.slice(-HASH_LENGTH)}`, original];
    })
  ));
}

function tidy(name: string): string {
  return name.replace(/([a-z0-9])([A-Z])/g, "$1_$2").toLowerCase().replace(/[^a-z0-9_]+/g, "_");
}
