/// <reference types="@types/chrome" />
/** Which host this extension belongs to. It makes its own token, and shows a host only the token's hash. */
import type { Endpoint } from "../state/endpoint.ts";

export interface Pairing {
  origin: string;
  token: string;
  /** The token's SHA-256. */
  key: string;
}

const ANSWER_MS = 15_000;
const LOOPBACK = /^http:\/\/(127\.0\.0\.1|localhost):\d+$/;

export async function loadPairing(): Promise<Pairing | undefined> {
  return (await chrome.storage.local.get<{ pairing?: Pairing | null }>("pairing")).pairing ?? undefined;
}

/** Destroys the token here, and ends the pairing at the host: now, or as soon as the host is running. */
export async function unpair(): Promise<void> {
  const pairing = await loadPairing();
  if (!pairing) return;
  const { origin, key } = pairing;
  // One write, since the panel reloads at the first. The reloaded panel tells the host.
  await chrome.storage.local.set({ pairing: null, ended: [...await loadEnded(), { origin, key }] });
}

/** Tells each host of the pairings that have ended here. One that does not answer is told at a later call. */
export async function reportEnded(): Promise<void> {
  for (const { origin, key } of await loadEnded()) {
    const response = await fetch(`${origin}/chrome/pairings/${key}`, { method: "DELETE" }).catch(() => undefined);
    if (!response?.ok) continue;
    await chrome.storage.local.set({ ended: (await loadEnded()).filter((each) => each.key !== key) });
  }
}

async function loadEnded(): Promise<Omit<Pairing, "token">[]> {
  return (await chrome.storage.local.get<{ ended?: Omit<Pairing, "token">[] }>("ended")).ended ?? [];
}

/** The origin of `address`, if a dashboard could be there. */
export function dashboardAt(address = ""): string | undefined {
  const origin = URL.parse(address.includes("://") ? address.trim() : `http://${address.trim()}`)?.origin;
  return origin && LOOPBACK.test(origin) ? origin : undefined;
}

export async function beginPairing(address: string): Promise<void> {
  const origin = dashboardAt(address);
  if (!origin) throw new Error(`Give the dashboard's address, such as http://127.0.0.1:24680`);
  const token = crypto.getRandomValues(new Uint8Array(24)).toHex();
  const key = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token))).toHex();
  // By default a script in a visited page's process could read the storage.
  await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  const pairing = { origin, token, key };
  if (await pairingStateOf(pairing) === "unreachable") throw new Error(noHostAt(origin));
  // A pasted link may sign the dashboard in. Its fragment is passed on, and not kept.
  await askConsent(pairing, /#.*/.exec(address.trim())?.[0]);
  await chrome.storage.local.set({ pairing });
}

/** How a pairing that has not been allowed stands at its host. */
export async function pairingStateOf({ origin, key }: Pairing): Promise<"asking" | "refused" | "unreachable"> {
  const answer = await fetch(`${origin}/chrome/pairings/${key}`, {
    method: "POST",
    signal: AbortSignal.timeout(ANSWER_MS),
  })
    .then((response) => response.json()).catch(() => undefined);
  return typeof answer?.refused !== "boolean" ? "unreachable" : answer.refused ? "refused" : "asking";
}

export function noHostAt(origin: string): string {
  return `No Orchestra host answers at ${origin}. "orchestra open" prints the dashboard's address, with its port`;
}

export async function askConsent({ origin, key }: Pairing, fragment = ""): Promise<void> {
  await chrome.tabs.create({ url: `${origin}/extension?extension=${chrome.runtime.id}&key=${key}${fragment}` });
}

export function endpointOf({ origin, token }: Pairing): Endpoint {
  return { plugin: "ui.chrome", base: `${origin}/chrome`, token: () => token };
}
