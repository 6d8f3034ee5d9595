import {
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf, OrchestraError, VERSION } from "@orchestra/sdk";
import { abortableFetch } from "@orchestra/sdk/base";
import { Calls } from "./calls.ts";
import { ChildTransport } from "./child_transport.ts";
import type { Mask } from "./given_secrets.ts";
import type { Settings } from "./settings.ts";

interface Listeners {
  onOfferChanged(): void;
  onLost(reason: string): void;
}

/** A server that `npx` or `uvx` has to fetch first needs this long. */
const CONNECT_TIMEOUT_MS = 110_000;

/** The one connection to the MCP server, which all agents share. */
export class Upstream {
  readonly calls = new Calls();
  readonly client: Promise<Client>;
  /** Whether any call has been passed on. */
  used = false;
  readonly #watchers = new Map<string, Set<() => void>>();
  #transport: Transport | undefined;
  #closing = false;

  constructor(
    private readonly settings: Settings,
    readonly prefix: string,
    readonly mask: Mask,
    private readonly listeners: Listeners,
  ) {
    this.client = this.#connect();
    // The host's first request, for the list of tools, reports a failure.
    this.client.catch(() => {});
  }

  /** How the server ended, if it was a child process and has. */
  get #ending(): string | undefined {
    return this.#transport instanceof ChildTransport ? this.#transport.ending : undefined;
  }

  /** Calls `changed` at each update of a resource, until the function that it returns is called. */
  async watch(uri: string, changed: () => void): Promise<() => Promise<unknown>> {
    const client = await this.client;
    if (!client.getServerCapabilities()?.resources?.subscribe) return () => Promise.resolve();
    const modern = client.getProtocolEra() === "modern";
    const listening = modern ? await client.listen({ resourceSubscriptions: [uri] }) : undefined;
    if (!modern) await client.subscribeResource({ uri });
    const watchers = this.#watchers.getOrInsert(uri, new Set()).add(changed);
    return async () => {
      watchers.delete(changed);
      if (watchers.size === 0) this.#watchers.delete(uri);
      await (listening?.close() ?? (watchers.size === 0 && client.unsubscribeResource({ uri })));
    };
  }

  /** A server that is reached by URL and has forgotten our session is as good as dead. */
  notice(error: unknown): void {
    if (error instanceof SdkHttpError && [400, 404].includes(error.status) && this.#transport?.sessionId) {
      setTimeout(() => this.listeners.onLost("The MCP server has ended the session"), 50);
    }
  }

  async close(): Promise<void> {
    this.#closing = true;
    await this.#transport?.close();
  }

  /** Most servers speak the MCP of 2025, so that is tried first; then that of 2026, or HTTP+SSE. */
  async #connect(): Promise<Client> {
    const { command, args, env, url, headers } = this.settings;
    const options = { requestInit: { headers }, fetch: abortableFetch };
    const usual = (): Transport =>
      command ? new ChildTransport(command, args, env) : new StreamableHTTPClientTransport(new URL(url!), options);
    const eventStream = (): Promise<Client> => this.#open(new SSEClientTransport(new URL(url!), options), "legacy");
    try {
      return await this.#open(usual(), "legacy").catch((error) => {
        if (error instanceof ProtocolError) return this.#open(usual(), "auto");
        if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
        return this.#open(usual(), "auto").catch(eventStream);
      });
    } catch (error) {
      // A URL's path and query may hold a key.
      const reason = url ? `cannot reach the MCP server at ${new URL(url).host}: ` : "";
      const how = this.#ending ?? messageOf(error);
      throw new OrchestraError(
        this.#ending ? "unavailable" : "failed_precondition",
        reason + how.replaceAll(url ?? "\0", "it"),
      );
    }
  }

  async #open(transport: Transport, mode: "legacy" | "auto"): Promise<Client> {
    const { calls, listeners, mask } = this;
    const onChanged = { autoRefresh: false, debounceMs: 20, onChanged: listeners.onOfferChanged };
    // No roots: the server is shared, and one agent's folders must not become another's.
    const client = new Client({ name: "orchestra", version: VERSION }, {
      capabilities: { elicitation: { form: {} }, sampling: {} },
      versionNegotiation: { mode },
      listChanged: { tools: onChanged, resources: onChanged, prompts: onChanged },
      inputRequired: { autoFulfill: false },
    });
    client.setRequestHandler("elicitation/create", (request) => calls.ask(mask(request)));
    client.setRequestHandler("sampling/createMessage", (request) => calls.ask(mask(request)));
    client.setNotificationHandler("notifications/message", ({ params }) => {
      calls.sole?.log(params.level, mask(params.data));
    });
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => {
      for (const changed of this.#watchers.get(params.uri) ?? []) changed();
    });
    this.#transport = transport;
    await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
    client.onclose = () => {
      if (!this.#closing) listeners.onLost(this.#ending ?? "The MCP server closed the connection");
    };
    return client;
  }
}
