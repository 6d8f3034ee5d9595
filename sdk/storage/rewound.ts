/**
 * What the Markdown store's guard tells other plugins. While a document is rewound, a notice of it exists, and the store
 * refuses any batch that changes the document without also removing the notice. Removing it alone accepts the file.
 */

export const GUARD_STATE = "state/guard/";
export const NOTICES = `${GUARD_STATE}rewound/`;
/** Where a notice goes once it is settled, so that accepting a file loses no text. */
export const SETTLED_NOTICES = `${GUARD_STATE}settled/`;
/** Exists once the store has seen the board on a branch of its own, which wakes the plugin that commits it. */
export const ON_BRANCH = `${GUARD_STATE}on-branch`;
/** Published when git has something to do: a board on its branch has changed, or a notice has. It names the writers. */
export const BOARD_CHANGED = "storage.board_changed";

/** A notice, which is stored as JSON. */
export interface Rewound {
  path: string;
  /** `older`: by its version or its entries. `set-back`: git changed a file of settings. `vanished`: it is gone. */
  kind: "older" | "set-back" | "vanished";
  /** What happened, as a clause. */
  reason: string;
  /** The store's version of the file as it was found. */
  found: string;
  /** The last acknowledged text, and its time in milliseconds since the Unix epoch. */
  text: string;
  at: number;
  /** The latest earlier text that the file is not older than, if the store still has one. */
  base?: string;
  /** The older text of a file of settings, which a read of that file does not give. */
  present?: string;
}

const SETTINGS = /^projects\/[^/]+\/(project\.md|[^/]+\/(budgets|rules|[^/]+\.trust)\.json)$/;

/** Whether a document holds rules. While one is rewound, readers get its acknowledged text, so that nothing loosens. */
export function holdsSettings(path: string): boolean {
  return SETTINGS.test(path);
}

/** The path of a document's notice. */
export function noticePath(path: string, folder = NOTICES): string {
  return folder + path.slice("projects/".length);
}

/** The path of the document that a notice is about. */
export function noticedPath(notice: string): string {
  return `projects/${notice.slice(NOTICES.length)}`;
}

/** What happened to a document, and what ends it. */
export function describeRewound({ path, kind, reason }: Rewound): string {
  const what = kind === "vanished" ? "has vanished" : `is rewound: ${reason}`;
  const held = holdsSettings(path) ? ". Its earlier settings still apply" : "";
  return `.${path} ${what}${held}. Undo the stash or checkout, or run "orchestra doctor" with --fix or --accept`;
}
