/**
 * Shows pushes, opens the item that is tapped, and says so when the host is out of reach. It keeps nothing of the plan.
 * It must import only types: browsers load it as a classic script.
 */
import type { PushMessage } from "../plugins/transport/team/contract.ts";

/** TypeScript cannot check a worker's globals in one program with a page's, so this declares the few that are used. */
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: {
    matchAll(options: object): Promise<{ focus(): Promise<unknown>; postMessage(message: object): void }[]>;
    openWindow(url: string): Promise<unknown>;
  };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof WorkerEvents>(
    type: Type,
    listener: (event: WorkerEvents[Type] & { waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
};

interface WorkerEvents {
  install: object;
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
  push: { data: { json(): PushMessage } };
  notificationclick: { notification: Notification };
}

const OFFLINE_PAGE = "/offline.html";
const OFFLINE_STYLES = "/offline.css";
/** A network that drops packets gives no error. */
const TIMEOUT_MS = 10_000;

self.addEventListener("install", (event) => {
  const keeping = caches.open("offline").then((cache) => cache.addAll([OFFLINE_PAGE, OFFLINE_STYLES]));
  event.waitUntil(keeping.then(() => self.skipWaiting()));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(pageOrNotice(request));
  else if (new URL(request.url).pathname === OFFLINE_STYLES) event.respondWith(kept(OFFLINE_STYLES));
});

self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openItem(event.notification.tag));
});

/** A proxy answers 502 or 504 for a host that has stopped. */
async function pageOrNotice(request: Request): Promise<Response> {
  const silence = new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), TIMEOUT_MS));
  const page = await Promise.race([fetch(request).catch(() => undefined), silence]);
  return page && page.status !== 502 && page.status !== 504 ? page : await kept(OFFLINE_PAGE);
}

async function kept(path: string): Promise<Response> {
  return await caches.match(path) ?? await fetch(path);
}

/** The path is the tag, so an item's second round takes the place of its first. */
async function show({ title, path }: PushMessage): Promise<void> {
  const options = { tag: path, icon: "/icon.png", renotify: true };
  await self.registration.showNotification(title, options);
  // The page sets the true count when it is next opened.
  await navigator.setAppBadge?.((await self.registration.getNotifications()).length);
}

/** An open page goes there itself, and so keeps its connection and what was typed in it. */
async function openItem(path: string): Promise<void> {
  const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  page?.postMessage({ open: path });
  await (page ? page.focus() : self.clients.openWindow(path));
}
