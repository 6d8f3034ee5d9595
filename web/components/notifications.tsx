import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ShownNotice } from "../../plugins/tools/notify/contract.ts";
import { news } from "../state/connection.ts";
import { isOpen } from "../state/feature.ts";
import { idOf, inbox } from "../state/inbox.ts";
import { plan } from "../state/plan.ts";
import { Icon } from "./icon.tsx";

const MAX_SHOWN = 3;
/** The title under which a run calls for a person. The message then begins with the feature's ID. */
const NEEDS_PERSON = "Orchestra needs you";

/**
 * The latest that `tools.notify` has sent to the dashboard while this tab was open. Each stays until it is dismissed or,
 * if it calls for a person, until its feature has left the inbox or is finished.
 */
export function Notifications(): JSX.Element {
  const [notices, setNotices] = useState<ShownNotice[]>([]);
  const drop = (isOver: (notice: ShownNotice) => boolean): void =>
    setNotices((all) => all.some(isOver) ? all.filter((notice) => !isOver(notice)) : all);

  useLayoutEffect(() =>
    news.listen(({ events }) => {
      const fresh = events.filter(({ topic }) => topic === "notification.shown").map(({ data }) => data as ShownNotice);
      if (fresh.length === 0) return;
      // A newer call about a feature takes the place of an older one.
      setNotices((all) =>
        [...new Map([...all, ...fresh].map((each) => [keyOf(each), each])).values()].slice(-MAX_SHOWN)
      );
    }), []);

  useLayoutEffect(() => {
    // A call can arrive before its item does, so only an item that was there and has gone settles it.
    const keysInInbox = (): Set<string> => new Set(inbox.value.map((item) => `${item.project} ${idOf(item)}`));
    let waiting = keysInInbox();
    return inbox.listen(() => {
      const before = waiting;
      waiting = keysInInbox();
      const settled = before.difference(waiting);
      drop((notice) => settled.has(keyOf(notice)) || isFinished(notice));
    });
  }, []);

  return (
    <>
      {notices.map((notice) => (
        <p key={notice.id} class="notice" role="status">
          <Icon name="inbox" />
          <span>
            <b>{notice.title}</b> {notice.message}
          </span>
          <button type="button" class="end" onClick={() => drop((each) => each === notice)}>Dismiss</button>
        </p>
      ))}
    </>
  );
}

/** The ID of the feature for which a notice calls a person. */
function featureIdOf({ title, message }: ShownNotice): string | undefined {
  return title === NEEDS_PERSON ? /^FEAT-[\w-]+/.exec(message)?.[0] : undefined;
}

function keyOf(notice: ShownNotice): string {
  return `${notice.project} ${featureIdOf(notice) ?? notice.id}`;
}

function isFinished(notice: ShownNotice): boolean {
  const feature = plan.value.boards.get(notice.project)?.byId.get(featureIdOf(notice) ?? "");
  return feature !== undefined && !isOpen(feature);
}
