export const MASK = "[secret]";
const SECRET_NAME = /key|token|secret|passw|credential|authorization|cookie|^headers$/i;
/** Anything shorter would mask ordinary words. */
const MIN_SECRET_LENGTH = 6;

/** The values in settings or an environment that are secret by their name, and the passwords in its URLs. */
export function secretsIn(value: unknown, secret = false): string[] {
  if (typeof value === "string") {
    const found = secret ? [value, value.replace(/^\w+ /, "")] : [/:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1] ?? ""];
    return found.filter(({ length }) => length >= MIN_SECRET_LENGTH);
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => secretsIn(item, secret || SECRET_NAME.test(key)));
}

/** Masks exactly these values. The longest goes first, or one that is a part of it would leave the rest showing. */
export function conceal(text: string, secrets: string[]): string {
  return secrets.toSorted((a, b) => b.length - a.length).reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
