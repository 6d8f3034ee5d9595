/** The order of work, and changing it by dragging or with Shift and an arrow. */
import type { JSX } from "preact";
import { messageOf } from "@orchestra/sdk/base";
import { may } from "./connection.ts";
import { type Feature, isOpen, PRIORITIES } from "./feature.ts";
import { pendingMove } from "./moves.ts";
import { callProject } from "./plan.ts";

type Side = "before" | "after";
type RowEvents = Pick<
  JSX.IntrinsicElements["a"],
  "onDragStart" | "onDragEnd" | "onDragOver" | "onDragLeave" | "onDrop"
>;

export const dragging: { now?: { feature: Feature; element: Element } } = {};

/** Within a priority, those that were given a place come first. The rest stay in order of ID. */
export function byOrderOfWork(a: Feature, b: Feature): number {
  return PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
    (a.rank === b.rank ? 0 : (a.rank ?? Infinity) - (b.rank ?? Infinity));
}

/** Lets a feature's link be dragged, and take the drop of another for which `takes` holds. */
export function dragEventsOf(feature: Feature, takes: (dragged: Feature) => boolean): RowEvents {
  function sideOf({ currentTarget, clientY }: DragEvent): Side | undefined {
    const dragged = dragging.now?.feature;
    if (!dragged || dragged.id === feature.id || !canOrder(feature) || !takes(dragged)) return undefined;
    const { top, height } = (currentTarget as Element).getBoundingClientRect();
    return clientY < top + height / 2 ? "before" : "after";
  }
  return {
    onDragStart: ({ currentTarget }) => dragging.now = { feature, element: currentTarget },
    onDragEnd: () => dragging.now = undefined,
    onDragOver(event) {
      const side = sideOf(event);
      if (!side) return;
      event.preventDefault();
      event.currentTarget.dataset.drop = side;
    },
    onDragLeave: ({ currentTarget }) => delete currentTarget.dataset.drop,
    onDrop(event) {
      const side = sideOf(event);
      delete event.currentTarget.dataset.drop;
      if (!side) return;
      event.preventDefault();
      place(dragging.now!.feature, side, feature.id, event.currentTarget);
    },
  };
}

/** Shift with Up or Down moves a row's feature past its neighbour. */
export function orderByKey(event: KeyboardEvent, feature: Feature): void {
  const side = event.key === "ArrowUp" ? "before" : event.key === "ArrowDown" && "after";
  if (!side || !event.shiftKey || !canOrder(feature)) return;
  event.preventDefault();
  const link = event.currentTarget as HTMLElement;
  const row = link.closest("li")![side === "before" ? "previousElementSibling" : "nextElementSibling"];
  const other = row?.querySelector("a")?.dataset.id;
  // An element that is moved loses the focus.
  if (other) place(feature, side, other, link).then(() => requestAnimationFrame(() => link.focus()));
}

function canOrder(feature: Feature): boolean {
  return isOpen(feature) && may("order_feature");
}

async function place(feature: Feature, side: Side, other: string, origin: Element): Promise<void> {
  const anchor = origin.getBoundingClientRect();
  await callProject("order_feature", { id: feature.id, [side]: other })
    .catch((error) => pendingMove.set({ feature, to: feature.status, refusal: messageOf(error), anchor }));
}
