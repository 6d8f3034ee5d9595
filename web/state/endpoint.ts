/** The HTTP routes through which a page authenticates with its host. */
import { OrchestraError } from "@orchestra/sdk/base";
import { Cell } from "./cell.ts";

/** The page came from the listener for other machines. The host's own port never speaks TLS. */
export const IS_REMOTE = location.protocol === "https:";
/** A network that drops packets gives no error, so a device waits this long for an answer. */
export const TIMEOUT_MS = 15_000;

export interface Endpoint {
  /** The plugin that the page registers as. */
  plugin: "ui.web" | "ui.chrome";
  /** The address that the endpoint's routes are under. */
  base: string;
  token(): string | null;
}

export const DASHBOARD: Endpoint = {
  plugin: "ui.web",
  base: `${location.origin}/api`,
  token: () => localStorage.getItem("token"),
};

/** The pairing code that the page was opened with, until it has been used. */
export const offeredCode = new Cell("");

/** Takes a token or a pairing code out of the address, so that it is in no bookmark or screenshot. */
export function takeToken(): void {
  const secret = (IS_REMOTE ? /^#pair=([\w-]+)$/ : /^#token=(\w+)$/).exec(location.hash)?.[1];
  if (!secret) return;
  if (IS_REMOTE) offeredCode.set(secret);
  else localStorage.setItem("token", secret);
  history.replaceState(null, "", location.pathname + location.search);
}

/** Sends a request with the page's token. A refusal is thrown as an `OrchestraError`. */
export async function fetchJson<Result>(
  endpoint: Endpoint,
  method: string,
  path: string,
  body?: object,
): Promise<Result> {
  const response = await fetch(`${endpoint.base}/${path}`, {
    method,
    headers: { authorization: `Bearer ${endpoint.token()}` },
    body: JSON.stringify(body),
    signal: IS_REMOTE ? AbortSignal.timeout(TIMEOUT_MS) : undefined,
  });
  if (response.ok) return response.json();
  // A proxy's own error page is not JSON.
  const { error } = await response.json().catch(() => ({}));
  const code = response.status === 401 ? "permission_denied" : response.status === 404 ? "not_found" : "unavailable";
  throw new OrchestraError(code, error?.message ?? `The host is out of reach (${response.status})`);
}

export function openSocket({ base, token }: Endpoint, path: string): WebSocket {
  return new WebSocket(`${base}/${path}`, ["orchestra", `bearer.${token()}`]);
}
