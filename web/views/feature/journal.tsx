import type { JSX } from "preact";
import { Form, TextField } from "../../components/form.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { Ago, Avatar } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import type { FullFeature } from "../../state/feature.ts";
import { useAction, useDraft, useLive } from "../../state/hooks.ts";
import { callProject, listAll } from "../../state/plan.ts";

type Entry = FullFeature["log"][number];

export function Notes({ id }: { id: string }): JSX.Element {
  const { data } = useLive(id, () => listAll("list_notes", "notes", { id }));
  const [note = "", setNote] = useDraft<string>(`note ${id}`);
  const { busy, error, run } = useAction();
  const save = (): Promise<void> => callProject("save_note", { id, note }).then(() => setNote(undefined));
  return (
    <section class="stack" aria-label="Notes">
      <h2>Notes</h2>
      {data?.notes.map(({ author, ...note }, index) => (
        <JournalEntry
          key={index}
          {...note}
          actor={author}
          summary=""
        />
      ))}
      {may("save_note") && (
        <Form class="row" onSubmit={() => run(save)}>
          <TextField
            label="Add a note"
            hint="For whoever works on it next"
            rows={1}
            value={note}
            onInput={setNote}
            required
          />
          <button type="submit" disabled={busy}>Add note</button>
        </Form>
      )}
      <Problem message={error} />
    </section>
  );
}

export function Log({ entries }: { entries: Entry[] }): JSX.Element | null {
  if (entries.length === 0) return null;
  return (
    <section class="stack" aria-label="Log">
      <h2>Log</h2>
      {entries.map((entry, index) => <JournalEntry key={index} {...entry} />)}
    </section>
  );
}

export function JournalEntry({ time, actor, summary, text }: Entry): JSX.Element {
  return (
    <div class="entry">
      {actor && (
        <p class="byline">
          <Avatar name={actor} />
          <b>{actor}</b> {summary} <Ago time={time} />
        </p>
      )}
      {text && <Markdown text={text} />}
    </div>
  );
}
