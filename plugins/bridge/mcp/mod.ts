import { definePlugin, VERSION } from "@orchestra/sdk";
import { NETWORK_VARIABLES } from "@orchestra/sdk/base";
import { maskFor } from "./given_secrets.ts";
import { bridgeHandlers } from "./handlers.ts";
import { settings } from "./settings.ts";
import { Upstream } from "./upstream.ts";

export default definePlugin({
  id: "bridge.mcp",
  version: VERSION,
  description: "Runs any MCP server as a plugin. An entry names it with `binary: orch-bridge-mcp`.",
  dynamic: true,
  permissions: { run: true, net: true, env: NETWORK_VARIABLES },
  config: settings,

  async start({ id, host, config }) {
    if (!config.command === !config.url) throw new Error(`its config needs either "command" or "url"`);
    if (config.url && !/^https?:$/.test(URL.parse(config.url)?.protocol ?? "")) {
      throw new Error(`its "url" must start with http:// or https://`);
    }
    return new Upstream(config, config.prefix ?? id.replace(/^[^.]*\./, ""), await maskFor(config), {
      onOfferChanged: () => void host.request("refresh", {}).catch(() => {}),
      // The host then starts the bridge again, with back-off, as it does any plugin that has crashed.
      onLost(reason) {
        console.error(reason);
        Deno.exit(1);
      },
    });
  },
  // The server may hold state, such as an open browser, that a stop for being idle would lose.
  busy: (upstream) => upstream.used,
  stop: (upstream) => upstream.close(),
  handlers: bridgeHandlers,
});
