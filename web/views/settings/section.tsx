import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../../components/form.tsx";
import { Panel, Problem } from "../../components/page.tsx";
import { may } from "../../state/connection.ts";
import { useAction, useDraft } from "../../state/hooks.ts";

/** Binds a field to one of a section's values. */
type Bind<Values> = <Name extends keyof Values>(name: Name) => (value: Values[Name]) => void;

interface SectionProps<Values> {
  title: string;
  stored: Values;
  /** Gets only what the person changed, so that nobody else's change is undone. */
  save(changes: Partial<Values>): Promise<unknown>;
  children(values: Values, bind: Bind<Values>): ComponentChildren;
}

/** Some settings, and the button that saves them. */
export function Section<Values extends object>({ title, stored, save, children }: SectionProps<Values>): JSX.Element {
  const [changes, setChanges] = useDraft<Partial<Values>>(`settings ${title}`);
  const [isSaved, setSaved] = useState(false);
  const { busy, error, run } = useAction();
  const canSave = may("update_project");
  const bind: Bind<Values> = (name) => (value) => setChanges({ ...changes, [name]: value } as Partial<Values>);
  async function submit(): Promise<void> {
    await save(changes!);
    setChanges(undefined);
    setSaved(true);
  }
  return (
    <Panel title={title}>
      <Form onSubmit={() => changes && run(submit)}>
        <fieldset class="stack" disabled={!canSave}>{children({ ...stored, ...changes }, bind)}</fieldset>
        <Problem message={error} />
        {canSave && (
          <div class="row">
            <button type="submit" class={changes && "primary"} disabled={busy || !changes}>Save</button>
            <span class="muted" role="status">{changes ? "Not saved yet" : isSaved && "Saved"}</span>
          </div>
        )}
      </Form>
    </Panel>
  );
}
