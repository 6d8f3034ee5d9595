import type { Plugin } from "./define_plugin.ts";
import { messageOf } from "../base/errors.ts";
import { MIB } from "../base/limits.ts";
import { readLines } from "../base/lines.ts";
import { manifestOf } from "./manifest.ts";
import { servePlugin } from "./plugin_server.ts";
import { type Identity, register } from "./register.ts";
import { dialQuic } from "../session/quic.ts";
import { exitAfterWarmUp, warmUpTls } from "./warm_up.ts";

/** The line of JSON that the host writes to a plugin's standard input. The end of that input means the host is gone. */
export interface Invitation extends Identity {
  /** The host's UDP port on 127.0.0.1. */
  port: number;
  ca: string;
}

/**
 * Runs a plugin as this whole process, which the host started. It exits when the host stops it, or dies.
 *
 * @example
 * ```ts
 * if (import.meta.main) await runPlugin(plugin);
 * ```
 */
export async function runPlugin(plugin: Plugin): Promise<never> {
  warmUpTls();
  const input = readLines(Deno.stdin.readable, MIB);
  try {
    const { value: line } = await input.next();
    if (!line) throw new Error("a plugin is started by the host: add it to plugins.yaml");
    const invitation: Invitation = JSON.parse(line);
    const session = await dialQuic(invitation.port, invitation.ca);
    input.next().finally(() => session.close());
    await register(session, manifestOf(plugin), invitation);
    await servePlugin(plugin, session);
    return exitAfterWarmUp(0);
  } catch (error) {
    console.error(`Cannot run ${plugin.id}: ${messageOf(error)}`);
    return exitAfterWarmUp(1);
  }
}
