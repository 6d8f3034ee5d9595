import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Confirmed } from "../../components/decision.tsx";
import { chunksOf, Deferred } from "../../components/deferred.tsx";
import { TextField } from "../../components/form.tsx";
import { highlight } from "../../components/highlight.tsx";
import { type Comment, commentOn, writtenAmong } from "./comments.ts";
import { CommentsContext } from "./comments_context.ts";
import { type FileDiff, type Line, pairsOf } from "./patch.ts";

const CHUNK_ROWS = 30;
const ROW_HEIGHT = 20;
const SIGNS = { added: "+", removed: "-", same: " " };

/** One line or, side by side, two. */
type Row = (Line | undefined)[];

interface FileViewProps {
  file: FileDiff;
  isSplit: boolean;
  eagerLines: number;
  /** Names the diff, if it takes comments. */
  diff?: string;
}

/** One file's lines. A line's number starts a comment, and with Shift makes the latest one reach to there. */
export function FileView({ file: { path, lines }, isSplit, eagerLines, diff }: FileViewProps): JSX.Element {
  const drafts = useContext(CommentsContext);
  const { comments = [], setComments } = (diff && drafts) || {};
  const own = comments.filter((comment) => comment.diff === diff && comment.path === path);
  const chunks = useMemo(() => chunksOf<Row>(isSplit ? pairsOf(lines) : lines.map((line) => [line]), CHUNK_ROWS), [
    lines,
    isSplit,
  ]);
  /** The line at which the latest comment was begun. */
  const anchor = useRef<number>(undefined);

  function onClick({ target, shiftKey }: MouseEvent): void {
    const at = Number((target as HTMLElement).dataset.at);
    if (Number.isNaN(at)) return;
    const from = shiftKey ? anchor.current ?? at : at;
    anchor.current = from;
    const begun = own.find(({ range }) => range.includes(from));
    if (begun && !shiftKey) return;
    const comment = commentOn(diff!, path, lines, [Math.min(from, at), Math.max(from, at)], begun?.text);
    setComments!([...writtenAmong(comments).filter((each) => each !== begun), comment]);
  }

  const indexes = useMemo(() => new Map(setComments && lines.map((line, index) => [line, index])), [
    lines,
    !setComments,
  ]);
  const first = lines.find(({ kind }) => kind !== "note");
  return (
    <div class="lines" data-split={isSplit} onClick={onClick} onKeyDown={stepBetweenLines}>
      {chunks.map((rows, index) => (
        <Deferred key={index} height={rows.length * ROW_HEIGHT} eager={index * CHUNK_ROWS < eagerLines}>
          {() => (
            <Chunk {...{ path, rows, indexes, first }} comments={own}>
              {(comment) => (
                <CommentBox
                  key={comment.place}
                  comment={comment}
                  isNew={comment.range.includes(anchor.current!)}
                  onChange={(next) =>
                    setComments!(comments.flatMap((each) => each === comment ? next ?? [] : each))}
                />
              )}
            </Chunk>
          )}
        </Deferred>
      ))}
    </div>
  );
}

interface ChunkProps {
  path: string;
  rows: Row[];
  /** Each line's place in its file. It is empty if the lines take no comments. */
  indexes: Map<Line, number>;
  /** The file's one stop for the Tab key. */
  first?: Line;
  comments: Comment[];
  children(comment: Comment): ComponentChildren;
}

function Chunk({ path, rows, indexes, first, comments, children }: ChunkProps): JSX.Element {
  const code = useMemo(() => colour(path, rows.flat()), [rows]);
  const isChosen = (at: number): boolean => comments.some(({ range }) => range[0] <= at && at <= range[1]);

  function cell(line: Line | undefined, numbers: (number | undefined)[]): JSX.Element {
    if (!line || line.kind === "note") return <div class="line" data-kind="none" />;
    const at = indexes.get(line);
    const gutter = numbers.map((number) => String(number ?? "").padStart(5)).join("");
    const label = `Comment on ${line.kind === "removed" ? `removed line ${line.before}` : `line ${line.after}`}`;
    return (
      <div class="line" data-kind={line.kind} data-chosen={at !== undefined && isChosen(at)}>
        {at === undefined ? <span data-numbers={gutter} /> : (
          <button
            type="button"
            aria-label={label}
            tabIndex={line === first ? 0 : -1}
            data-at={at}
            data-numbers={gutter}
          />
        )}
        <code>
          <i>{SIGNS[line.kind]}</i>
          {code.get(line)}
        </code>
      </div>
    );
  }

  // Typing a comment draws no line again.
  const drawn = useMemo(() =>
    rows.map(([left, right], index) => {
      if (left?.kind === "note") return <p key={index} class="line" data-kind="note">{left.text}</p>;
      if (rows[index]!.length === 1) return cell(left, [left!.before, left!.after]);
      return <div key={index} class="sides">{cell(left, [left?.before])}{cell(right, [right?.after])}</div>;
    }), [rows, indexes, comments.map(({ range }) => range).join()]);
  const endingIn = (row: Row): Comment[] =>
    comments.filter(({ range }) => row.some((line) => line && indexes.get(line) === range[1]));
  return <>{rows.map((row, index) => <Fragment key={index}>{drawn[index]}{endingIn(row).map(children)}</Fragment>)}</>;
}

/** The old lines and the new ones are each read as a run of code, so that a string or a comment can span several. */
function colour(path: string, lines: Row): Map<Line, ComponentChildren> {
  const coloured = new Map<Line, ComponentChildren>();
  for (const side of ["before", "after"] as const) {
    const run = [...new Set(lines)].filter((line): line is Line => line?.[side] !== undefined);
    highlight(path, run.map(({ text }) => text)).forEach((parts, index) => coloured.set(run[index]!, parts));
  }
  return coloured;
}

function CommentBox(props: { comment: Comment; isNew: boolean; onChange(comment?: Comment): void }): JSX.Element {
  const { comment, isNew, onChange } = props;
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (isNew && ref.current!.querySelector("textarea")!.focus()), []);
  return (
    <div class="comment row wrap" ref={ref}>
      <TextField
        label={`Your comment on ${comment.place}`}
        hint="Shift-click a line number for a range"
        rows={2}
        value={comment.text}
        onInput={(text) => onChange({ ...comment, text })}
      />
      <Confirmed question={comment.text.trim() && "Discard it?"} onClick={() => onChange()}>Remove</Confirmed>
    </div>
  );
}

function stepBetweenLines(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const numbers = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-at]")];
  const index = numbers.indexOf(event.target as HTMLElement);
  if (!step || index < 0) return;
  event.preventDefault();
  numbers[index + step]?.focus();
}
