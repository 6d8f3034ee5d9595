/** Reads the guard's notices, and settles them. */
import { hasCode, type Host, type Operation } from "@orchestra/sdk";
import { noticePath, NOTICES, type Rewound, SETTLED_NOTICES } from "@orchestra/sdk/storage";
import { repairedText } from "./repair.ts";

export interface Notice extends Rewound {
  /** The store's version of the notice itself. */
  version: string;
}

export async function noticesOf(host: Host): Promise<Notice[]> {
  return (await host.storage.list(NOTICES)).filter(({ error }) => !error)
    .map(({ content, version }) => ({ ...JSON.parse(new TextDecoder().decode(content)), version }));
}

/** Takes the file as it is. False if it changed meanwhile. */
export function accept(host: Host, notice: Notice): Promise<boolean> {
  return settle(host, notice, []);
}

/** Merges the acknowledged text back into the file. False if it changed meanwhile. */
export async function repair(host: Host, notice: Notice): Promise<boolean> {
  const { path, kind, found } = notice;
  const present = kind === "older" ? notice.present ?? (await host.storage.read(path))?.text : undefined;
  const write = present === undefined ? notice.text : repairedText(notice, present);
  return await settle(host, notice, [{ path, expected: found, write }]);
}

async function settle(host: Host, { path, version }: Notice, writes: Operation<string>[]): Promise<boolean> {
  try {
    const move = { path: noticePath(path), expected: version, moveTo: noticePath(path, SETTLED_NOTICES) };
    await host.storage.batch([...writes, move]);
    return true;
  } catch (error) {
    if (hasCode(error, "conflict")) return false;
    throw error;
  }
}
