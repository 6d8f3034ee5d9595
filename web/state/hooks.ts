import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { messageOf } from "@orchestra/sdk/base";
import type { ToolDefinition } from "../../proto/mod.ts";
import { useCell } from "./cell.ts";
import { currentHost } from "./connection.ts";
import { firstPaint, plan } from "./plan.ts";
import { type Live, watch, type WatchOptions } from "./watch.ts";

export interface LiveOptions extends WatchOptions {
  /** When this changes it is read again. Unlike a new key, that keeps the last answer meanwhile. */
  again?: number | string;
}

/** What `load` returns: read again after each event of `topics`, after a reconnection, and when `key` changes. */
export function useLive<T>(key: string, load: () => Promise<T>, options: LiveOptions = {}): Live<T> {
  const subject = `${useCell(plan).project} ${key}`;
  const [live, setLive] = useState<Live<T> & { subject?: string }>({});
  useLayoutEffect(() =>
    watch(load, options, (next) => {
      setLive((last) => ({ data: last.subject === subject ? last.data : undefined, ...next, subject }));
    }), [subject, options.again]);
  return live.subject === subject ? live : {};
}

/** The tools that this tab may call. Their list is long, so it waits until the board is on screen. */
export function useTools(): Live<ToolDefinition[]> {
  return useLive("tools", () => firstPaint.then(() => currentHost().listTools()), { topics: ["host.tools_changed"] });
}

export interface Action {
  busy: boolean;
  error?: string;
  /** Resolves to whether the task succeeded. */
  run(task: () => Promise<unknown>): Promise<boolean>;
}

/**
 * Something that the person asks for, and its refusal. While one task runs another is dropped, since it is a second
 * press of the same button, unless the tasks are `independent`.
 */
export function useAction({ independent = false } = {}): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const running = useRef(0);
  async function run(task: () => Promise<unknown>): Promise<boolean> {
    if (running.current > 0 && !independent) return false;
    running.current++;
    setState({ busy: true });
    const error = await task().then(() => undefined, messageOf);
    setState({ busy: --running.current > 0, error });
    return error === undefined;
  }
  return { ...state, run };
}

interface DraftOptions<T> {
  /** It belongs to no project. */
  shared?: boolean;
  /** The browser may write its storage to disk, so only what this returns goes there. */
  keepable?(draft: T): T;
}

/** Typed text, which outlasts leaving the view and reloading the page. Setting undefined forgets it. */
export function useDraft<T>(
  name: string,
  { shared, keepable }: DraftOptions<T> = {},
): [T | undefined, (draft: T | undefined) => void] {
  const key = `draft ${shared ? "" : plan.value.project} ${name}`;
  const held = useRef<{ key: string; draft?: T }>(undefined);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  if (held.current?.key !== key) held.current = { key, draft: JSON.parse(sessionStorage.getItem(key) ?? "null") };
  function set(draft: T | undefined): void {
    if (held.current?.key === key) held.current.draft = draft;
    if (draft === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(keepable?.(draft) ?? draft));
    redraw();
  }
  return [held.current.draft ?? undefined, set];
}
