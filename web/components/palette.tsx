import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Cell, useCell } from "../state/cell.ts";
import { may } from "../state/connection.ts";
import { useTools } from "../state/hooks.ts";
import { plan } from "../state/plan.ts";
import { linkTo, navigate } from "../state/route.ts";
import { switchTheme } from "../state/theme.ts";
import { Dialog } from "./dialog.tsx";
import { useFullText } from "./filters.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { StatusMark } from "./marks.tsx";
import { matcherOf } from "./matcher.ts";
import { composing } from "./new_feature.tsx";

const MAX_PER_KIND = 12;

export const searching = new Cell(false);

interface Choice {
  mark: ComponentChildren;
  label: string;
  hint: string;
  run(): void;
}

/** Ctrl-K: finds features, views, actions and tools. */
export function Palette({ views }: { views: [name: string, { title: string; icon: IconName }][] }): JSX.Element {
  const [query, setQuery] = useState("");
  const [position, setPosition] = useState(0);
  const { features, byId, projects } = useCell(plan);
  const found = useFullText(query, MAX_PER_KIND) ?? [];
  const { data: tools = [] } = useTools();
  const hasConsole = views.some(([name]) => name === "console");

  const action = (icon: IconName, label: string, hint: string, run: () => void): Choice => ({
    mark: <Icon name={icon} />,
    ...{ label, hint, run },
  });
  const go = (address: string) => (): void => navigate(address);
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = ({ label }: Choice): boolean => words.every((word) => label.toLowerCase().includes(word));
  const matching = query
    ? [...features.filter(matcherOf(query)), ...[...found].flatMap((id) => byId.get(id) ?? [])]
    : [];
  const choices = [
    ...[
      ...may("create_feature") ? [action("plus", "New feature", "C", () => composing.set(true))] : [],
      ...may("create_project") ? [action("plus", "New project", "Project", go(linkTo("settings", "new")))] : [],
      ...views.map(([name, { title, icon }]) => action(icon, `Go to ${title}`, "View", go(linkTo(name)))),
      ...(projects.length > 1 ? projects : []).map(({ slug, name }) =>
        action("board", `Switch to ${name}`, "Project", go(linkTo("board", "", { project: slug })))
      ),
      action("theme", "Switch between light and dark", "Theme", switchTheme),
    ].filter(fits),
    ...[...new Set(matching)].slice(0, MAX_PER_KIND).map(({ id, title, status }) => ({
      mark: <StatusMark status={status} />,
      ...{ label: title, hint: id, run: go(linkTo("features", id)) },
    })),
    ...(query && hasConsole ? tools : []).map(({ name }) =>
      action("console", `Run ${name}`, "Tool", go(linkTo("console", name)))
    )
      .filter(fits).slice(0, MAX_PER_KIND),
  ];
  const active = Math.min(position, choices.length - 1);
  useEffect(() => void document.getElementById(`choice-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function choose(choice: Choice | undefined): void {
    if (!choice) return;
    searching.set(false);
    choice.run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && choices.length > 0) setPosition((active + step + choices.length) % choices.length);
    else if (event.key === "Enter" && !event.isComposing) choose(choices[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Find" class="palette" onClose={() => searching.set(false)}>
      <input
        role="combobox"
        aria-label="Find a feature or an action"
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={active < 0 ? undefined : `choice-${active}`}
        placeholder="Find a feature or an action"
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setPosition(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id="choices" role="listbox" aria-label="Results">
        {choices.map((choice, index) => (
          <li
            key={index}
            id={`choice-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseMove={() => setPosition(index)}
            onClick={() => choose(choice)}
          >
            {choice.mark}
            <span class="clip">{choice.label}</span>
            <span class="id end">{choice.hint}</span>
          </li>
        ))}
      </ul>
      {choices.length === 0 && <p class="muted">Nothing matches.</p>}
    </Dialog>
  );
}
