/** Every project's features, kept current by events, and which project is now shown. */
import { hasCode, messageOf } from "@orchestra/sdk/base";
import { MAX_PAGE_ITEMS } from "@orchestra/sdk/contract";
import { Cell } from "./cell.ts";
import { callTool, connection, news } from "./connection.ts";
import { type Feature, type FeatureEvent, isFeatureEvent } from "./feature.ts";
import { route, setQuery } from "./route.ts";
import type { Input, Result, ToolName } from "./tools.ts";

/** One project's features. */
export interface Board {
  /** In order of ID. */
  features: Feature[];
  byId: ReadonlyMap<string, Feature>;
  warnings: string[];
}

/** Its own features are those of the project now shown. */
export interface Plan extends Board {
  loaded: boolean;
  error?: string;
  projects: Result<"list_projects">["projects"];
  /** Undefined until the workspace has a project, and while the address leads to none. */
  project?: string;
  /** The address names a project that is not there, or must name one and does not. */
  isProjectUnknown?: boolean;
  /** By slug. The others arrive a moment after the one that is shown. */
  boards: ReadonlyMap<string, Board>;
}

type ListTool = "list_features" | "list_projects" | "list_notes" | "list_prds" | "list_prd_templates" | "search";

const EMPTY: Board = { features: [], byId: new Map(), warnings: [] };
/** The subjects of these views mean another thing in each project. */
const PER_PROJECT = ["features", "graph", "prd", "agents", "review"];

export const plan = new Cell<Plan>({ ...EMPTY, loaded: false, projects: [], boards: new Map() });

/** While a load is under way, the events that it may not reflect. */
let eventsDuringLoad: FeatureEvent[] | undefined;

/** Resolves once the first board has been painted. Whatever its cards do not need waits for this. */
export const firstPaint = new Promise<void>((resolve) => {
  const stop = plan.listen(() => {
    stop();
    // A hidden tab paints nothing.
    if (document.hidden) resolve();
    else requestAnimationFrame(() => setTimeout(resolve));
  });
});

/** Calls a tool on the project now shown. */
export function callProject<Name extends ToolName>(name: Name, args: Input<Name>): Promise<Result<Name>> {
  return callTool(name, { project: plan.value.project, ...args });
}

/** The result of a call, or undefined if the tool's plugin is turned off or this device's role lacks the tool. */
export function ifEnabled<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error) => {
    const isWithheld = connection.value.rights && hasCode(error, "permission_denied");
    return isWithheld || hasCode(error, "not_found") ? undefined : Promise.reject(error);
  });
}

/** A tool's whole list, by default in the project now shown: its last page, with every page's items under `key`. */
export async function listAll<Name extends ListTool>(
  name: Name,
  key: keyof Result<Name>,
  args: Input<Name>,
): Promise<Result<Name>> {
  const scope = name === "list_projects" ? {} : { project: plan.value.project };
  const pages: Result<Name>[] = [];
  do {
    pages.push(await callTool(name, { ...scope, ...args, limit: MAX_PAGE_ITEMS, cursor: pages.at(-1)?.next_cursor }));
  } while (pages.at(-1)!.next_cursor);
  return { ...pages.at(-1)!, [key]: pages.flatMap((page) => page[key]) };
}

export function followPlan(): void {
  news.listen(({ events, missed }) => {
    const own = events.filter(isFeatureEvent);
    const { projects, boards, error } = plan.value;
    // A deletion moves the later pages of a load.
    const reshaped = events.some(({ topic }) =>
      topic.startsWith("project.") || (eventsDuringLoad && topic === "feature.deleted")
    );
    const revived = error && events.some(({ data }) => data.state === "running");
    const unknown = own.some(({ data }) => !projects.some(({ slug }) => slug === data.project));
    eventsDuringLoad?.push(...own);
    if (missed || reshaped || revived || (unknown && !eventsDuringLoad)) loadPlan();
    else if (own.length > 0 && plan.value.loaded) {
      show(projects, new Map([...boards].map(([slug, board]) => [slug, withEvents(slug, board, own)])));
    }
  });
  route.listen(({ query }) => {
    const { loaded, project, projects, boards, isProjectUnknown } = plan.value;
    if (loaded && (isProjectUnknown || (query.get("project") ?? undefined) !== project)) show(projects, boards);
  });
}

/** Reads everything again, the project to show first. */
export async function loadPlan(): Promise<void> {
  const meanwhile = eventsDuringLoad = [];
  try {
    const likely = route.value.query.get("project") ?? plan.value.project ?? localStorage.getItem("project");
    // Nearly always right, and then it saves a round trip.
    const guess = readBoard(likely ?? undefined).catch(() => undefined);
    const { projects } = await listAll("list_projects", "projects", {});
    const first = chooseAmong(projects);
    for (const { slug } of projects.toSorted((a, b) => Number(b.slug === first) - Number(a.slug === first))) {
      const board = ((likely ? likely === slug : projects.length === 1) && await guess) || await readBoard(slug);
      if (eventsDuringLoad !== meanwhile) return;
      show(projects, new Map(plan.value.boards).set(slug, withEvents(slug, board, meanwhile)));
    }
    if (projects.length === 0 && eventsDuringLoad === meanwhile) show(projects, new Map());
  } catch (error) {
    if (eventsDuringLoad === meanwhile && connection.value.host) plan.set({ ...plan.value, error: messageOf(error) });
  }
  if (eventsDuringLoad === meanwhile) eventsDuringLoad = undefined;
}

async function readBoard(project: string | undefined): Promise<Board> {
  const { features, warnings = [] } = await listAll("list_features", "features", { project });
  return { features, warnings, byId: new Map(features.map((feature) => [feature.id, feature])) };
}

/** An address never opens another project than the one that it was made in. */
function chooseAmong(projects: Plan["projects"]): string | undefined {
  const { view, subject, query } = route.value;
  const find = (wanted?: string | null): string | undefined => projects.find(({ slug }) => slug === wanted)?.slug;
  if (query.has("project")) return find(query.get("project"));
  if (projects.length > 1 && subject && PER_PROJECT.includes(view)) return undefined;
  return find(plan.value.project) ?? find(localStorage.getItem("project")) ?? projects[0]?.slug;
}

function show(projects: Plan["projects"], known: Plan["boards"]): void {
  const boards = new Map([...known].filter(([name]) => projects.some(({ slug }) => slug === name)));
  const project = chooseAmong(projects);
  const named = route.value.query.get("project");
  const isProjectUnknown = project === undefined && (projects.length > 0 || named !== null);
  plan.set({ ...boards.get(project ?? "") ?? EMPTY, loaded: true, projects, project, isProjectUnknown, boards });
  if (project) localStorage.setItem("project", project);
  if (project && project !== named) setQuery({ project });
}

function withEvents(slug: string, board: Board, events: FeatureEvent[]): Board {
  const own = events.filter(({ data }) => data.project === slug);
  if (own.length === 0) return board;
  const byId = new Map(board.byId);
  for (const { topic, data } of own) {
    if (topic === "feature.deleted") byId.delete(data.feature.id);
    else byId.set(data.feature.id, data.feature);
  }
  return { ...board, byId, features: [...byId.values()] };
}
