import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { connect as connectTcp } from "node:net";
import { connect as connectTls } from "node:tls";
import { Authority, certificateHash } from "../../certs/mod.ts";
import { sleep } from "../base/sleep.ts";
import { until } from "../testing/until.ts";
import { testSessionContract } from "./contract.ts";
import { dialHttp2, listenHttp2 } from "./http2.ts";

async function listen(onSession) {
  const folder = Deno.makeTempDirSync();
  const server = await (await Authority.open(folder)).server();
  Deno.removeSync(folder, { recursive: true });
  const { port, close } = await listenHttp2({ hostname: "127.0.0.1", port: 0, ...server }, onSession);
  return { url: `https://127.0.0.1:${port}/`, hash: await certificateHash(server.certificate), ca: server.ca, close };
}

testSessionContract("HTTP/2", async () => {
  const accepted = Promise.withResolvers();
  const { url, hash, close } = await listen(accepted.resolve);
  // A closed session ends its connection in the next turn of the event loop.
  const dispose = () => sleep(0).then(close);
  return { sessions: await Promise.all([dialHttp2(url, hash), accepted.promise]), dispose };
});

Deno.test("HTTP/2: a client refuses a certificate other than the one that it pinned", async () => {
  const { url, close } = await listen(() => {});
  await assert.rejects(dialHttp2(url, "00".repeat(32)), { code: "unavailable" }).finally(close);
});

Deno.test("HTTP/2: a session outlasts streams that are closed early, with data still on its way", async () => {
  const accepted = Promise.withResolvers();
  const { url, hash, close } = await listen(accepted.resolve);
  const [client, server] = await Promise.all([dialHttp2(url, hash), accepted.promise]);
  for (let index = 0; index < 300; index++) {
    const near = await client.open();
    await near.write(new Uint8Array(index % 10 === 0 ? 900_000 : 1));
    near.close();
    const far = await server.accept();
    if (index % 20 === 0) assert.equal((await far.read()).length, 900_000);
    await far.write(new Uint8Array(index % 10 === 5 ? 900_000 : 1));
    far.close();
  }
  client.close();
  await close();
});

/** The messages of the errors that nothing caught while `task` ran. Each would have ended the process. */
async function uncaughtDuring(task) {
  const messages = [];
  function record(event) {
    event.preventDefault();
    messages.push(event.message);
  }
  addEventListener("error", record);
  await task().finally(() => removeEventListener("error", record));
  return messages;
}

Deno.test("HTTP/2: neither end throws when its next ping is due just as its connection is destroyed", async () => {
  const accepted = Promise.withResolvers();
  const { url, hash, close } = await listen(accepted.resolve);
  const sessions = await Promise.all([dialHttp2(url, hash), accepted.promise]);
  const uncaught = await uncaughtDuring(async () => {
    for (const session of sessions) session.close();
    // Pings come every second. After this stall, they run straight after the timers that destroy the connections.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
    await sleep(0).then(close);
  });
  assert.deepEqual(uncaught, []);
});

Deno.test("HTTP/2: a goodbye that comes with the end of its stream throws nothing, and ends the connection", async () => {
  const accepted = Promise.withResolvers();
  const { url, ca, close } = await listen(accepted.resolve);
  const socket = connectTls({ host: "127.0.0.1", port: Number(new URL(url).port), ca, ALPNProtocols: ["h2"] });
  const client = connect(url, { createConnection: () => socket });
  await once(client, "remoteSettings");
  const stream = client.request({
    ":method": "CONNECT",
    ":protocol": "webtransport",
    ":scheme": "https",
    ":path": "/",
  });
  const [session] = await Promise.all([accepted.promise, once(stream, "response")]);

  // A DATA frame with the capsule that closes a session, and then a RST_STREAM frame with no error.
  const frames = ["000007 00 00 00000001", "6843 04 00000000", "000004 03 00 00000001", "00000000"];
  const uncaught = await uncaughtDuring(async () => {
    socket.write(Uint8Array.fromHex(frames.join("").replaceAll(" ", "")));
    await Promise.all([session.closed, once(client, "close")]);
  });
  await close();
  assert.deepEqual(uncaught, []);
});

Deno.test("HTTP/2: a connection whose handshake ends after the listener has closed is ended, not left waiting", async () => {
  const { url, hash, ca, close } = await listen(() => {});
  const socket = connectTcp(Number(new URL(url).port), "127.0.0.1");
  await once(socket, "connect");
  // Connections are accepted in order, so the first has been accepted once a second is served.
  await dialHttp2(url, hash);
  const closing = close();
  const client = connect(url, { socket, ca, servername: "localhost" });
  await Promise.all([once(client, "connect"), until("the connection has ended", () => client.destroyed), closing]);
});
