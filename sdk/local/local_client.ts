import type { Plugin } from "../plugin/define_plugin.ts";
import { warmUpTls } from "../plugin/warm_up.ts";
import { hasCode, messageOf, OrchestraError } from "../base/errors.ts";
import { sleep } from "../base/sleep.ts";
import { type Address, isHostRunning, readAddress } from "./address.ts";
import type { Attachment, Instance } from "./attach.ts";
import { ifAny } from "./files.ts";
import { canStartHost, ownInstall, supersedes } from "./install.ts";
import { selfCommand } from "./self.ts";
import { sharedEnvironment } from "./shared_environment.ts";
import { stopHost } from "./stop_host.ts";
import { demandWorkspace } from "./workspace.ts";
import { followHostHome, foreignHomeOf, ownHome } from "./workspace_claim.ts";

const START_TIMEOUT_MS = 45_000;
const START_POLL_MS = 3;
const MAX_REFUSALS = 10;
/** A client that lost its host looks this often for one that another client has started. */
const REATTACH_POLL_MS = 250;

/** A client's way to its workspace's host: it finds or starts one, and does so again after that one has gone. */
export class LocalClient {
  #attachment: Promise<Attachment> | undefined;
  /** The address of the host that this client is attached to. */
  #address: Address | undefined;
  #starting: { complaint?: string; exited: boolean } | undefined;
  #poll: ReturnType<typeof setInterval> | undefined;
  #closed = false;
  /** HTTP clients cannot start a host, so the successor of one from "orchestra start" must not exit by itself. */
  #stay = false;
  /** Hears of each attachment, the first and those after a host has gone, before any call is made on it. */
  onAttach: ((attachment: Attachment) => Promise<unknown>) | undefined;

  constructor(readonly root: string) {
    // Noted now, so that an upgrade under a running client is seen as one.
    ownInstall();
  }

  get isHostRunning(): boolean {
    return this.#attachment !== undefined || readAddress(this.root) !== undefined;
  }

  /** Starts a host if there is none, without waiting for it. */
  prepare(): void {
    if ((this.#starting && !this.#starting.exited) || isHostRunning(this.root)) return;
    const starting = this.#starting = { exited: false };
    this.#start().catch(messageOf).then((complaint) => Object.assign(starting, { complaint, exited: true }));
  }

  /** The present attachment, or a new one. A client keeps its name from one host to the next. */
  attach(client: Plugin, instance: Instance): Promise<Attachment> {
    if (this.#address && supersedes(this.#address.install)) {
      this.#attachment = this.#address = undefined;
    }
    if (this.#attachment) return this.#attachment;
    const attaching: Promise<Attachment> = this.#attachment = this.#reach(client, instance).then(async (attachment) => {
      attachment.closed.then(() => this.#attachment === attaching && this.#lost(client, instance));
      instance.name = attachment.name;
      await this.onAttach?.(attachment).catch(() => {});
      return attachment;
    }, (error) => {
      this.#attachment = undefined;
      throw error;
    });
    return attaching;
  }

  /** Ends the present attachment, so that the next one can have another name. */
  detach(): void {
    this.#attachment?.then((attachment) => attachment.close(), () => {});
    this.#attachment = this.#address = undefined;
    clearInterval(this.#poll);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#poll);
    await this.#attachment?.then((attachment) => attachment.close(), () => {});
  }

  /** Starts a host in the background. Resolves when that process exits: with its complaint, if it had one. */
  async #start(): Promise<string | undefined> {
    if (!canStartHost()) {
      return `Orchestra is no longer at ${ownInstall().program}. Restart this agent from its new place`;
    }
    const { root } = this;
    const [program, ...args] = selfCommand(["-A"], ["run-host", "--workspace", root, ...this.#stay ? ["--stay"] : []]);
    this.#stay = false;
    const stdio = { stdin: "null", stdout: "null", stderr: "piped" } as const;
    const environment = { env: sharedEnvironment(), clearEnv: true };
    const child = new Deno.Command(program, { args, cwd: root, ...environment, ...stdio, detached: true }).spawn();
    const [complaint, { code, signal }] = await Promise.all([child.stderr.text(), child.status]);
    // One that was killed can be started again, and one that found the lock taken has nothing to say.
    if (code === 0 || signal) return undefined;
    return complaint.trim().replace(/^orchestra: /, "") || `it exited with code ${code}`;
  }

  /** A host whose first client dropped `ORCHESTRA_HOME` lacks the user's trust and settings. */
  #mustReplace({ install, background }: Address): boolean {
    return supersedes(install) || (background && ownHome().named && foreignHomeOf(this.root)?.named === false);
  }

  /** Stops a host, so that one from this install and home can take its place. */
  async #retire({ pid, background, stays }: Address): Promise<void> {
    if (!background && mayHaveOwnConfig(pid)) {
      const problem = `The host, process ${pid}, is from an earlier install, and a new one would lack its --config`;
      throw new OrchestraError("failed_precondition", `${problem}. Stop it, and run "orchestra start" again`);
    }
    this.#stay ||= stays || !background;
    await stopHost(this.root, pid);
  }

  async #reach(client: Plugin, instance: Instance): Promise<Attachment> {
    demandWorkspace(this.root);
    this.prepare();
    const { attach } = await loadAttach();
    const deadline = performance.now() + START_TIMEOUT_MS;
    let failure = new OrchestraError(
      "unavailable",
      `The host did not start in ${START_TIMEOUT_MS / 1000} s. See "orchestra logs"`,
    );
    let refusals = 0;
    while (performance.now() < deadline && !this.#closed) {
      const address = readAddress(this.root);
      const complaint = this.#starting?.complaint;
      if (address || complaint) this.#starting = undefined;
      if (!address && complaint) throw new OrchestraError("failed_precondition", `Cannot start the host: ${complaint}`);
      try {
        if (address && !this.#mustReplace(address)) {
          followHostHome(this.root);
          const attachment = await attach(address, client, instance);
          this.#address = address;
          return attachment;
        }
        if (address) await this.#retire(address);
        this.prepare();
      } catch (error) {
        // The host may have renewed its certificates an instant before it rewrites its address file.
        const renewing = hasCode(error, "permission_denied") && ++refusals < MAX_REFUSALS;
        if (!renewing && !hasCode(error, "unavailable")) throw error;
        failure = error as OrchestraError;
      }
      await sleep(address ? 10 * START_POLL_MS : START_POLL_MS);
    }
    throw failure;
  }

  /** An agent's claims last only while it is connected, so the client joins the next host without waiting for a call. */
  #lost(client: Plugin, instance: Instance): void {
    this.#attachment = this.#address = undefined;
    clearInterval(this.#poll);
    if (this.#closed) return;
    this.#poll = setInterval(() => {
      if (!this.isHostRunning) return;
      this.attach(client, instance).then(() => clearInterval(this.#poll), () => {});
    }, REATTACH_POLL_MS);
  }
}

/** Whether a host was started with `--config`, which can name another store. With no `ps`, that is assumed. */
function mayHaveOwnConfig(pid: number): boolean {
  const answer = ifAny(() => new Deno.Command("ps", { args: ["-ww", "-o", "args=", "-p", String(pid)] }).outputSync());
  return !answer || / start .*--config/.test(new TextDecoder().decode(answer.stdout));
}

/** The code that opens a session, which is large. A command that may not need it loads it late, with this. */
export function loadAttach(): Promise<typeof import("./attach.ts")> {
  warmUpTls();
  return import("./attach.ts");
}
