import { resolve } from "node:path";
import { Authority } from "../../../certs/mod.ts";
import { print, printJson, refuseAgentShell, UsageError } from "../../../sdk/cli/mod.ts";
import type { IssuedCredentials } from "../../../sdk/plugin/dial_in.ts";
import { GRANT } from "../../../sdk/plugin/grants.ts";
import { writePrivateJson } from "../../../sdk/local/files.ts";
import { GRANT_RULE, PLUGIN_ID } from "../../config/layer.ts";
import type { HostInvocation } from "../host_command.ts";
import { fileWithEntry, setEntry } from "./entries.ts";
import { describeGrants } from "./grants.ts";

const DAY_MS = 86_400_000;

/** Makes credentials for a plugin that dials in by itself, and gives it an entry, by which it can be disabled. */
export async function issue(invocation: HostInvocation, id: string): Promise<void> {
  // Credentials can carry any grant, including that of acting as a person.
  refuseAgentShell("plugin issue");
  const { place, cwd, text, texts } = invocation;
  const settings = await invocation.settings();
  const days = Number(text("days") ?? 90);
  if (!PLUGIN_ID.test(id)) throw new UsageError(`"${id}" is not a plugin id, which looks like tools.my-plugin`);
  if (!(days > 0 && days <= 3650)) throw new UsageError("--days must be a number above 0, up to 3650");
  const grants = texts("grant");
  if (!grants.every((grant) => GRANT.test(grant))) throw new UsageError(`--grant ${GRANT_RULE}`);
  const { entries, certsDir } = settings.load();
  const own = entries.find((entry) => entry.id === id);
  if (own && own.autoStart !== false) {
    throw new UsageError(`${id} does not dial in: choose another id, or give its entry "auto_start: false"`);
  }

  const gateway = entries.find((entry) => settings.catalogue[entry.id]?.gateway)!;
  const { host = "127.0.0.1", port = 4433, tls_cert } = gateway.config as Record<string, string | undefined>;
  const name = ["0.0.0.0", "::"].includes(host) ? Deno.hostname() : host.includes(":") ? `[${host}]` : host;
  const url = URL.parse(text("url") ?? `https://${name}:${port}`);
  if (url?.protocol !== "https:") throw new UsageError("--url must start with https://");

  const validity = { notBefore: Date.now() - DAY_MS, notAfter: Date.now() + days * DAY_MS };
  const { certificate, key, ca } = await (await Authority.open(certsDir)).issue(id, validity);
  const credentials: IssuedCredentials = { id, url: url.href, certificate, key, ca: tls_cert ? undefined : ca };
  if (!own || grants.length > 0) {
    await setEntry(settings, fileWithEntry(place, id), id, { auto_start: false, ...grants.length > 0 && { grants } });
  }
  const granted = settings.load().entries.find((entry) => entry.id === id)!.grants;
  console.error(`${id} may offer tools and use storage in its own folders.`);
  if (granted.length > 0) console.error(`It may also:\n${describeGrants(granted).replace(/^/gm, "    ")}`);
  console.error(`Anything more that it asks for waits for "orchestra trust".`);
  if (!gateway.enabled) console.error(`To let it in, run "orchestra plugin enable ${gateway.id}".`);
  const out = text("out");
  if (!out) return printJson(credentials);
  writePrivateJson(resolve(cwd, out), credentials);
  print(`Wrote the credentials of ${id} to ${out}. They hold a private key: keep them out of the repository.`);
}
