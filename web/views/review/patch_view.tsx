import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Cell, useCell } from "../../state/cell.ts";
import { FileView } from "./file_view.tsx";
import { type FileDiff, parsePatch } from "./patch.ts";

/** So many lines are drawn at once. The rest are drawn as they come near. */
const EAGER_LINES = 60;
const MAX_UNFOLDED_FILES = 12;

const sideBySide = new Cell(localStorage.getItem("diff") === "split");

interface PatchViewProps {
  label: string;
  patch: string;
  /** Names this very patch, for the comments on it. With none, it takes no comments. */
  name?: string;
}

/** A list of files, and each one's highlighted diff, unified or side by side. */
export function PatchView({ label, patch, name }: PatchViewProps): JSX.Element {
  const files = useMemo(() => parsePatch(patch), [patch]);
  const isSplit = useCell(sideBySide);
  const ref = useRef<HTMLDivElement>(null);
  function choose(split: boolean): void {
    localStorage.setItem("diff", split ? "split" : "unified");
    sideBySide.set(split);
  }
  let drawn = 0;
  return (
    <section class="patch" aria-label={label}>
      <div class="patch-head">
        <details open={files.length <= MAX_UNFOLDED_FILES}>
          <summary>{files.length} {files.length === 1 ? "file" : "files"}</summary>
          {files.map((file, index) => (
            <button
              key={index}
              type="button"
              class="quiet"
              onClick={() => ref.current!.children[index]!.scrollIntoView()}
            >
              <code class="clip">{file.path}</code>
              <Counts {...file} />
            </button>
          ))}
        </details>
        <div class="segments">
          <button type="button" aria-pressed={!isSplit} onClick={() => choose(false)}>Unified</button>
          <button type="button" aria-pressed={isSplit} onClick={() => choose(true)}>Side by side</button>
        </div>
      </div>
      <div class="stack" ref={ref}>
        {files.map((file, index) => {
          const eagerLines = EAGER_LINES - drawn;
          drawn += file.lines.length;
          return (
            <details key={`${index} ${isSplit}`} class="patch-file" open>
              <summary>
                <code>{file.path}</code>
                <Counts {...file} />
              </summary>
              <FileView {...{ file, isSplit, eagerLines }} diff={name} />
            </details>
          );
        })}
      </div>
    </section>
  );
}

function Counts({ added, removed }: FileDiff): JSX.Element {
  return <span class="count end">+{added} −{removed}</span>;
}
