import { OrchestraError } from "../base/errors.ts";

/** The version of a document that does not exist. */
export const ABSENT = "0";

/** Published by the store with `{change_number}`, as a decimal string. Ask `changes` what they were. */
export const STORAGE_CHANGED = "storage.changed";

export type Operation<Content = Uint8Array> =
  & { path: string; expected: string }
  & ({ write: Content } | { delete: true } | { moveTo: string });

/** Keeps a byte-order mark, and refuses what is not UTF-8, so that writing the text back changes no other byte. */
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function textOf(content: Uint8Array, path: string): string {
  try {
    return decoder.decode(content);
  } catch {
    throw new OrchestraError("failed_precondition", `${path} is not UTF-8 text: save it as UTF-8`);
  }
}

/**
 * A 62-bit hash of bytes, or of a text as UTF-8, from two multiplicative lanes. It tells edits apart and is no defence
 * against an attacker, who could simply write the file. WebCrypto would cost a thread hop for each document.
 */
export function versionOf(given: Uint8Array | string): string {
  const content = typeof given === "string" ? new TextEncoder().encode(given) : given;
  const { length } = content;
  let high = 0x9e3779b9 ^ length;
  let low = 0x811c9dc5;
  for (let index = 0; index < length; index++) {
    high = Math.imul(high ^ content[index]!, 0x85ebca6b);
    high ^= high >>> 15;
    low = Math.imul(low ^ content[index]!, 0xc2b2ae35);
    low ^= low >>> 13;
  }
  return String((BigInt(high >>> 2) << 32n) + BigInt(low >>> 0) + 1n);
}
