import type { ComponentType, JSX } from "preact";
import { useState } from "preact/hooks";
import { InboxBadge } from "../components/badges.tsx";
import { Icon } from "../components/icon.tsx";
import { MoveDialog } from "../components/move_dialog.tsx";
import { composing, NewFeature } from "../components/new_feature.tsx";
import { Notices } from "../components/notices.tsx";
import { Problem } from "../components/page.tsx";
import { ProjectChoice } from "../components/project_choice.tsx";
import { UnknownProject } from "../components/unknown_project.tsx";
import { useCell } from "../state/cell.ts";
import { connection } from "../state/connection.ts";
import { useAction } from "../state/hooks.ts";
import { pendingMove } from "../state/moves.ts";
import { plan } from "../state/plan.ts";
import { linkTo, route } from "../state/route.ts";
import { starting } from "../state/work.ts";
import { StartDialog } from "../views/agents/start_dialog.tsx";
import { Board } from "../views/board.tsx";
import { FeaturePage } from "../views/feature/feature.tsx";
import { Inbox } from "../views/inbox/inbox.tsx";
import { clipPage, type Clipping } from "./clipping.ts";
import { FromPage } from "./from_page.tsx";
import { AwaitingConsent } from "./pair.tsx";
import { type Pairing, unpair } from "./pairing.ts";

const VIEWS = new Map<string, ComponentType<{ subject: string }>>([["review", Inbox], ["features", FeaturePage]]);

export function SidePanel({ pairing }: { pairing: Pairing }): JSX.Element {
  const { state } = useCell(connection);
  const { loaded, isProjectUnknown } = useCell(plan);
  const { view, subject } = useCell(route);
  const [move, isComposing, start] = [useCell(pendingMove), useCell(composing), useCell(starting)];
  const [clipping, setClipping] = useState<Clipping>();
  const { error, run } = useAction();
  if (state === "locked") return <AwaitingConsent pairing={pairing} />;

  const View = VIEWS.get(view) ?? Board;
  return (
    <>
      <header class="panel-head">
        <div class="row">
          <ProjectChoice view={View === Inbox ? "review" : "board"} />
          <button type="button" class="quiet end" title={pairing.origin} onClick={unpair}>Unpair</button>
        </div>
        <nav aria-label="Views">
          <a href={linkTo("board")} aria-current={View === Board ? "page" : undefined}>
            <Icon name="board" />Board
          </a>
          <a href={linkTo("review")} aria-current={View === Inbox ? "page" : undefined}>
            <Icon name="inbox" />Inbox<InboxBadge />
          </a>
        </nav>
        <button
          type="button"
          disabled={state !== "live"}
          onClick={() => run(async () => setClipping(await clipPage()))}
        >
          <Icon name="plus" />Make a feature from this page
        </button>
        <Problem message={error} />
      </header>
      <main>
        <Notices />
        {isProjectUnknown ? <UnknownProject /> : loaded && <View key={view} subject={subject} />}
      </main>
      {move && <MoveDialog move={move} />}
      {start && <StartDialog {...start} />}
      {isComposing && <NewFeature />}
      {clipping && <FromPage clipping={clipping} onClose={() => setClipping(undefined)} />}
    </>
  );
}
