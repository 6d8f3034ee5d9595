/** Reads a zip file's entries one at a time, with the runtime's own inflater. An export can hold 200,000 of them. */
import { Buffer } from "node:buffer";
import { inflateRawSync } from "node:zlib";

const END_RECORD = "PK\x05\x06";
const ZIP64_LOCATOR = "PK\x06\x07";
const DIRECTORY_ENTRY = "PK\x01\x02";
const ZIP64_LOCATOR_BYTES = 20;
const [STORED, DEFLATED] = [0, 8];
const MAX_ENTRY_BYTES = 64 * 2 ** 20;
/** The least that the inflater takes as the size of its output buffer. */
const MIN_CHUNK_BYTES = 64;

/** The offsets are those of PKWARE's APPNOTE, section 4.3. An entry is inflated only when it is read. */
export function* zipEntries(bytes: Uint8Array): Generator<{ name: string; read(): Uint8Array }> {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const has = (signature: string, at: number): boolean => at >= 0 && zip.toString("latin1", at, at + 4) === signature;
  const end = zip.lastIndexOf(END_RECORD);
  if (end < 0) throw new Error("it is not a whole zip file");
  let [count, at] = [zip.readUInt16LE(end + 10), zip.readUInt32LE(end + 16)];
  if (has(ZIP64_LOCATOR, end - ZIP64_LOCATOR_BYTES)) {
    const end64 = Number(zip.readBigUInt64LE(end - ZIP64_LOCATOR_BYTES + 8));
    [count, at] = [Number(zip.readBigUInt64LE(end64 + 32)), Number(zip.readBigUInt64LE(end64 + 48))];
  }
  // Some writers let the count of a plain end record wrap round, so it is only the least that there must be.
  for (; has(DIRECTORY_ENTRY, at); count--) {
    const [entry, nameEnd] = [at, at + 46 + zip.readUInt16LE(at + 28)];
    yield { name: zip.toString("utf8", entry + 46, nameEnd), read: () => contentOf(zip, entry) };
    at = nameEnd + zip.readUInt16LE(entry + 30) + zip.readUInt16LE(entry + 32);
  }
  if (count > 0) throw new Error("the zip file's directory is damaged");
}

function contentOf(zip: Buffer, entry: number): Uint8Array {
  const method = zip.readUInt16LE(entry + 10);
  const packed = zip.readUInt32LE(entry + 20);
  const size = zip.readUInt32LE(entry + 24);
  const header = zip.readUInt32LE(entry + 42);
  if (size > MAX_ENTRY_BYTES) throw new Error("it is over 64 MiB, or its size is given only in Zip64's form");
  const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
  const data = zip.subarray(start, start + packed);
  if (method === STORED) return data;
  if (method !== DEFLATED) throw new Error(`it is compressed by method ${method}, not by deflate`);
  return inflateRawSync(data, { chunkSize: Math.max(MIN_CHUNK_BYTES, size + 1), maxOutputLength: MAX_ENTRY_BYTES });
}
