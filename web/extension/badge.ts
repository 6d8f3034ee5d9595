import { fetchJson } from "../state/endpoint.ts";
import { endpointOf, loadPairing } from "./pairing.ts";

/** Shows how many items the inbox has. With no host to ask, it shows nothing. */
export async function refreshBadge(): Promise<void> {
  const pairing = await loadPairing();
  const waiting = pairing &&
    await fetchJson<{ total: number }>(endpointOf(pairing), "POST", "waiting").catch(() => undefined);
  await showBadge(waiting?.total);
}

export function showBadge(count = 0): Promise<void> {
  return chrome.action.setBadgeText({ text: count > 0 ? String(count) : "" });
}
