import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BranchStatus } from "../../../plugins/tools/git/contract.ts";
import { Problem } from "../../components/page.tsx";
import { connection } from "../../state/connection.ts";
import { useAction } from "../../state/hooks.ts";
import { callProject } from "../../state/plan.ts";
import type { Input } from "../../state/tools.ts";
import { PatchView } from "./patch_view.tsx";

interface DiffProps {
  id: string;
  /** The reply that has the first page. */
  first: BranchStatus;
  sinceReview?: boolean;
}

/** One commit's diff, a page at a time. */
export function Diff({ id, first, sinceReview }: DiffProps): JSX.Element {
  const { masked, withheld } = first;
  const [revealed, setRevealed] = useState(false);
  const [{ diff = "", next_offset: offset }, setShown] = useState<Pick<BranchStatus, "diff" | "next_offset">>(first);
  const { busy, error, run } = useAction();
  const read = (options: { offset?: number; reveal: boolean }): Promise<BranchStatus> =>
    readDiff(first, { id, since_review: sinceReview, ...options });

  async function more(): Promise<void> {
    const next = await read({ offset, reveal: revealed });
    setShown({ diff: diff + next.diff, next_offset: next.next_offset });
  }
  async function toggleSecrets(): Promise<void> {
    setShown(await read({ reveal: !revealed }));
    setRevealed(!revealed);
  }
  const mayReveal = connection.value.rights?.commands ?? true;
  const label = sinceReview ? `New in ${id}` : `Diff of ${id}`;
  return (
    <>
      <Problem message={error} />
      {(masked || withheld) && (
        <p class="row wrap">
          <span class="muted">
            {!revealed && masked && "Secrets are masked. "}
            {!revealed && withheld && `Uncommitted changes are left out for ${withheld.join(", ")}.`}
          </span>
          {mayReveal && (
            <button type="button" class="end" disabled={busy} onClick={() => run(toggleSecrets)}>
              {revealed ? "Hide secrets" : "Reveal secrets"}
            </button>
          )}
        </p>
      )}
      {/* A comment quotes its lines into the feature, where no secret may go. */}
      {diff && <PatchView label={label} patch={diff} name={revealed ? undefined : `${label} at ${first.tree}`} />}
      {offset !== undefined && (
        <button type="button" disabled={busy} onClick={() => run(more)}>Show more of the diff</button>
      )}
    </>
  );
}

/** Reads more of the diff of `shown`. It refuses another commit's, which would pass for a part of this one. */
export async function readDiff(shown: BranchStatus, args: Input<"get_branch_status">): Promise<BranchStatus> {
  const next = await callProject("get_branch_status", { ...args, diff: true });
  if (next.branch !== null && next.commit === shown.commit) return next;
  throw new Error("The code has changed since its diff was shown");
}
