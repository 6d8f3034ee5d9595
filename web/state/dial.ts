/** The two ways to a host. Both carry the same frames. */
import { OrchestraError, VERSION } from "@orchestra/sdk/base";
import {
  BROWSER_NEEDS,
  dialWebTransport,
  Host,
  manifestOf,
  register,
  serveHandlers,
  type Session,
  socketSession,
  type Ticket,
} from "@orchestra/sdk/client";
import { type Endpoint, IS_REMOTE, openSocket, TIMEOUT_MS } from "./endpoint.ts";

const HEARTBEAT_MS = 10_000;

export type Transport = "WebTransport" | "WebSocket";

export interface WebTicket extends Ticket {
  user: string;
  workspace: string;
}

export function dial(endpoint: Endpoint, transport: Transport, { port, serverHash }: Ticket): Promise<Session> {
  return transport === "WebTransport" ? dialWebTransport(port, serverHash) : dialSocket(endpoint);
}

/** A paired device's session. The host has registered for it, and only a question shows that the network has gone. */
export async function joinAsDevice(endpoint: Endpoint): Promise<Host> {
  const session = await dialSocket(endpoint);
  const host = Host.over(session);
  serveHandlers(session, host);
  const check = (): unknown => host.request("health", {}, { timeoutMs: TIMEOUT_MS }).catch(() => session.close());
  const timer = setInterval(() => document.hidden || check(), HEARTBEAT_MS);
  const listening = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden || check(), { signal: listening.signal });
  addEventListener("offline", () => session.close(), { signal: listening.signal });
  session.closed.then(() => {
    clearInterval(timer);
    listening.abort();
  });
  return host;
}

function dialSocket(endpoint: Endpoint): Promise<Session> {
  return new Promise((resolve, reject) => {
    const socket = openSocket(endpoint, "session");
    setTimeout(() => socket.readyState === WebSocket.CONNECTING && IS_REMOTE && socket.close(), TIMEOUT_MS);
    socket.onopen = () => resolve(socketSession(socket, "dialling"));
    socket.onclose = () => reject(new OrchestraError("unavailable", "The host does not answer"));
  });
}

export async function join(endpoint: Endpoint, session: Session, ticket: WebTicket, lifeline: string): Promise<Host> {
  const host = Host.over(session);
  serveHandlers(session, host);
  const manifest = manifestOf({ id: endpoint.plugin, version: VERSION, needs: BROWSER_NEEDS });
  await register(session, { ...manifest, instance: { name: ticket.user }, lifeline }, ticket);
  return host;
}
