import { definePlugin, VERSION } from "@orchestra/sdk";
import { BROWSER_NEEDS, requireSite } from "@orchestra/sdk/client";
import { Endpoint } from "../_browser/endpoint.ts";
import { chromeEvents } from "./contract.ts";
import { Pairings } from "./pairings.ts";
import { createRoutes } from "./routes.ts";
import { SCREENSHOTS, screenshotTools } from "./screenshots.ts";

export default definePlugin<Endpoint>({
  id: "ui.chrome",
  version: VERSION,
  description: "The Chrome extension. This half lets in those that a person has paired, and keeps their screenshots.",
  routes: { "/api/extensions/*": "person", "/chrome/*": "extension" },
  provides: { events: Object.values(chromeEvents) },
  needs: {
    ...BROWSER_NEEDS,
    storage: ["read", "write"],
    paths: [`${SCREENSHOTS}*`],
    events: ["publish", "subscribe"],
  },

  start({ host, site: lent, workspace: { root } }) {
    const site = requireSite(lent);
    const endpoint = new Endpoint(site, root);
    site.mount(createRoutes(host, endpoint, new Pairings(root)));
    return endpoint;
  },
  busy: (endpoint) => endpoint.inUse,
  stop: (endpoint) => endpoint.close(),
  tools: screenshotTools,
});
