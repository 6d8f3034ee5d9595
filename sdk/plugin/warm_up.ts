import { ECDSA_P256 } from "../../certs/credentials.ts";

let warmUp: Promise<unknown> | undefined;

/** A process's first use of TLS spends some 30 ms seeding its generator. This moves that to another thread. */
export function warmUpTls(): void {
  warmUp ??= crypto.subtle.generateKey(ECDSA_P256, false, ["sign"]);
}

/** An exit frees the generator, and Deno's crypto library aborts the process if that other thread still uses it. */
export async function exitAfterWarmUp(code: number): Promise<never> {
  await warmUp;
  Deno.exit(code);
}
