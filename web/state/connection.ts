/** The tab's session with the host: made at start, and again whenever it is lost. */
import { hasCode, OrchestraError } from "@orchestra/sdk/base";
import type { Event, Host, RequestOptions } from "@orchestra/sdk/client";
import type { DeviceTicket, Rights } from "../../plugins/transport/team/contract.ts";
import { Cell } from "./cell.ts";
import { dial, join, joinAsDevice, type Transport, type WebTicket } from "./dial.ts";
import { type Endpoint, fetchJson, IS_REMOTE, openSocket } from "./endpoint.ts";
import type { Input, Result, ToolName } from "./tools.ts";

export interface Connection {
  state: "connecting" | "live" | "lost" | "locked";
  transport?: Transport;
  host?: Host;
  user?: string;
  workspace?: string;
  /** The host's HTTP address. */
  origin?: string;
  /** What a paired device may do. The host's own browser has no limits. */
  rights?: Rights & Pick<DeviceTicket, "tools">;
}

/** `missed` means that events were lost before these, so whatever is shown must be read again. */
export interface News {
  events: Event[];
  missed: boolean;
}

/** Blocked UDP gives no error, only silence. */
const FALLBACK_AFTER_MS = 150;
const RETRY_MS = IS_REMOTE ? 2000 : 400;
/** Calls still under way on a fallback session get this long, once WebTransport has taken over. */
const HANDOVER_MS = 5000;

export const connection = new Cell<Connection>({ state: "connecting" });
export const news = new Cell<News>({ events: [], missed: false });

const firstTicket = Promise.withResolvers<void>();
/** Resolves once the first attempt to connect is under way, or has failed. */
export const dialling = firstTicket.promise;

export function currentHost(): Host {
  const { host } = connection.value;
  if (host) return host;
  throw new OrchestraError("unavailable", "The host is not connected. Try again when it is back");
}

/** Whether this device's role may call a tool. A control is shown only if so, and the host checks the call anyway. */
export function may(tool: ToolName): boolean {
  return connection.value.rights?.tools.includes(tool) ?? true;
}

/** Calls a tool as the person at this browser. Its name gives the types of its arguments and its result. */
export async function callTool<Name extends ToolName>(
  name: Name,
  args: Input<Name>,
  options?: RequestOptions<"toolCall">,
): Promise<Result<Name>> {
  return JSON.parse(await currentHost().callToolJson(name, args, options));
}

export async function stayConnected(endpoint: Endpoint): Promise<never> {
  const connect = IS_REMOTE ? connectAsDevice : connectLocally;
  while (true) {
    const locked = !endpoint.token() ||
      await connect(endpoint).then(() => false, (error) => hasCode(error, "permission_denied"));
    firstTicket.resolve();
    const state = locked ? "locked" : "lost";
    if (state !== connection.value.state) {
      connection.set({ ...connection.value, state, host: undefined, transport: undefined });
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Resolves when the connection has ended. */
async function connectAsDevice(endpoint: Endpoint): Promise<void> {
  firstTicket.resolve();
  const { user, workspace, device, tools } = await fetchJson<DeviceTicket>(endpoint, "POST", "ticket");
  const rights = { ...device, tools };
  const host = await joinAsDevice(endpoint);
  const { session } = host.link;
  try {
    await host.subscribe({ topics: ["*"], listener: (events, missed) => news.set({ events, missed }) });
    connection.set({ state: "live", transport: "WebSocket", host, user, workspace, origin: location.origin, rights });
    news.set({ events: [], missed: true });
    await session.closed;
  } finally {
    session.close();
  }
}

/** Resolves when the connection has ended. */
async function connectLocally(endpoint: Endpoint): Promise<void> {
  const ticket = await fetchJson<WebTicket>(endpoint, "POST", "ticket");
  const { promise: ended, resolve: end } = Promise.withResolvers<void>();
  const lifelineToken = crypto.randomUUID();
  const lifeline = openSocket(endpoint, `lifeline/${lifelineToken}`);
  const held = new Promise((resolve) => lifeline.onopen = resolve);
  lifeline.onclose = () => end();
  let over = false;
  let reachedByUdp = false;

  async function adopt(transport: Transport): Promise<void> {
    const session = await dial(endpoint, transport, ticket);
    ended.then(() => session.close());
    await held;
    const host = await join(endpoint, session, ticket, lifelineToken);
    const isCurrent = (): boolean => connection.value.host === host;
    await host.subscribe({
      topics: ["*"],
      listener: (events, missed) => void (isCurrent() && news.set({ events, missed })),
    });
    if (over || reachedByUdp) return session.close();
    reachedByUdp = transport === "WebTransport";
    const before = connection.value.host?.link.session;
    if (before) setTimeout(() => before.close(), HANDOVER_MS);
    const { user, workspace } = ticket;
    connection.set({ state: "live", transport, host, user, workspace, origin: new URL(endpoint.base).origin });
    session.closed.then(() => isCurrent() && end());
    news.set({ events: [], missed: true });
  }

  const silence = new Promise((resolve) => setTimeout(resolve, FALLBACK_AFTER_MS));
  Promise.race([adopt("WebTransport").catch(() => {}), silence])
    .then(() => reachedByUdp ? undefined : adopt("WebSocket"))
    .catch(() => reachedByUdp || end());
  firstTicket.resolve();
  await ended;
  over = true;
  lifeline.close();
}
