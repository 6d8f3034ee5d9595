/** What the dashboard does as an installed app: its service worker, its icon's badge, and a desktop's notifications. */
import { isUnderWay } from "../../plugins/tools/agents/terms.ts";
import { connection } from "./connection.ts";
import { IS_REMOTE } from "./endpoint.ts";
import { inbox, type InboxItem, linkToItem } from "./inbox.ts";
import { plan } from "./plan.ts";
import { navigate } from "./route.ts";
import { work } from "./work.ts";

/** In the browser's storage, "on" once the person has asked for notifications from the host's own dashboard. */
export const NOTIFY_KEY = "notifications";

const WORDS: Record<InboxItem["kind"], string> = {
  request: "Permission request on",
  question: "Question on",
  parked: "Parked",
  landing: "Cannot land",
  review: "Review",
  plan: "Proposed",
};

export function actAsApp(): void {
  // A plain tab on the host's machine has no use for a worker, which would delay each load.
  if (IS_REMOTE || matchMedia("(display-mode: standalone)").matches) startWorker();
  let shown: number | undefined;
  inbox.listen(({ length }) => {
    if (length !== shown) navigator.setAppBadge?.(shown = length).catch(() => {});
  });
  if (IS_REMOTE) forgetWhenRevoked();
  else notifyOfNews();
}

function startWorker(): void {
  const { serviceWorker } = navigator;
  // Without it the dashboard still works, as it must in a private window.
  serviceWorker?.register("/service_worker.js").catch(() => {});
  if (serviceWorker) serviceWorker.onmessage = ({ data }) => navigate(data.open);
}

/** Loading the page again drops all that it had read. */
function forgetWhenRevoked(): void {
  connection.listen(({ state, rights }) => {
    if (state !== "locked" || !rights) return;
    sessionStorage.clear();
    localStorage.removeItem("project");
    location.replace("/");
  });
}

function notifyOfNews(): void {
  const keyOf = ({ project, subject, kind }: InboxItem): string => `${project} ${subject} ${kind}`;
  let known = new Set<string>();
  /** What waited in a project when its board was first read is no news. */
  let projects: string[] = [];
  inbox.listen((items) => {
    for (const item of items) {
      if (projects.includes(item.project) && !known.has(keyOf(item))) notify(titleOf(item), linkToItem(item));
    }
    known = new Set(items.map(keyOf));
    projects = [...plan.value.boards.keys()];
  });
  let wasUnderWay = false;
  work.listen((run) => {
    if (wasUnderWay && run?.state === "ended") {
      notify(`The run in ${run.project} has ended`, `/agents?${new URLSearchParams({ project: run.project })}`);
    }
    wasUnderWay = isUnderWay(run);
  });
}

function titleOf(item: InboxItem): string {
  if (item.kind === "request") return `${WORDS.request} ${item.request.id}`;
  return `${WORDS[item.kind]} ${item.subject}: ${item.title}`;
}

/** With the path as its tag, several windows show one notification between them. */
function notify(title: string, path: string): void {
  if (localStorage.getItem(NOTIFY_KEY) !== "on" || document.hasFocus()) return;
  const notification = new Notification(title, { tag: path, icon: "/icon.png" });
  notification.onclick = () => {
    notification.close();
    focus();
    navigate(path);
  };
}
