import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { socketPath } from "../../src/platform/socket-path.ts";
import { hostFile } from "../hosts/host-files.ts";
import { TestApp } from "../support/app.ts";
import { connectAgent, enableMcp, freePort, RawStdio, shimLaunch } from "../support/mcp.ts";
import { appSocket, ping } from "./app-socket.ts";

let app: TestApp;
let token: string;
beforeEach(async () => {
  app = await TestApp.start();
  ({ token } = await app.owner.call("add_client", { name: "Manual" }));
});
afterEach(() => app.dispose());

const wrong = (right: string) => right.slice(0, -1) + (right.endsWith("0") ? "1" : "0");

async function post(url: string, headers: object, body = JSON.stringify(ping(1))) {
  const base = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const [response] = await once(
    request(url, { method: "POST", headers: { ...base, ...headers }, agent: false })
      .on("error", () => {})
      .end(body),
    "response",
  );
  return response.resume().statusCode;
}

test("T1 T2 T3 nothing listens until the owner says so, then only a private socket, and only while the app runs", async () => {
  const path = socketPath(app.home, "mcp");
  expect(await app.json("mcp", "status")).toEqual({ enabled: false });
  expect(existsSync(path)).toBe(false);

  expect(await app.json("mcp", "enable")).toEqual({ enabled: true });
  expect(statSync(path).isSocket()).toBe(true);
  expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).toEqual([0o600, 0o700]);

  const { httpUrl } = await app.json("mcp", "enable", "--http", `${await freePort()}`);
  await app.stop();
  expect(existsSync(path)).toBe(false);
  await app.serve();
  expect(await post(httpUrl, { authorization: `Bearer ${token}` })).toBe(200);
  const open = await appSocket(app, token);

  await app.json("mcp", "disable");
  expect(await open.receive()).toBeUndefined();
  expect(existsSync(path)).toBe(false);
  await expect(post(httpUrl, {})).rejects.toThrow("ECONNREFUSED");
  expect(await app.json("mcp", "enable")).toEqual({ enabled: true });
});

test("T4 a connection without a valid token gets nothing", async () => {
  await enableMcp(app);
  const hasty = await appSocket(app);
  hasty.send(ping(1));
  expect(await hasty.receive()).toBeUndefined();

  const other = await app.owner.call("add_client", { name: "Other" });
  for (const presented of [wrong(token), other.token, undefined]) {
    const peer = await appSocket(app);
    peer.send({ handshake: 1, clientId: token.split("_")[1], nonce: "n" });
    expect(Object.keys(await peer.receive())).toEqual(["proof"]);
    // In one write, since a second could meet the closed socket and lose the answer.
    peer.socket.write(`${JSON.stringify({ token: presented })}\n${JSON.stringify(ping(1))}\n`);
    expect([await peer.receive(), await peer.receive()]).toEqual([{ refused: "token" }, undefined]);
  }
});

test("T4 the shim keeps its token from a listener that cannot prove itself", async () => {
  const heard: string[] = [];
  const stranger = createServer((socket) =>
    createInterface(socket).on("line", (line) => {
      heard.push(line);
      socket.write(`${JSON.stringify({ proof: "0".repeat(64), accepted: true })}\n`);
    }),
  ).listen(socketPath(app.home, "mcp"));
  onTestFinished(() => void stranger.close());
  await once(stranger, "listening");
  const shim = new RawStdio(shimLaunch(app, token));
  expect(await shim.exited).toBe(1);
  expect(shim.stderr).toContain("The token was not sent");
  expect(heard).toHaveLength(1);
  expect(heard[0]).not.toContain(token.slice(-64));
});

test("T6 HTTP needs a manual client's token, its own Host and no foreign Origin", async () => {
  const url = await enableMcp(app, true);
  const authorization = `Bearer ${token}`;
  await app.json("connect", "cursor");
  const profile = join(app.home.root, "profiles", `${hostFile(app, "cursor").entry().args[2]}.json`);
  const managed = JSON.parse(readFileSync(profile, "utf8")).token;

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await post(url, { authorization })).toBe(200);
  expect(await post(url, {})).toBe(401);
  expect(await post(url, { authorization: `Bearer ${wrong(token)}` })).toBe(401);
  expect(await post(url, { authorization: `Bearer ${managed}` })).toBe(401);
  expect(await post(url, { authorization, host: "site.example" })).toBe(403);
  expect(await post(url, { authorization, origin: "https://site.example" })).toBe(403);
  expect(await post(url, { authorization, origin: "null" })).toBe(403);
  expect(await post(url.replace("/mcp", "/api/call/list_clients"), { authorization }, "{}")).toBe(404);
  expect(await post(url, { authorization }, "{ oops")).toBe(400);
  expect(await post(url, { authorization }, " ".repeat(1024 * 1024 + 1))).toBe(413);
});

test("T6 a port in use is refused and changes nothing, and at a start it costs only HTTP", async () => {
  const port = await freePort();
  await app.json("mcp", "enable", "--http", `${port}`);
  await app.stop();
  const squatter = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await app.serve();
  expect(await app.json("mcp", "status")).toEqual({ enabled: true, problem: expect.stringContaining(`port ${port}`) });
  expect((await appSocket(app, token)).greeting).toBe("accepted");
  expect((await app.cli(["connect", "cursor"])).status).toBe(0);

  await app.json("mcp", "disable");
  const refused = await app.cli(["mcp", "enable", "--http", `${port}`]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("Another program is using") });
  expect(await app.json("mcp", "status")).toEqual({ enabled: false });
  expect(existsSync(socketPath(app.home, "mcp"))).toBe(false);
});

test("T6 HTTP clients of both eras go on after a restart", async () => {
  const agents = [
    await connectAgent(app, { transport: "http", era: "sdk1" }),
    await connectAgent(app, { transport: "http" }),
  ];
  await app.stop();
  await app.serve();
  for (const agent of agents) {
    expect(await agent.call("list_sessions")).toMatchObject({ totalCount: 0 });
    await agent.close();
  }
});
