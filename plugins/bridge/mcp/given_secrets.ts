/**
 * Only the secrets that a server was given are masked in what it sends. The rest is its own data, which an agent may
 * have to send back unchanged, such as a file's text or the token of the next page.
 */
import { conceal, loadSecretFilter, secretsIn } from "@orchestra/sdk/secrets";
import type { Settings } from "./settings.ts";

/** Gives JSON data with the secrets in its strings masked. */
export type Mask = <Data>(data: Data) => Data;

export async function maskFor(settings: Settings): Promise<Mask> {
  const given = await givenSecrets(settings);
  // A server may quote a secret inside JSON or an address. The longest goes first, since one may hold another.
  const forms = given.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  const maskString = (_: string, value: unknown): unknown =>
    typeof value === "string" ? conceal(value, secrets) : value;
  return (data) => data === undefined || secrets.length === 0 ? data : JSON.parse(JSON.stringify(data, maskString));
}

/** The values that are named as secrets or are in a vendor's format, and the passwords in addresses. */
async function givenSecrets({ args, env, url = "", headers }: Settings): Promise<string[]> {
  const query = URL.parse(url)?.searchParams ?? [];
  const pairs = [...Object.entries(env), ...Object.entries(headers), ...query, ...args.map(namedArgument)];
  const named = secretsIn([url, args, pairs.map(([name, value]) => ({ [name]: value }))]);
  if (pairs.length === 0) return named;
  const filter = await loadSecretFilter();
  return [...named, ...pairs.map(([, value]) => value).filter((value) => filter.holdsKey(value))];
}

/** An argument is named by its own start, as in `--token=X` and `Authorization: X`, or by the flag before it. */
function namedArgument(argument: string, index: number, args: string[]): [name: string, value: string] {
  const [, name, value] = /^([\w-]+)(?:=|: ?(?!\/\/))(.+)$/s.exec(argument) ?? [];
  if (name) return [name, value!];
  const flag = args[index - 1] ?? "";
  return [/^-[\w-]+$/.test(flag) ? flag : "", argument];
}
