import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { PARKED } from "../../../plugins/tools/agents/terms.ts";
import { Keys } from "../../components/keys.tsx";
import { Empty, Page, Problem, Scrolling } from "../../components/page.tsx";
import { VirtualList } from "../../components/virtual_list.tsx";
import { useCell } from "../../state/cell.ts";
import { may } from "../../state/connection.ts";
import { useLive } from "../../state/hooks.ts";
import { idOf, inbox, type InboxItem, linkToItem } from "../../state/inbox.ts";
import { plan } from "../../state/plan.ts";
import { linkTo, navigate, route } from "../../state/route.ts";
import { fetchDetails } from "../feature/details.ts";
import { ReviewCard } from "../review/review_card.tsx";
import { BlockedLanding, Landings } from "./landing.tsx";
import { Proposal } from "./proposal.tsx";
import { Question } from "./question.tsx";
import { Request } from "./request.tsx";

const ROW_HEIGHT = 58;
const KINDS: Record<InboxItem["kind"], string> = {
  request: "Permission",
  question: "Question",
  parked: "Parked",
  landing: "Landing",
  review: "Review",
  plan: "Plan",
};
const KEYS = {
  "J K": "next and previous",
  "A": "approve, allow or accept",
  "E": "ask for edits",
  "R": "refuse",
  "N": "write",
};

/**
 * All that waits for a person, beside the one item that the address names. Another takes its place only when the person
 * has decided it, so nothing slides under a click.
 */
export function Inbox({ subject }: { subject: string }): JSX.Element {
  const [items, { project, projects }] = [useCell(inbox), useCell(plan)];
  const isOpened = (item: InboxItem): boolean => item.project === project && item.subject === subject;
  const index = items.findIndex(isOpened);
  const opened = items[index];

  function open(item: InboxItem | undefined): void {
    navigate(item ? linkToItem(item) : linkTo("review"), { replace: true });
  }
  /** Where the person last decided something. Once that item has left the list, the next takes its place. */
  const [decided, setDecided] = useState<{ visit: number; index: number }>();
  const { visit } = useCell(route);
  const isDone = decided?.visit === visit && !opened;
  useLayoutEffect(() => void (isDone && open(items[decided.index] ?? items[0])), [isDone]);
  // Opening one of another project would switch to that, which is the person's to ask for.
  const first = items.find((item) => item.project === project);
  useLayoutEffect(() => void (!subject && first && open(first)), [subject, first?.subject]);
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      if (event.key === "Escape" && target.matches("main textarea")) document.querySelector("main")!.focus();
      if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select, dialog")) return;
      const step = { j: 1, k: -1 }[event.key];
      const next = step && items[Math.max(0, index + step)];
      if (next) open(next);
      else if (event.key === "n") [...document.querySelectorAll<HTMLElement>("main textarea")].at(-1)?.focus();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [items, index]);

  const nameOf = (slug: string): string | undefined => projects.find((each) => each.slug === slug)?.name;
  const rows = items.map((item) => ({ id: `${item.project} ${item.subject}`, item }));
  return (
    <Page title="Inbox" tools={items.length > 0 && <span class="muted">{items.length} waiting</span>} fills>
      <div class="inbox">
        {items.length > 0 && (
          <nav aria-label="Waiting">
            <VirtualList name="inbox" items={rows} rowHeight={ROW_HEIGHT} reveal={index}>
              {({ item }) => (
                <a href={linkToItem(item)} aria-current={item === opened ? "true" : undefined}>
                  <span class="row">
                    <span class="chip" data-kind={item.kind}>{KINDS[item.kind]}</span>
                    <span class="id clip">{idOf(item)}</span>
                    {projects.length > 1 && <span class="id clip end">{nameOf(item.project)}</span>}
                  </span>
                  <span class="clip">{item.title}</span>
                </a>
              )}
            </VirtualList>
          </nav>
        )}
        <Scrolling>
          {opened
            ? (
              <Item
                key={`${project} ${subject} ${opened.kind}`}
                item={opened}
                onDecided={() => setDecided({ visit, index })}
              />
            )
            : <Nothing subject={subject} count={items.length} />}
        </Scrolling>
      </div>
      {items.length > 0 && may("submit_review") && <Keys keys={KEYS} />}
    </Page>
  );
}

function Nothing({ subject, count }: { subject: string; count: number }): JSX.Element {
  const title = count === 0 ? "Nothing waits for you" : subject ? "That no longer waits for you" : "Choose an item";
  return (
    <>
      <Empty icon="inbox" title={title}>
        {plan.value.byId.has(subject) && <a href={linkTo("features", subject)}>See what became of {subject}</a>}
        {count === 0 && <p>Reviews, questions, permission requests and plans appear here, from every project.</p>}
      </Empty>
      <Landings />
    </>
  );
}

function Item({ item, onDecided }: { item: InboxItem; onDecided(): void }): JSX.Element {
  if (item.kind === "request") return <Request request={item.request} onAnswered={onDecided} />;
  if (item.kind === "plan") return <Proposal label={item.subject} features={item.features} onDecided={onDecided} />;
  if (item.kind === "landing" && item.landing.state === "blocked") return <BlockedLanding id={item.subject} />;
  return <AboutFeature id={item.subject} onDecided={onDecided} />;
}

function AboutFeature({ id, onDecided }: { id: string; onDecided(): void }): JSX.Element {
  const { data: feature, error } = useLive(id, () => fetchDetails(id));
  return (
    <>
      <Problem message={error} />
      {feature?.question
        ? <Question id={id} question={feature.question} options={feature.options} onAnswered={onDecided} />
        : feature && ["in-review", "approved"].includes(feature.status) && <ReviewCard {...{ feature, onDecided }} />}
      {feature?.question?.startsWith(PARKED) && may("get_work_log") && (
        <a href={linkTo("agents", id)}>Read its transcript</a>
      )}
    </>
  );
}
