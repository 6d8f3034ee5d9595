/** The filters of the board and the list. They live in the address. */
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useCell } from "../state/cell.ts";
import { may } from "../state/connection.ts";
import { blockersOf, type Feature, PRIORITIES, STATUS_NAMES, STATUSES } from "../state/feature.ts";
import { useLive } from "../state/hooks.ts";
import { callProject, listAll, plan } from "../state/plan.ts";
import { route, setQuery } from "../state/route.ts";
import { Select } from "./form.tsx";
import { Icon } from "./icon.tsx";
import { matcherOf } from "./matcher.ts";
import { composing } from "./new_feature.tsx";

const FILTERS = ["q", "status", "priority", "label", "assignee", "milestone"];
const TYPING_PAUSE_MS = 120;

export function filtersIn(query: URLSearchParams): Record<string, string> {
  return Object.fromEntries([...query].filter(([name]) => FILTERS.includes(name)));
}

/**
 * The features whose whole text has every word, by ID: all of them, or the best `limit`. They arrive a moment after
 * those of `matcherOf`.
 */
export function useFullText(query: string, limit?: number): Set<string> | undefined {
  const latest = useRef(query);
  latest.current = query;
  return useLive(query, async () => {
    if (!query.trim()) return undefined;
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (latest.current !== query) return undefined;
    if (/^feat-\d\S*$/i.test(query.trim())) return undefined;
    const first = await callProject("search", { query, limit });
    if (first.partial) return undefined;
    const { results } = limit || !first.next_cursor ? first : await listAll("search", "results", { query });
    return new Set(results.map(({ id }) => id));
  }).data;
}

export function useFiltered(): Feature[] {
  const { features, byId } = useCell(plan);
  const { query } = useCell(route);
  const [text = "", status, priority, label, assignee, milestone] = FILTERS.map((name) => query.get(name) ?? "");
  const found = useFullText(text);
  return useMemo(() => {
    const matches = matcherOf(text);
    const hasStatus = (feature: Feature): boolean =>
      status === "blocked" ? blockersOf(feature, byId).length > 0 : feature.status === status;
    const isLabel = (each: string): boolean => each.toLowerCase() === label!.toLowerCase();
    return features.filter((feature) =>
      (!status || hasStatus(feature)) && (!priority || feature.priority === priority) &&
      (!label || feature.labels.some(isLabel)) && (!assignee || feature.assignee === assignee) &&
      (!milestone || feature.milestone?.toLowerCase() === milestone.toLowerCase()) &&
      (!text || found?.has(feature.id) || matches(feature))
    );
  }, [features, query, found]);
}

export function Filters(): JSX.Element {
  const { features } = useCell(plan);
  const { query } = useCell(route);
  const [labels, assignees, milestones] = useMemo(() => {
    const distinct = (pick: (feature: Feature) => string | string[]): string[] =>
      [...new Set(features.flatMap(pick))].sort();
    // Labels that differ only in case are one label, as they are to agents.
    const labels = new Map(distinct(({ labels }) => labels).map((label) => [label.toLowerCase(), label]));
    return [
      [...labels.values()],
      distinct(({ assignee }) => assignee ?? []),
      distinct(({ milestone }) => milestone ?? []),
    ];
  }, [features]);
  const choice = (label: string, options: readonly string[], names?: Record<string, string>): JSX.Element => {
    const name = label.toLowerCase();
    const onChange = (value: string): void => setQuery({ [name]: value });
    const value = query.get(name) ?? "";
    // A filter in the address is shown even if no feature has that value.
    const all = !value || options.includes(value) ? options : [...options, value];
    return <Select {...{ label, names, value, onChange }} options={all} none={label} />;
  };
  return (
    <>
      <div class="filters" role="search">
        <label class="search">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Search features"
            placeholder="Search"
            value={query.get("q") ?? ""}
            onInput={(event) => setQuery({ q: event.currentTarget.value })}
          />
        </label>
        {choice("Status", [...STATUSES, "blocked"], { ...STATUS_NAMES, blocked: "Blocked" })}
        {choice("Priority", PRIORITIES)}
        {choice("Label", labels)}
        {choice("Assignee", assignees)}
        {(milestones.length > 0 || query.has("milestone")) && choice("Milestone", milestones)}
        {FILTERS.some((name) => query.has(name)) && (
          <button
            type="button"
            class="quiet"
            onClick={() => setQuery(Object.fromEntries(FILTERS.map((name) => [name, ""])))}
          >
            Clear
          </button>
        )}
      </div>
      {may("create_feature") && (
        <button type="button" class="primary end" onClick={() => composing.set(true)}>
          <Icon name="plus" />New feature
        </button>
      )}
    </>
  );
}
