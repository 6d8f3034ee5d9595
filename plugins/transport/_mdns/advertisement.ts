import { hostname as machineName } from "node:os";
import { basename } from "node:path";
import type { Bonjour } from "bonjour-service";
import { abridge } from "@orchestra/sdk";
import { messageOf, Mutex } from "@orchestra/sdk/base";
import { versionOf } from "@orchestra/sdk/storage";
import { joinLink, networkAddresses, SERVICE_TYPE } from "./link.ts";

/** A laptop changes networks, and the system tells nobody. */
const RECHECK_MS = 10_000;
/** A DNS label holds 63 bytes, and the rest are for a suffix. */
const MAX_NAME_BYTES = 50;

export interface Listener {
  /** The plugin that listens. */
  plugin: string;
  /** The workspace, of which only the folder's name is told. */
  root: string;
  hostname: string;
  port: number;
  /** Where others reach it, if that is by a name or through a proxy. */
  publicUrl?: string;
}

/** Tells the networks that can reach a listener that it is there. The listener's plugin closes it when it stops. */
export class Advertisement {
  readonly #links = new Map<string, Bonjour>();
  readonly #turn = new Mutex();
  #timer: ReturnType<typeof setInterval> | undefined;

  /** Throws if no other machine could reach the listener. */
  constructor(private readonly listener: Listener) {
    const { hostname, publicUrl } = listener;
    if (isLoopback(hostname) && !publicUrl) {
      throw new Error(
        `it cannot advertise ${hostname}, which no other machine reaches. Set "host", or drop "advertise"`,
      );
    }
  }

  /** A network that cannot be told is logged and tried again, since the listener works without it. */
  start(): void {
    const refresh = (): void =>
      void this.#moveTo(this.#addresses()).catch((error) => console.warn("%s", messageOf(error)));
    this.#timer = setInterval(refresh, RECHECK_MS);
    refresh();
  }

  /** Says goodbye, so that others drop it from their lists at once. */
  close(): Promise<void> {
    clearInterval(this.#timer);
    return this.#moveTo([]);
  }

  #addresses(): string[] {
    const { hostname } = this.listener;
    const isEverywhere = hostname === "0.0.0.0" || hostname === "::" || isLoopback(hostname);
    return networkAddresses().filter((address) => isEverywhere || address === hostname);
  }

  #moveTo(addresses: string[]): Promise<void> {
    return this.#turn.run(async () => {
      for (const [address, link] of this.#links) {
        if (addresses.includes(address)) continue;
        this.#links.delete(address);
        await new Promise((resolve) => link.unpublishAll(() => link.destroy(resolve)));
      }
      for (const address of addresses) {
        if (!this.#links.has(address)) this.#links.set(address, this.#publish(await joinLink(address), address));
      }
    });
  }

  #publish(link: Bonjour, address: string): Bonjour {
    const { plugin, root, hostname, port, publicUrl } = this.listener;
    // No two listeners on a network have one address and port, so their names cannot clash.
    const suffix = BigInt(versionOf(`${address}:${port}`)).toString(36).slice(-6);
    const service = link.publish({
      type: SERVICE_TYPE,
      name: `${abridge(`${basename(root)} on ${machineName().split(".")[0]}`, MAX_NAME_BYTES)} (${suffix})`,
      // The machine's own name belongs to its system's responder, which would take these records for a rival's.
      host: `orchestra-${suffix}.local`,
      port: isLoopback(hostname) ? Number(new URL(publicUrl!).port || 443) : port,
      txt: { plugin, ...publicUrl && { url: publicUrl } },
      disableIPv6: true,
    });
    // The library would tell each network of the machine's addresses on all the others.
    const records = service.records().filter(({ type, data }) => type !== "A" || data === address);
    service.records = () => records;
    return link;
  }
}

function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "::1" || hostname.startsWith("127.");
}
