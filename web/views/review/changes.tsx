import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BranchStatus, Landing } from "../../../plugins/tools/git/contract.ts";
import { Decision } from "../../components/decision.tsx";
import { Icon } from "../../components/icon.tsx";
import { Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useLive } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import { useShowing } from "../../state/shown_code.ts";
import { describeLanding } from "./describe_landing.ts";
import { Diff, readDiff } from "./diff.tsx";

interface ChangesProps {
  id: string;
  latest: BranchStatus;
  /** The feature is approved, or was done before its code had to land. */
  mergeable?: boolean;
}

/** A feature's code. A newer commit replaces it only when the person asks, so none slips under a click on Approve. */
export function Changes({ id, latest, mergeable }: ChangesProps): JSX.Element {
  const [opened, setOpened] = useState(latest);
  const shown = opened.commit === latest.commit ? latest : opened;
  const { branch, base, commit, tree, files_changed: files, added, removed, dirty, merged, landing } = shown;
  const { busy, error, run } = useAction();
  useShowing(id, commit);
  const merge = (): Promise<unknown> => callProject("merge_feature", { id, commit });
  const canMerge = mergeable && may("merge_feature") && (landing ? awaitsMerge(landing) : !merged && shown.ahead > 0);
  const isReReview = shown.previous_commit !== undefined && !merged;
  return (
    <>
      <h3 class="caption">Changes</h3>
      {shown !== latest && (
        <p class="notice" role="status">
          <Icon name="warning" />
          <span>The code has changed since its diff was shown.</span>
          <button type="button" class="end" onClick={() => setOpened(latest)}>Show the new diff</button>
        </p>
      )}
      <p class="row wrap">
        <code>{branch}</code>
        <code title={commit}>{commit.slice(0, 7)}</code>
        <span class="muted">
          {files === 0
            ? `has nothing that ${base} lacks`
            : `${files} ${files === 1 ? "file" : "files"}, +${added} −${removed}${merged ? `, landed on ${base}` : ""}`}
          {dirty && ", not all committed"}
        </span>
        {canMerge && (
          <Decision class="end" subject={commit} disabled={busy} onClick={() => run(merge)}>Merge into {base}</Decision>
        )}
      </p>
      {landing && <p class="muted">{describeLanding(landing)}</p>}
      <Problem message={error} />
      {shown.warnings?.map((warning) => <Problem key={warning} message={warning} />)}
      {isReReview && <SinceReview key={`new ${commit} ${tree}`} id={id} shown={shown} />}
      <Diff key={`${commit} ${tree}`} id={id} first={shown} />
    </>
  );
}

function SinceReview({ id, shown }: { id: string; shown: BranchStatus }): JSX.Element {
  const { data, error } = useLive(`new in ${id}`, () => readDiff(shown, { id, since_review: true }), { topics: [] });
  return (
    <>
      <h3 class="caption">New since {shown.previous_commit!.slice(0, 7)}, which was last reviewed</h3>
      <Problem message={error} />
      {data?.files_changed === 0 && <p class="muted">Nothing of its own.</p>}
      {data && <Diff id={id} first={data} sinceReview />}
      <h3 class="caption">All that would land</h3>
    </>
  );
}

/** An idle feature has a reason only if it lands elsewhere, by its pull request. */
function awaitsMerge({ state, reason }: Landing): boolean {
  return state === "blocked" || (state === "idle" && !reason);
}
