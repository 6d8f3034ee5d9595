import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Empty, Page, Panel, Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { callTool } from "../../state/connection.ts";
import { useLive } from "../../state/hooks.ts";
import { callProject, ifEnabled } from "../../state/plan.ts";
import { linkTo, route, setQuery } from "../../state/route.ts";
import type { Result } from "../../state/tools.ts";
import { type Entry, headlineOf, QueryBox, useSettledQuery } from "./entries.tsx";

interface Hit {
  label: string;
  href: string;
  text: string;
  isCode?: boolean;
}

interface Found {
  hits: Hit[];
  total?: number;
  partial?: boolean;
}

interface Source {
  find(query: string, limit: number): Promise<Found>;
  /** The events after which it may find something else. */
  topics: string[];
}

const FIRST_SHOWN = 8;
/** Memories and code give at most 50, and the last only tells that there are more. */
const MAX_SHOWN = 49;
/** The sources other than memories cost nothing, and so are asked sooner. */
const PAUSE_MS = 150;

function source<Name extends "search" | `search_${"notes" | "memory" | "code"}`>(
  tool: Name,
  topics: string[],
  hitOf: (result: Result<Name>["results"][number]) => Hit,
  call = callTool,
): Source {
  async function find(query: string, limit: number): Promise<Found> {
    const reply = await call(tool, { query, limit });
    return { ...reply, hits: reply.results.map(hitOf) };
  }
  return { find, topics };
}

const entryIn = (view: string) => (entry: Entry): Hit => (
  { label: headlineOf(entry), href: linkTo(view, entry.id), text: entry.content }
);

const SOURCES = {
  Features: source(
    "search",
    ["feature.*"],
    ({ id, title, snippet }) => ({ label: `${id}: ${title}`, href: linkTo("features", id), text: snippet }),
    callProject,
  ),
  Notes: source("search_notes", ["note.*"], entryIn("notes")),
  Memories: source("search_memory", ["memory.*"], entryIn("memories")),
  Code: source(
    "search_code",
    ["git.merged"],
    ({ path, line, snippet }) => (
      { label: `${path}:${line}`, href: linkTo("code", path, { line: String(line) }), text: snippet, isCode: true }
    ),
  ),
};

export function Search(): JSX.Element {
  const [query, question] = [useSettledQuery(PAUSE_MS), useSettledQuery()];
  useEffect(() => document.querySelector<HTMLElement>(".query")?.focus(), []);
  return (
    <Page title="Search" tools={<QueryBox label="Search everything" />}>
      {query
        ? Object.entries(SOURCES).map(([title, source]) => (
          <Results key={title} {...{ title, ...source }} query={title === "Memories" ? question : query} />
        ))
        : <Empty icon="search" title="Features, notes, memories and code" />}
    </Page>
  );
}

/** Each source answers by itself, so none waits while the code is first indexed. */
function Results({ title, query, find, topics }: Source & { title: string; query: string }): JSX.Element {
  const limit = useCell(route).query.has(title) ? MAX_SHOWN : FIRST_SHOWN;
  const load = async (): Promise<Found | undefined> =>
    query ? await ifEnabled(find(query, limit + 1)) ?? { hits: [] } : undefined;
  const { data, error } = useLive(`${title} ${query}`, load, { topics, again: limit });
  const { hits = [], total = 0, partial } = data ?? {};
  return (
    <Panel title={title}>
      <Problem message={error} />
      {!error && hits.length === 0 && <p class="muted">{data ? "Nothing matches." : "Searching…"}</p>}
      {partial && <p class="muted">None has every word. These have some.</p>}
      <ul class="hits">
        {hits.slice(0, limit).map(({ label, href, text, isCode }) => (
          <li key={href}>
            <a href={href}>{label}</a>
            {text !== label && (isCode ? <pre>{text}</pre> : <p>{text}</p>)}
          </li>
        ))}
      </ul>
      {Math.max(hits.length, total) > limit && (
        <p class="row">
          <span class="muted">
            The best {limit}
            {total > 0 && ` of ${total}`}. {limit === MAX_SHOWN && "Add a word to narrow them."}
          </span>
          {limit < MAX_SHOWN && <button type="button" onClick={() => setQuery({ [title]: "more" })}>Show more</button>}
        </p>
      )}
    </Panel>
  );
}
