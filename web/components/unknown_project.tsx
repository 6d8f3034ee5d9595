import type { JSX } from "preact";
import { useCell } from "../state/cell.ts";
import { plan } from "../state/plan.ts";
import { linkTo, route } from "../state/route.ts";
import { Empty, Page } from "./page.tsx";

/** Shown in place of a view whose address names no project that exists, or could mean several. */
export function UnknownProject(): JSX.Element {
  const { projects } = useCell(plan);
  const { view, subject, query } = useCell(route);
  const named = query.get("project");
  const href = (project: string): string => linkTo(named ? "board" : view, named ? "" : subject, { project });
  return (
    <Page title="Projects">
      <Empty icon="warning" title={named ? `There is no project "${named}"` : `Which project is ${subject} in?`}>
        {projects.map(({ slug, name }) => <a key={slug} href={href(slug)}>{name}</a>)}
        {projects.length === 0 && <a href="/">Go to the board</a>}
      </Empty>
    </Page>
  );
}
