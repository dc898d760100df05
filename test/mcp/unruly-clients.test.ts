import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { TestApp, until } from "../support/app.ts";
import { seedSession } from "../support/library.ts";
import { type Agent, connectAgent, RawStdio, shimLaunch } from "../support/mcp.ts";
import { appSocket, ping } from "./app-socket.ts";

let app: TestApp;
let other: Agent;
let token: string;
beforeAll(async () => {
  app = await TestApp.start();
  other = await connectAgent(app);
  ({ token } = await app.owner.call("add_client", { name: "Unruly", rateLimited: false }));
});
afterAll(async () => {
  await other.close();
  await app.dispose();
});

const expectOthersServed = async () => expect(await other.call("get_status")).toMatchObject({ library: "ready" });
const padding = "x".repeat(3 * 2 ** 20);

const badLines = [
  ["{ oops", null, -32_700],
  ["null", null, -32_600],
  [JSON.stringify([ping(1)]), null, -32_600],
  ['{"id":2,"method":"ping"}', 2, -32_600],
  ['{"jsonrpc":"2.0","id":{},"method":"ping"}', null, -32_600],
  ['{"jsonrpc":"2.0","id":3,"method":"ping","params":7}', 3, -32_600],
  [`{"jsonrpc":"2.0","id":"a","method":"ping","params":{"x":"${padding}"}}`, "a", -32_600],
  [`{"method":"ping","params":{"x":"${padding}"},"jsonrpc":"2.0","id":4}`, 4, -32_600],
  [padding, null, -32_600],
] as const;

test("a malformed or oversized line gets an error, and the connection goes on", async () => {
  const direct = await appSocket(app, token);
  const shim = new RawStdio(shimLaunch(app, token));
  for (const [line, id, code] of badLines) {
    direct.socket.write(`${line}\n`);
    shim.process.stdin.write(`${line}\n`);
    const refusal = { id, error: { code, message: expect.stringContaining("Send") } };
    expect(await direct.receive()).toMatchObject(refusal);
    expect(await until(() => shim.unclaimed.shift())).toMatchObject(refusal);
  }
  direct.send(ping(9));
  expect(await direct.receive()).toMatchObject({ id: 9, result: {} });
  expect(await shim.request("ping")).toEqual({});

  const nested = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
  shim.process.stdin.write(
    `{"jsonrpc":"2.0","id":"deep","method":"tools/call","params":{"name":"get_session","arguments":{"sessionId":${nested}}}}\n`,
  );
  expect((await until(() => shim.unclaimed.shift())).result.content[0].text).toContain("invalid_arguments");
  await shim.close();
  direct.socket.destroy();
});

test("a client that never reads is no longer read from, and loses no answer once it does", async () => {
  const sessionId = await app.withStore((store) => seedSession(store, { lines: [["Ana", "word ".repeat(2000)]] }).id);
  const stalled = await appSocket(app, token);
  const total = 300;
  const comment = { name: "add_comment", arguments: { sessionId, text: "Read at last" } };
  for (let id = 0; id < total; id++) stalled.send({ ...ping(id), method: "tools/list" });
  stalled.send({ ...ping(total), method: "tools/call", params: comment });
  await sleep(1500);
  expect(await other.call("get_session", { sessionId })).toMatchObject({ commentCount: 0 });

  for (let id = 0; id <= total; id++) expect(await stalled.receive()).toMatchObject({ id, result: {} });
  expect(await other.call("get_session", { sessionId })).toMatchObject({ commentCount: 1 });
  stalled.socket.destroy();
});

test("a flood waits its turn behind other clients", async () => {
  const flooder = await appSocket(app, token);
  flooder.socket.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n'.repeat(200_000));
  for (let call = 0; call < 50; call++) await expectOthersServed();
  expect(flooder.socket.writableLength).toBeGreaterThan(0);
  flooder.socket.destroy();
});

test("connections that never finish their handshake are dropped, oldest first, and keep nobody out", async () => {
  const silent = [];
  for (let count = 0; count < 140; count++) silent.push(await appSocket(app));
  const late = await appSocket(app, token);
  expect(late.greeting).toBe("accepted");
  expect(await silent[0].receive()).toBeUndefined();
  await expectOthersServed();
  for (const { socket } of [...silent, late]) socket.destroy();
});

test("one client's connections and open requests are bounded", async () => {
  const crowd = await app.owner.call("add_client", { name: "Crowd", rateLimited: false });
  const peers = [];
  for (let count = 0; count < 129; count++) peers.push(await appSocket(app, crowd.token));
  expect(peers.slice(-2).map((peer) => peer.greeting)).toEqual(["accepted", "busy"]);

  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { _meta, notifications: { resourcesListChanged: true } };
  for (let id = 0; id <= 256; id++) peers[0].send({ ...ping(id), method: "subscriptions/listen", params });
  for (let id = 0; id < 256; id++) await peers[0].receive();
  expect(await peers[0].receive()).toMatchObject({ id: 256, error: { data: { error: { code: "rate_limited" } } } });
  await expectOthersServed();
  for (const { socket } of peers) socket.destroy();
});
