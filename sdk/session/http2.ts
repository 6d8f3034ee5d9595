/**
 * WebTransport over HTTP/2, for Node and for networks without UDP, with `@fails-components/webtransport`.
 *
 * That library never gives back the credit of a finished stream, and never forgets one. So its own limit on streams
 * is set out of reach, and this file counts the calls in flight and removes what has finished. It has
 * no API for that, so `Internals` and `ServerInternals` list the private fields that are used, and `deno.json` pins its
 * exact version.
 */
import type { WebTransport as Transport } from "@fails-components/webtransport";
import { fromHex } from "../../certs/encoding.ts";
import { deferred } from "../base/deferred.ts";
import { messageOf, OrchestraError } from "../base/errors.ts";
import { MAX_CALLS_IN_FLIGHT } from "../base/limits.ts";
import { Queue } from "../base/queue.ts";
import { sleep } from "../base/sleep.ts";
import { type ByteStreams, FramedStream } from "./framed_stream.ts";
import type { Session } from "./session.ts";

/** With the defaults, a session stalls after 16 KB or 100 streams. */
const LIMITS = {
  initialSessionFlowControlWindow: 2 ** 24,
  initialStreamFlowControlWindow: 2 ** 20,
  initialBidirectionalStreams: 2 ** 30,
  initialBidirectionalSendStreams: 2 ** 30,
};
const SWEEP_EVERY = 128;

type LibrarySession = Pick<Transport, "ready" | "closed" | "close"> & {
  createBidirectionalStream(options: object): Promise<ByteStreams>;
  incomingBidirectionalStreams: ReadableStream<ByteStreams>;
  objint?: Internals;
  sessionint?: { objint?: Internals };
};

/** The parts of Node's `Http2Session` that are used. */
interface Connection {
  destroyed: boolean;
  close(): void;
  destroy(): void;
  ping(onAnswer: unknown): boolean;
}

interface ServerInternals {
  transportInt: { serverInt: { on(event: "session", listener: (connection: Connection) => void): void } };
}

interface Internals {
  streamIdMngrBi: { getNextOutgoingStreamId(): bigint };
  stream: { session?: Connection };
  capsParser: {
    wtstreams: Map<bigint, { incomingClosed_: boolean; final: boolean; outgochunks: unknown[] }>;
    closeHttp2Stream(): void;
  };
}

export interface Http2Listener {
  port: number;
  renew(certificate: string, key: string): void;
  /** Frees the port at once, and resolves when the last connection has ended. */
  close(): Promise<void>;
}

export async function listenHttp2(
  { hostname, port, certificate, key }: { hostname: string; port: number; certificate: string; key: string },
  onSession: (session: Session) => void,
): Promise<Http2Listener> {
  const { Http2Server } = await quietly(library);
  const settings = { ...LIMITS, host: hostname, port, cert: certificate, privKey: key, secret: crypto.randomUUID() };
  const server = new Http2Server(settings as unknown as ConstructorParameters<typeof Http2Server>[0]);
  const sessions = new Set<Session>();
  let stopped = false;
  const incoming = server.sessionStream("/") as unknown as ReadableStream<LibrarySession>;
  server.startServer();
  await server.ready;
  (server as unknown as ServerInternals).transportInt.serverInt.on("session", (connection) => {
    guardPings(connection);
    // A handshake can end after the listener has closed. Its peer would wait for an answer, and never dial again.
    if (stopped) connection.close();
  });
  incoming.pipeTo(
    new WritableStream({
      write(accepted) {
        sessionOver(accepted).then((session) => {
          sessions.add(session);
          session.closed.then(() => sessions.delete(session));
          onSession(session);
        }, () => {});
      },
    }),
  ).catch(() => {});
  return {
    port: server.address()!.port,
    renew: (certificate, key) => server.updateCert(certificate, key, true),
    async close() {
      stopped = true;
      for (const session of sessions) session.close();
      server.stopServer();
      await server.closed;
    },
  };
}

/** Opens a session. With `pin`, the server's certificate must have that SHA-256, or else be one the system trusts. */
export async function dialHttp2(url: string, pin?: string): Promise<Session> {
  const { WebTransport } = await library();
  const serverCertificateHashes = pin ? [{ algorithm: "sha-256", value: fromHex(pin) }] : undefined;
  const options = { ...LIMITS, forceReliable: true, serverCertificateHashes };
  try {
    return await sessionOver(new WebTransport(url, options) as unknown as LibrarySession);
  } catch (error) {
    throw new OrchestraError("unavailable", `Cannot reach the host at ${url} over HTTP/2: ${messageOf(error)}`);
  }
}

async function sessionOver(transport: LibrarySession): Promise<Session> {
  const closed = deferred();
  const credit = new Queue<true>();
  const accepted = new Queue<FramedStream>();
  const counts = { opened: 0, accepted: 0, finished: 0 };
  let internals: Internals | undefined = undefined;
  let connection: Connection | undefined = undefined;
  let ended = false;

  function close(): void {
    if (ended) return;
    ended = true;
    credit.end();
    accepted.end();
    closed.resolve();
    new Promise((resolve) => resolve(transport.close())).catch(() => {});
    // The library would leave the connection open.
    setTimeout(() => connection?.destroy(), 0);
  }

  function sweep(): void {
    if (++counts.finished % SWEEP_EVERY !== 0) return;
    const streams = internals!.capsParser.wtstreams;
    for (const [id, { incomingClosed_, final, outgochunks }] of streams) {
      if (incomingClosed_ && final && outgochunks.length === 0) streams.delete(id);
    }
  }

  transport.closed.then(close, close);
  await transport.ready;
  internals = (transport.sessionint ?? transport).objint;
  connection = internals!.stream.session;
  if (connection) {
    guardPings(connection);
    // The library would destroy its stream while Deno still reads from it, which crashes. `close` ends it later.
    internals!.capsParser.closeHttp2Stream = () => {};
  }
  // The library drops data of the stream numbered 0, so each side passes over its first number.
  internals!.streamIdMngrBi.getNextOutgoingStreamId();
  transport.incomingBidirectionalStreams.pipeTo(
    new WritableStream({
      write(streams) {
        // Twice the limit leaves room for streams whose end is still on its way.
        if (++counts.accepted > 2 * MAX_CALLS_IN_FLIGHT) return close();
        accepted.push(framed(streams, () => {
          counts.accepted--;
          sweep();
        }));
      },
    }),
  ).then(close, close);

  return {
    async open() {
      // The Register stream stays open beside the calls.
      if (++counts.opened > MAX_CALLS_IN_FLIGHT + 1) await credit.next();
      if (ended) throw new OrchestraError("unavailable", "The session has closed");
      return framed(await transport.createBidirectionalStream({ waitUntilAvailable: true }), () => {
        if (counts.opened-- > MAX_CALLS_IN_FLIGHT + 1) credit.push(true);
        sweep();
      });
    },
    accept: () => accepted.next(),
    close,
    closed: closed.promise,
  };
}

/** The library pings each connection from a timer. A ping of one that was just destroyed throws, and ends the process. */
function guardPings(connection: Connection): void {
  const ping = connection.ping.bind(connection);
  connection.ping = (onAnswer) => !connection.destroyed && ping(onAnswer);
}

/**
 * The library misplaces bytes that are read into the middle of a buffer, and loses window for bytes that are never
 * read. So its stream is read in whole chunks, and always to its end, after which `onEnd` is called.
 */
function framed({ readable, writable }: ByteStreams, onEnd: () => void): FramedStream {
  const reader = readable.getReader();
  let finished = false;
  let cancelled = false;

  async function next(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const chunk = await reader.read().then(({ value }) => value, () => undefined);
    if (!chunk && !finished) {
      finished = true;
      onEnd();
    }
    return chunk as Uint8Array<ArrayBuffer> | undefined;
  }

  const bytes = new ReadableStream({
    type: "bytes",
    async pull(controller) {
      const chunk = await next();
      if (cancelled) return;
      if (chunk) return controller.enqueue(chunk);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    async cancel() {
      cancelled = true;
      while (await next());
    },
  });
  return new FramedStream({ readable: bytes, writable });
}

async function library(): Promise<typeof import("@fails-components/webtransport")> {
  const loaded = await import("@fails-components/webtransport");
  await loaded.quicheLoaded;
  return loaded;
}

/**
 * Hides the library's complaint that its HTTP/3 addon, which is not used here, is missing. Only the host listens, so
 * only its console is touched. In the SDK's bundle, the build removes the addon's import instead.
 */
async function quietly<T>(load: () => Promise<T>): Promise<T> {
  const { log, error } = console;
  const unless = (print: typeof log): typeof log => (...args) => /http3/.test(String(args[0])) || print(...args);
  Object.assign(console, { log: unless(log), error: unless(error) });
  try {
    return await load();
  } finally {
    await sleep(0);
    Object.assign(console, { log, error });
  }
}
