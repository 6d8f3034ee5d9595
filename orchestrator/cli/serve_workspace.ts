import { dirname } from "node:path";
import { messageOf } from "../../sdk/base/errors.ts";
import { boardBranchOf } from "../../sdk/local/board_branch.ts";
import { adoptEarlierState } from "../config/earlier_state.ts";
import { LiveConfig } from "../config/live.ts";
import { Log, logFileOf, type LogRecord } from "../log.ts";
import { type Options, Orchestrator } from "../orchestrator.ts";
import type { HostInvocation } from "./host_command.ts";

/** How long a background host outlives its last client. While a plugin is working, it waits as long again. */
const LINGER_MS = 60_000;

export interface ServeOptions extends Pick<Options, "background" | "stays"> {
  configFile?: string;
  echo?(record: LogRecord): void;
  onReady?(): void;
}

/** Runs the workspace's host until it is told to stop, or is no longer wanted. The caller holds the lock. */
export async function serveWorkspace(
  { place, builtIns: { describe, load } }: HostInvocation,
  { configFile, echo, onReady, ...mode }: ServeOptions,
): Promise<void> {
  const { plugins: catalogue } = await describe();
  // The workspace's own settings are among the board's files.
  await boardBranchOf(place)?.restore();
  adoptEarlierState(place);
  // A store may write only inside the state folder, so it cannot make the folders above that of a subfolder.
  if (place.gitDir) {
    Deno.mkdirSync(dirname(place.stateDir), { recursive: true });
  }
  const live = new LiveConfig(place.root, catalogue, configFile);
  const log = new Log(logFileOf(place.root), live.config.logLevel, echo);
  live.onWarning = (warning) => log.write("warn", "host", warning);
  const stop = Promise.withResolvers<string>();
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    Deno.addSignalListener(signal, () => stop.resolve(`it got ${signal}`));
  }
  // One plugin's misbehaviour must not take the host from everyone else.
  function survive(event: Event, thrown: Error | undefined): void {
    event.preventDefault();
    log.write("error", "host", `Unhandled: ${thrown?.stack ?? messageOf(thrown)}`);
  }
  addEventListener("unhandledrejection", (event) => survive(event, event.reason));
  addEventListener("error", (event) => survive(event, event.error));

  let linger: ReturnType<typeof setTimeout> | undefined;
  function onClients(count: number): void {
    clearTimeout(linger);
    if (mode.stays || count > 0) return;
    linger = setTimeout(() => orchestrator.isWorking ? onClients(0) : stop.resolve("its last client left"), LINGER_MS);
  }
  onClients(0);

  const orchestrator = await Orchestrator.start({ ...mode, place, live, catalogue, load, log, onClients });
  onReady?.();
  log.write("info", "host", `Serving ${place.root} as process ${Deno.pid}`);
  log.write("info", "host", `Stopping, because ${await stop.promise}`);
  await orchestrator.stop();
}
