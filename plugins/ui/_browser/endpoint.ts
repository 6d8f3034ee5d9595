import { basename } from "node:path";
import { type Context, Hono } from "hono";
import { type Site, socketSession } from "@orchestra/sdk/client";
import { userName } from "@orchestra/sdk/local";

/** The routes by which a browser connects: a ticket to register with, a session for where UDP is blocked, and a lifeline. */
export class Endpoint {
  /** To be mounted behind a check of the visitor's token. */
  readonly routes = new Hono();
  /** Each open socket, with the Origin of the page that holds it. */
  readonly #sockets = new Map<WebSocket, string | undefined>();

  constructor(site: Site, root: string) {
    this.routes.post("/ticket", async (context) => {
      return context.json({ ...await site.ticket(), user: userName(), workspace: basename(root) });
    });
    this.routes.get("/session", (context) => {
      return this.#upgrade(context, (socket) => site.accept(socketSession(socket, "accepting")));
    });
    // It carries nothing. A closed tab or a killed host says nothing over QUIC, but the system closes this at once.
    this.routes.get("/lifeline/:token", (context) => {
      const token = context.req.param("token");
      return this.#upgrade(context, (socket) => {
        site.holdLifeline(token, new Promise((resolve) => socket.onclose = () => resolve()));
      });
    });
  }

  get inUse(): boolean {
    return this.#sockets.size > 0;
  }

  /** Ends the sessions of the pages from `origin`, or of all. */
  close(origin?: string): void {
    for (const [socket, holder] of this.#sockets) if (!origin || holder === origin) socket.close();
  }

  #upgrade({ req }: Context, onOpen: (socket: WebSocket) => void): Response {
    const origin = req.header("origin");
    const { socket, response } = Deno.upgradeWebSocket(req.raw, { protocol: "orchestra" });
    socket.addEventListener("open", () => {
      this.#sockets.set(socket, origin);
      onOpen(socket);
    });
    socket.addEventListener("close", () => this.#sockets.delete(socket));
    return response;
  }
}
