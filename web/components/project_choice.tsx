import type { JSX } from "preact";
import { useCell } from "../state/cell.ts";
import { connection } from "../state/connection.ts";
import { plan } from "../state/plan.ts";
import { linkTo, navigate } from "../state/route.ts";
import { Select } from "./form.tsx";
import { Icon } from "./icon.tsx";

/** The project's name or, with several, a choice that leads to `view` in the chosen one. */
export function ProjectChoice({ view }: { view: string }): JSX.Element {
  const { workspace } = useCell(connection);
  const { projects, project = "" } = useCell(plan);
  return (
    <div class="brand">
      <span class="logo">
        <Icon name="logo" />
      </span>
      {projects.length > 1
        ? (
          <Select
            label="Project"
            value={project}
            none={project ? undefined : "Choose"}
            options={projects.map(({ slug }) => slug)}
            names={Object.fromEntries(projects.map(({ slug, name }) => [slug, name]))}
            onChange={(project) => navigate(linkTo(view, "", { project }))}
          />
        )
        : <strong class="clip">{projects[0]?.name ?? workspace ?? "Orchestra"}</strong>}
    </div>
  );
}
