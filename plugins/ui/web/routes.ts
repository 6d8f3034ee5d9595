import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { Site } from "@orchestra/sdk/client";
import type { Endpoint } from "../_browser/endpoint.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "manifest-src 'self'",
  // The WebTransport port changes with each host, and the page outlives hosts.
  "connect-src 'self' https://127.0.0.1:*",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
};

export function createRoutes(site: Site, endpoint: Endpoint, files: Record<string, string>): Hono {
  const app = new Hono();
  app.route("/api", endpoint.routes);
  app.get("/api/log", (context) => context.json(site.recentLog(), 200, HEADERS));
  app.get("/*", (context) => {
    const { path } = context.req;
    const isPage = path === "/" || context.req.header("accept")?.includes("text/html");
    const name = Object.hasOwn(files, path.slice(1)) ? path.slice(1) : isPage && "index.html";
    if (!name) return context.notFound();
    // The first ticket takes a while to make, and the browser is about to be busy with the script.
    if (name === "main.js") setTimeout(() => site.ticket().catch(() => {}), 5);
    const body = name.endsWith(".png") ? Uint8Array.fromBase64(files[name]!) : files[name]!;
    return context.body(body, 200, { ...HEADERS, "content-type": getMimeType(name)! });
  });
  return app;
}
