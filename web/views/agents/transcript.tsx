import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { MIB } from "@orchestra/sdk/contract";
import { chunksOf, Deferred } from "../../components/deferred.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { Problem } from "../../components/page.tsx";
import { useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { entriesIn, type Entry } from "./entries.ts";

const CHUNK_ENTRIES = 20;
const ENTRY_HEIGHT = 28;
/** An agent's words reach the transcript with no event. */
const POLL_MS = 1000;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hour12: false });

/** A feature's transcript, of which only what is new is read each time. */
export function useTranscript(id: string): { entries?: Entry[]; error?: string } {
  const read = useRef({ cursor: "", entries: [] as Entry[] }).current;
  const { data, error } = useLive(`transcript ${id}`, async () => {
    // A page of this size holds a whole file, so no entry is cut in two.
    const { text, next_cursor } = await callProject("get_work_log", { id, cursor: read.cursor, max_bytes: 2 * MIB });
    read.cursor = next_cursor;
    return read.entries = text ? read.entries.concat(entriesIn(text)) : read.entries;
  }, { topics: ["work.*"], everyMs: POLL_MS });
  return { entries: data, error };
}

/** It follows its end, until the person scrolls away from that. */
export function Transcript({ entries, error }: ReturnType<typeof useTranscript>): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const position = useRef({ follows: true, top: 0 }).current;
  const chunks = useMemo(() => chunksOf(entries ?? [], CHUNK_ENTRIES), [entries]);
  useLayoutEffect(() => {
    const list = ref.current!;
    const growth = new ResizeObserver(() => position.follows && list.scrollTo(0, list.scrollHeight));
    growth.observe(list.firstElementChild!);
    return () => growth.disconnect();
  }, []);
  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = ref.current!;
    position.follows = scrollHeight - scrollTop - clientHeight < ENTRY_HEIGHT ||
      (position.follows && scrollTop >= position.top);
    position.top = scrollTop;
  }
  return (
    <div
      class="transcript scrolls"
      role="log"
      aria-label="Transcript"
      aria-live="off"
      tabIndex={0}
      ref={ref}
      onScroll={onScroll}
    >
      <div>
        <Problem message={error} />
        {entries?.length === 0 && <p class="muted">No agent of a run has worked on it yet.</p>}
        {chunks.map((chunk, index) => (
          <Deferred key={index} height={chunk.length * ENTRY_HEIGHT} eager={index >= chunks.length - 2}>
            {() => <Chunk entries={chunk} />}
          </Deferred>
        ))}
      </div>
    </div>
  );
}

function Chunk({ entries }: { entries: Entry[] }): JSX.Element {
  return useMemo(() => (
    <>
      {entries.map((entry, index) => (
        <div key={index} class="event" data-kind={entry.kind}>
          <time title={entry.speaker}>{clock.format(new Date(entry.time))}</time>
          <Content {...entry} />
        </div>
      ))}
    </>
  ), [entries.length]);
}

function Content({ kind, text }: Entry): JSX.Element {
  const [first, ...rest] = text.split("\n");
  if (kind === "message" || kind === "plan") return <Markdown text={text} />;
  if (kind === "call") return <code class="verbatim">{text}</code>;
  if (kind === "failure") return <p class="verbatim">Failed.{text}</p>;
  if (rest.length === 0) return <p>{kind === "edit" && "Edited "}{text}</p>;
  if (kind === "prompt") {
    return (
      <details>
        <summary>Orchestra: {first!.replace(/^#+ /, "")}</summary>
        <Markdown text={rest.join("\n")} />
      </details>
    );
  }
  return (
    <details open={rest.length <= 12}>
      <summary>
        Edited <code>{first}</code>
      </summary>
      <div class="lines">
        {rest.map((line, index) => (
          <div key={index} class="line" data-kind={line.startsWith("-") ? "removed" : "added"}>
            <code>{line}</code>
          </div>
        ))}
      </div>
    </details>
  );
}
