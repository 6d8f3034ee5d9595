import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Form, Select } from "../../components/form.tsx";
import { Icon } from "../../components/icon.tsx";
import { Avatar, FeatureLink, GoneMark, PriorityMark, StatusMark } from "../../components/marks.tsx";
import { Problem } from "../../components/page.tsx";
import { useCell } from "../../state/cell.ts";
import { may } from "../../state/connection.ts";
import { ESTIMATES, type FullFeature, PRIORITIES, STATUS_NAMES } from "../../state/feature.ts";
import { isAbandoned, useGone } from "../../state/gone.ts";
import { useAction } from "../../state/hooks.ts";
import { callProject, plan } from "../../state/plan.ts";
import { linkTo } from "../../state/route.ts";
import type { Input, ToolName } from "../../state/tools.ts";
import { PullRequest } from "./pull_request.tsx";

export function Properties({ feature }: { feature: FullFeature }): JSX.Element {
  const { id, status, priority, assignee, estimate = "", labels, depends_on: dependencies, parent, files } = feature;
  const { features } = useCell(plan);
  const abandoned = isAbandoned(feature, useGone());
  const { error, run } = useAction({ independent: true });
  const change = <Name extends ToolName>(tool: Name, args: Omit<Input<Name>, "id">): Promise<boolean> =>
    run(() => callProject(tool, { id, ...args } as Input<Name>));
  const related = Object.entries({
    "Needed by": features.filter((other) => other.depends_on.includes(id)).map((other) => other.id),
    "Part of": parent ? [parent] : [],
    "Parts": features.filter((other) => other.parent === id).map((other) => other.id),
  }).filter(([, ids]) => ids.length > 0);

  return (
    <section class="properties" aria-label="Properties">
      <dl>
        <dt>Status</dt>
        <dd>
          <StatusMark status={status} />
          {STATUS_NAMES[status]}
        </dd>
        <dt>Priority</dt>
        <dd>
          <PriorityMark priority={priority} />
          <Select
            label="Priority"
            value={priority}
            options={PRIORITIES}
            disabled={!may("update_feature")}
            onChange={(priority) => change("update_feature", { priority })}
          />
        </dd>
        <dt>Estimate</dt>
        <dd>
          <Select
            label="Estimate"
            value={estimate}
            options={ESTIMATES}
            none="None"
            disabled={!may("set_estimate")}
            onChange={(estimate) => change("set_estimate", { estimate: estimate || "none" })}
          />
        </dd>
        <dt>Milestone</dt>
        <dd>
          {feature.milestone
            ? (
              <>
                <a href={linkTo("board", "", { milestone: feature.milestone })}>{feature.milestone}</a>
                <Remove label="Remove the milestone" onClick={() => change("update_feature", { milestone: "" })} />
              </>
            )
            : <Add label="Set a milestone" onAdd={(milestone) => change("update_feature", { milestone })} />}
        </dd>
        <dt>Assignee</dt>
        <dd>
          {assignee
            ? (
              <>
                <Avatar name={assignee} />
                {assignee}
                {abandoned && <GoneMark name={assignee} />}
                <Remove label={`Unassign ${assignee}`} onClick={() => change("unassign_feature", {})} />
              </>
            )
            : <Add label="Assign to" onAdd={(assignee) => change("assign_feature", { assignee })} />}
        </dd>
        <dt>Labels</dt>
        <dd>
          {labels.map((label) => (
            <span key={label} class="chip">
              {label}
              <Remove
                label={`Remove the label ${label}`}
                onClick={() => change("remove_labels", { labels: [label] })}
              />
            </span>
          ))}
          <Add label="Add a label" onAdd={(label) => change("add_labels", { labels: [label] })} />
        </dd>
        <PullRequest id={id} />
      </dl>
      <Problem message={error} />
      <div>
        <h2 class="caption">Depends on</h2>
        {dependencies.map((other) => (
          <div key={other} class="row">
            <FeatureLink id={other} />
            <Remove
              label={`Remove the dependency ${other}`}
              onClick={() => change("remove_dependency", { depends_on: other })}
            />
          </div>
        ))}
        <Add label="Add a dependency by ID" onAdd={(other) => change("add_dependency", { depends_on: other })} />
      </div>
      {related.map(([title, ids]) => (
        <div key={title}>
          <h2 class="caption">{title}</h2>
          {ids.map((other) => <FeatureLink key={other} id={other} />)}
        </div>
      ))}
      {dependencies.length + related.length > 0 && <a href={linkTo("graph", id)}>Show in the graph</a>}
      {files.length > 0 && (
        <div>
          <h2 class="caption">Files</h2>
          {files.map((file) => (
            <p key={file}>
              <code>{file}</code>
            </p>
          ))}
        </div>
      )}
    </section>
  );
}

/** What is typed is saved by Enter, or by leaving the field for another part of the page. */
function Add({ label, onAdd }: { label: string; onAdd(text: string): Promise<boolean> }): JSX.Element | null {
  const [text, setText] = useState("");
  const { run } = useAction();
  const add = (): unknown => text.trim() && run(async () => await onAdd(text) && setText(""));
  if (!may("update_feature")) return null;
  return (
    <Form class="add" onSubmit={add}>
      <input
        aria-label={label}
        placeholder={`${label}…`}
        required
        value={text}
        onBlur={() => document.hasFocus() && add()}
        onKeyDown={({ key }) => key === "Escape" && setText("")}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </Form>
  );
}

function Remove({ label, onClick }: { label: string; onClick(): void }): JSX.Element | null {
  if (!may("update_feature")) return null;
  return (
    <button type="button" class="remove" aria-label={label} title={label} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}
