import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Filters, useFiltered } from "../../components/filters.tsx";
import { Select } from "../../components/form.tsx";
import { Icon } from "../../components/icon.tsx";
import { Avatar, Labels, PriorityMark, StatusMark } from "../../components/marks.tsx";
import { Empty, Page } from "../../components/page.tsx";
import { VirtualList } from "../../components/virtual_list.tsx";
import { Welcome } from "../../components/welcome.tsx";
import { may } from "../../state/connection.ts";
import { blockersOf, type Feature, STATUS_NAMES, STATUSES } from "../../state/feature.ts";
import { byOrderOfWork, dragEventsOf, orderByKey } from "../../state/order.ts";
import { plan } from "../../state/plan.ts";
import { linkTo, route, setQuery } from "../../state/route.ts";
import { BulkEdit } from "./bulk_edit.tsx";

const ROW_HEIGHT = 40;
const ORDERS = new Map<string, (a: Feature, b: Feature) => number>([
  ["priority", byOrderOfWork],
  ["status", (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status)],
]);

export function List(): JSX.Element {
  const filtered = useFiltered();
  if (plan.value.features.length === 0) {
    return (
      <Page title="List">
        <Welcome />
      </Page>
    );
  }
  return (
    <Page title="List" tools={<Filters />} fills>
      <Rows key={plan.value.project} filtered={filtered} />
    </Page>
  );
}

function Rows({ filtered }: { filtered: Feature[] }): JSX.Element {
  const order = route.value.query.get("order") ?? "";
  const features = useMemo(() => ORDERS.has(order) ? filtered.toSorted(ORDERS.get(order)) : filtered, [
    filtered,
    order,
  ]);
  const [ticked, setTicked] = useState(new Set<string>());
  const lastTicked = useRef<string>(undefined);
  const canEdit = may("update_features");
  // One that a filter has hidden since it was ticked is left alone.
  const chosen = features.filter(({ id }) => ticked.has(id));

  /** With Shift, also those between this and the last one. */
  function tick(id: string, { shiftKey }: MouseEvent): void {
    const ends = [id, shiftKey ? lastTicked.current : id].map((end) => features.findIndex((each) => each.id === end));
    const [from = 0, to = from] = ends.filter((index) => index >= 0).sort((a, b) => a - b);
    const range = new Set(features.slice(from, to + 1).map((each) => each.id));
    setTicked(ticked.has(id) ? ticked.difference(range) : ticked.union(range));
    lastTicked.current = id;
  }

  return (
    <>
      <div class="list-head row">
        {canEdit && (
          <input
            type="checkbox"
            aria-label="Choose all"
            checked={chosen.length > 0 && chosen.length === features.length}
            onChange={({ currentTarget }) =>
              setTicked(new Set(currentTarget.checked ? features.map(({ id }) => id) : []))}
          />
        )}
        <span class="muted">{features.length.toLocaleString()} of {plan.value.features.length.toLocaleString()}</span>
        <span class="end">
          <Select
            label="Order"
            value={order}
            none="By ID"
            options={[...ORDERS.keys()]}
            names={{ priority: "In order of work", status: "By status" }}
            onChange={(order) => setQuery({ order })}
          />
        </span>
      </div>
      {features.length === 0
        ? <Empty icon="search" title="No feature matches" />
        : (
          <VirtualList name="list" items={features} rowHeight={ROW_HEIGHT}>
            {(feature) => (
              <div class="list-line">
                {canEdit && (
                  <input
                    type="checkbox"
                    aria-label={`Choose ${feature.id}`}
                    checked={ticked.has(feature.id)}
                    onClick={(event) => tick(feature.id, event)}
                  />
                )}
                <Row feature={feature} canOrder={order === "priority"} />
              </div>
            )}
          </VirtualList>
        )}
      {chosen.length > 0 && <BulkEdit features={chosen} onDone={() => setTicked(new Set())} />}
    </>
  );
}

function Row({ feature, canOrder }: { feature: Feature; canOrder: boolean }): JSX.Element {
  const { id, title, status, priority, assignee } = feature;
  return (
    <a
      class="list-row"
      href={linkTo("features", id)}
      data-id={id}
      {...dragEventsOf(feature, () => canOrder)}
      onKeyDown={(event) => canOrder && orderByKey(event, feature)}
    >
      <PriorityMark priority={priority} />
      <span class="id">{id}</span>
      <StatusMark status={status} />
      <span class="clip">{title}</span>
      {blockersOf(feature, plan.value.byId).length > 0 && (
        <span class="chip blocked">
          <Icon name="lock" />Blocked
        </span>
      )}
      <span class="end" />
      <Labels feature={feature} />
      <span class="list-status muted">{STATUS_NAMES[status]}</span>
      <span class="list-holder">{assignee && <Avatar name={assignee} />}</span>
    </a>
  );
}
