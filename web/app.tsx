import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "@orchestra/sdk/base";
import { pressShortcut } from "./components/decision.tsx";
import { lazy } from "./components/lazy.tsx";
import { MoveDialog } from "./components/move_dialog.tsx";
import { composing, NewFeature } from "./components/new_feature.tsx";
import { Notices } from "./components/notices.tsx";
import { Empty, Page } from "./components/page.tsx";
import { Palette, searching } from "./components/palette.tsx";
import { Sidebar } from "./components/sidebar.tsx";
import { UnknownProject } from "./components/unknown_project.tsx";
import { useCell } from "./state/cell.ts";
import { connection, may } from "./state/connection.ts";
import { IS_REMOTE, offeredCode } from "./state/endpoint.ts";
import { useTools } from "./state/hooks.ts";
import { pendingMove } from "./state/moves.ts";
import { plan } from "./state/plan.ts";
import { route } from "./state/route.ts";
import { starting } from "./state/work.ts";
import { Pair } from "./views/devices/pair.tsx";
import { isWithheld, listedViews, VIEWS } from "./views/mod.ts";

const StartDialog = lazy(async () => (await import("./views/lazy_views.ts")).StartDialog);

export function App(): JSX.Element {
  const { view } = useCell(route);
  const [move, start] = [useCell(pendingMove), useCell(starting)];
  const [isComposing, isSearching] = [useCell(composing), useCell(searching)];
  const views = listedViews(useTools().data ?? []);
  useLayoutEffect(() => addEventListener("keydown", onShortcut), []);
  return (
    <>
      <button type="button" class="skip" onClick={() => document.querySelector("main")!.focus()}>
        Skip to content
      </button>
      <Sidebar views={views} />
      <main tabIndex={-1}>
        <Notices />
        <Content key={view} />
      </main>
      {move && <MoveDialog move={move} />}
      {start && <StartDialog {...start} />}
      {isComposing && <NewFeature />}
      {isSearching && <Palette views={views} />}
    </>
  );
}

function Content(): JSX.Element | null {
  const { view, subject } = useCell(route);
  const { state } = useCell(connection);
  const { loaded, error, isProjectUnknown, project, boards } = useCell(plan);
  const [crash] = useErrorBoundary();
  const code = useCell(offeredCode);
  if (IS_REMOTE && (state === "locked" || code)) return <Pair key={code} />;
  if (state === "locked") {
    return (
      <Page title="Sign in">
        <Empty icon="lock" title="Open the dashboard from your terminal">
          <p>This browser has no token for this workspace. In the repository, run:</p>
          <pre>orchestra open</pre>
        </Empty>
      </Page>
    );
  }
  if (!error && (!loaded || (project && !boards.has(project)))) return null;
  if (isProjectUnknown) return <UnknownProject />;
  if (isWithheld(view)) {
    return (
      <Page title="Not allowed">
        <Empty icon="lock" title="This view is not open to this device" />
      </Page>
    );
  }
  const View = Object.hasOwn(VIEWS, view) && VIEWS[view]!.component;
  if (View && !crash) return <View subject={subject} />;
  return (
    <Page title={crash ? "Error" : "Not found"}>
      <Empty icon="warning" title={crash ? messageOf(crash) : "There is no such view"} />
    </Page>
  );
}

function onShortcut(event: KeyboardEvent): void {
  const modified = event.ctrlKey || event.metaKey;
  const typing = (event.target as Element).closest("input, textarea, select, dialog");
  if (modified && event.key.toLowerCase() === "k") searching.set(!searching.value);
  else if (modified || event.altKey || typing) return;
  else if (event.key === "c" && may("create_feature")) composing.set(true);
  else if (event.key === "/") document.querySelector<HTMLElement>("main [type=search]")?.focus();
  else if (!pressShortcut(event)) return;
  event.preventDefault();
}
