import { versionOf } from "../storage/documents.ts";

/** Sixteen hex digits that tell texts apart, but are no secret. Loading `node:crypto` would slow a start by 25 ms. */
export function shortHash(text: string): string {
  return BigInt(versionOf(text)).toString(16).padStart(16, "0");
}
