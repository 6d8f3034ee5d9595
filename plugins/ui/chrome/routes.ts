import { Hono } from "hono";
import { cors } from "hono/cors";
import type { Host } from "@orchestra/sdk";
import { bearerOf, refusal } from "@orchestra/sdk/base";
import type { Endpoint } from "../_browser/endpoint.ts";
import { readWaiting } from "../_browser/waiting.ts";
import { chromeEvents } from "./contract.ts";
import { originOf, type Pairings } from "./pairings.ts";

/** The host has already checked the dashboard's token for `/api`, and that `/chrome` is asked by an extension. */
export function createRoutes(host: Host, endpoint: Endpoint, pairings: Pairings): Hono {
  const app = new Hono();
  /** The keys that a person has refused, so that their side panels can say so. */
  const refused = new Set<string>();

  function end(key: string): void {
    const removed = pairings.remove(key);
    if (removed) endpoint.close(originOf(removed));
    host.publish(chromeEvents["extension.removed"], {});
  }

  app.get("/api/extensions", (context) => context.json(pairings.all));
  app.put("/api/extensions/:extension{[a-p]{32}}/:key{[0-9a-f]{64}}", (context) => {
    pairings.add(context.req.param("extension"), context.req.param("key"));
    host.publish(chromeEvents["extension.paired"], {});
    return context.json({});
  });
  app.put("/api/extensions/refused/:key{[0-9a-f]{64}}", (context) => {
    refused.add(context.req.param("key"));
    return context.json({});
  });
  app.delete("/api/extensions/:key", (context) => {
    end(context.req.param("key"));
    return context.json({});
  });

  // With these headers the extension needs no permission for any site, not even for this one.
  const answerExtensions = cors({ origin: (origin) => origin, allowHeaders: ["authorization"], maxAge: 7200 });
  app.use("/chrome/*", (context, next) => context.req.header("upgrade") ? next() : answerExtensions(context, next));
  app.post("/chrome/pairings/:key", (context) => context.json({ refused: refused.has(context.req.param("key")) }));
  // It takes the key, not the token, so an extension can destroy its token at once and tell a stopped host later.
  app.delete("/chrome/pairings/:key", (context) => {
    const { req } = context;
    const own = pairings.all.find((each) => each.key === req.param("key") && originOf(each) === req.header("origin"));
    if (own) end(own.key);
    return context.json({});
  });
  app.use("/chrome/*", async ({ req }, next) => {
    if (pairings.admits(req.header("origin"), bearerOf(req.raw))) return await next();
    return refusal(401, "permission_denied", "This extension is not paired with this workspace");
  });
  // The badge asks this way, because a session would keep a background host running for as long as the browser.
  app.post("/chrome/waiting", async (context) => context.json({ total: (await readWaiting(host)).length }));
  return app.route("/chrome", endpoint.routes);
}
