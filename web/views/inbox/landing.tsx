import type { JSX } from "preact";
import { isStuck } from "../../../plugins/tools/git/terms.ts";
import { FeatureLink } from "../../components/marks.tsx";
import { Panel } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { landings } from "../../state/landings.ts";
import { linkTo } from "../../state/route.ts";
import { describeLanding } from "../review/describe_landing.ts";
import { Proof } from "../review/proof.tsx";

/** A feature that cannot land, with the reason and a button to try again. */
export function BlockedLanding({ id }: { id: string }): JSX.Element {
  return (
    <article class="panel" aria-label={`Landing of ${id}`}>
      <FeatureLink id={id} />
      <Proof id={id} mergeable />
    </article>
  );
}

/** The approved features that are not stuck, and what each waits for. */
export function Landings(): JSX.Element | null {
  const waiting = useCell(landings).filter((landing) => !isStuck(landing));
  if (waiting.length === 0) return null;
  return (
    <Panel title="Waiting to land">
      {waiting.map((landing) => (
        <p key={`${landing.project} ${landing.id}`} class="row wrap">
          <a href={linkTo("features", landing.id, { project: landing.project })}>{landing.id} {landing.title}</a>
          <span class="muted end">{describeLanding(landing)}</span>
        </p>
      ))}
    </Panel>
  );
}
