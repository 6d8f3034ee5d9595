import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Status } from "../../plugins/tools/features/contract.ts";
import { Filters, useFiltered } from "../components/filters.tsx";
import { Icon } from "../components/icon.tsx";
import { Keys } from "../components/keys.tsx";
import { Avatar, GoneMark, Labels, PriorityMark, StatusMark } from "../components/marks.tsx";
import { Page } from "../components/page.tsx";
import { type Standing, standingOf, WorkMark } from "../components/standing.tsx";
import { VirtualList } from "../components/virtual_list.tsx";
import { Welcome } from "../components/welcome.tsx";
import { useCell } from "../state/cell.ts";
import { may } from "../state/connection.ts";
import { blockersOf, type Feature, STATUS_NAMES, STATUSES } from "../state/feature.ts";
import { isAbandoned, useGone } from "../state/gone.ts";
import { landings } from "../state/landings.ts";
import { BACKWARD, forwardOf, lastMoved, move } from "../state/moves.ts";
import { byOrderOfWork, dragEventsOf, dragging, orderByKey } from "../state/order.ts";
import { plan } from "../state/plan.ts";
import { linkTo } from "../state/route.ts";
import { canStart, starting, work } from "../state/work.ts";

const CARD_HEIGHT = 108;
const FOLDED_WHEN_EMPTY: Status[] = ["backlog", "needs-edits", "approved", "rejected"];

export function Board(): JSX.Element {
  const [features, gone] = [useFiltered(), useGone()];
  const columns = useMemo(() => {
    const urgentFirst = features.filter(({ status }) => status !== "done").sort(byOrderOfWork);
    const done = features.filter(({ status }) => status === "done").reverse();
    return { ...Object.groupBy(urgentFirst, ({ status }) => status), done };
  }, [features]);
  useLayoutEffect(() => {
    lastMoved.value = undefined;
    addEventListener("keydown", enterBoard);
    return () => removeEventListener("keydown", enterBoard);
  }, []);
  if (plan.value.features.length === 0) {
    return (
      <Page title="Board">
        <Welcome />
      </Page>
    );
  }
  return (
    <Page title="Board" tools={<Filters />} fills>
      <div class="board" tabIndex={features.length === 0 ? 0 : undefined}>
        {STATUSES.map((status) => <Column key={status} status={status} features={columns[status] ?? []} gone={gone} />)}
      </div>
      <Keys
        keys={{
          "← ↑ ↓ →": "choose a card",
          "Shift": may("advance_feature") && "with them, or a drag, moves it",
          "S": may("start_work") && "start an agent",
          "C": may("create_feature") && "new feature",
          "/": "search",
        }}
      />
    </Page>
  );
}

function Column({ status, features, gone }: { status: Status; features: Feature[]; gone: string[] }): JSX.Element {
  const [hovered, setHovered] = useState(false);
  const [moved, run, approved] = [useCell(lastMoved), useCell(work), useCell(landings)];
  const arrived = moved?.to === status ? features.findIndex(({ id }) => id === moved.id) : -1;
  return (
    <section
      class="column"
      aria-label={STATUS_NAMES[status]}
      data-size={features.length > 0 ? "full" : FOLDED_WHEN_EMPTY.includes(status) ? "folded" : "narrow"}
      data-hovered={hovered}
      onDragOver={(event) => {
        if (!dragging.now || dragging.now.feature.status === status) return;
        event.preventDefault();
        setHovered(true);
      }}
      onDragLeave={() => setHovered(false)}
      onDrop={(event) => {
        event.preventDefault();
        setHovered(false);
        if (dragging.now) move(dragging.now.feature, status, dragging.now.element);
      }}
    >
      <h2>
        <StatusMark status={status} />
        <span>{STATUS_NAMES[status]}</span>
        <span class="count">{features.length}</span>
      </h2>
      <VirtualList name={status} items={features} rowHeight={CARD_HEIGHT} reveal={arrived}>
        {(feature) => (
          <Card
            feature={feature}
            arrived={feature === features[arrived]}
            abandoned={isAbandoned(feature, gone)}
            standing={standingOf(feature, plan.value.project, run, approved)}
          />
        )}
      </VirtualList>
    </section>
  );
}

interface CardProps {
  feature: Feature;
  /** The person has just moved it here. */
  arrived: boolean;
  abandoned: boolean;
  standing?: Standing;
}

function Card({ feature, arrived, abandoned, standing }: CardProps): JSX.Element {
  const { id, title, priority, assignee, estimate } = feature;
  const blockers = blockersOf(feature, plan.value.byId);
  const ref = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (!arrived) return;
    lastMoved.value = undefined;
    // A dialog that is closing must let go of the focus first.
    setTimeout(() => ref.current?.focus());
  }, [arrived]);
  const isFree = canStart(feature) && !standing && blockers.length === 0 && (!assignee || abandoned);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "s" && isFree && !event.ctrlKey && !event.metaKey) starting.set({ id });
    orderByKey(event, feature);
    onSideways(event, feature);
  }
  // Returning the same element spares Preact the cards that have not changed.
  return useMemo(() => (
    <>
      <a
        ref={ref}
        class="card"
        href={linkTo("features", id)}
        data-id={id}
        {...dragEventsOf(feature, ({ status }) => status === feature.status)}
        onKeyDown={onKeyDown}
      >
        <span class="row">
          <span class="id clip">{id}</span>
          {assignee && (
            <span class="end">
              <Avatar name={assignee} />
            </span>
          )}
        </span>
        <span class="card-title">{title}</span>
        <span class="row">
          <PriorityMark priority={priority} />
          {blockers.length > 0 && (
            <span class="chip blocked" title={`Waits on ${blockers.join(", ")}`}>
              <Icon name="lock" />Blocked
            </span>
          )}
          {standing ? <WorkMark {...standing} /> : abandoned && <GoneMark name={assignee!} />}
          {estimate && <span class="chip">{estimate}</span>}
          <Labels feature={feature} />
        </span>
      </a>
      {isFree && (
        <button
          type="button"
          class="card-start square"
          tabIndex={-1}
          aria-label={`Start an agent on ${id}`}
          title="Start an agent"
          onClick={() => starting.set({ id })}
        >
          <Icon name="play" />
        </button>
      )}
    </>
  ), [feature, blockers.join(), abandoned, standing?.word, standing?.detail]);
}

/** While no card has the focus, an arrow gives it to the first. */
function enterBoard(event: KeyboardEvent): void {
  const isElsewhere = (event.target as Element).closest(".card, input, textarea, select, dialog");
  if (isElsewhere || !event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  event.preventDefault();
  document.querySelector<HTMLElement>(".card")?.focus();
}

/** Left and right go to the nearest card of the next column. With Shift they move the card a step. */
function onSideways(event: KeyboardEvent, feature: Feature): void {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!direction || event.altKey || event.metaKey) return;
  event.preventDefault();
  const card = event.currentTarget as Element;
  if (event.shiftKey) {
    const to = direction > 0 ? forwardOf(feature) : BACKWARD[feature.status];
    return void (to && move(feature, to, card));
  }
  const columns = [...document.querySelectorAll(".column:has(.card)")];
  const next = columns[columns.indexOf(card.closest(".column")!) + direction];
  const distance = (other: Element): number =>
    Math.abs(other.getBoundingClientRect().y - card.getBoundingClientRect().y);
  [...next?.querySelectorAll<HTMLElement>(".card") ?? []].sort((a, b) => distance(a) - distance(b))[0]?.focus();
}
