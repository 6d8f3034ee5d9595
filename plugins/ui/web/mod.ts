import { definePlugin, VERSION } from "@orchestra/sdk";
import { BROWSER_NEEDS, requireSite } from "@orchestra/sdk/client";
import { Endpoint } from "../_browser/endpoint.ts";
import { createRoutes } from "./routes.ts";

export default definePlugin({
  id: "ui.web",
  version: VERSION,
  description: "The dashboard. This half serves its files and lets browsers in; each tab then registers by itself.",
  needs: BROWSER_NEEDS,
  routes: { "/api/*": "person", "/*": "anyone" },

  async start({ site: lent, workspace }) {
    const site = requireSite(lent);
    const { default: files } = await import("./dashboard_files.ts");
    const endpoint = new Endpoint(site, workspace.root);
    site.mount(createRoutes(site, endpoint, await files()));
    return endpoint;
  },
  busy: (endpoint) => endpoint.inUse,
  stop: (endpoint) => endpoint.close(),
});
