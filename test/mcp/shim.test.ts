import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { TestApp, until } from "../support/app.ts";
import { seedSession } from "../support/library.ts";
import { connectAgent, enableMcp, eras, RawStdio, shimLaunch } from "../support/mcp.ts";
import { ping } from "./app-socket.ts";

let app: TestApp;
let token: string;
let sessionId: string;
beforeAll(async () => {
  app = await TestApp.start();
  await enableMcp(app);
  ({ token } = await app.owner.call("add_client", { name: "Host", rateLimited: false }));
  sessionId = await app.withStore((store) => seedSession(store, { lines: [["Ana", "Hello."]] }).id);
});
afterAll(() => app.dispose());

const notRunning = { code: "not_running", message: expect.stringContaining("parrotscribe mcp enable") };

test("T7 hosts of every era start without the app, and outlive its death, its restart and MCP being off", async () => {
  await app.stop();
  const agents = await Promise.all(eras.map((era) => connectAgent(app, { era, token })));
  onTestFinished(async () => void (await Promise.all(agents.map((agent) => agent.close()))));
  async function expectAll(answer: object) {
    for (const agent of agents) {
      expect((await agent.request("tools/list")).tools).toHaveLength(16);
      expect(await agent.call("list_sessions")).toMatchObject(answer);
    }
  }
  await expectAll({ error: notRunning });
  await app.serve();
  await expectAll({ totalCount: 1 });
  await app.stop("SIGKILL");
  await expectAll({ error: notRunning });
  await app.serve();
  await expectAll({ totalCount: 1 });
  await app.json("mcp", "disable");
  await expectAll({ error: notRunning });
  await app.json("mcp", "enable");
  await expectAll({ totalCount: 1 });
});

test.each(["2026-07-28", "2027-12-31", "2025-06-18", "1999-01-01"])(
  "T7 with no app the shim answers a %s host exactly as the app does",
  async (version) => {
    const isModern = version > "2026";
    const _meta = isModern
      ? { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} }
      : undefined;
    const requests = [
      isModern
        ? ["server/discover"]
        : ["initialize", { protocolVersion: version, capabilities: {}, clientInfo: { name: "a", version: "1" } }],
      ...["tools/list", "prompts/list", "resources/templates/list", "ping", "no/such"].map((method) => [method]),
      ["prompts/get", { name: "recap", arguments: { session: "today" } }],
      ["prompts/get", { name: "other" }],
      ["logging/setLevel", { level: "info" }],
      ["resources/subscribe", { uri: "parrotscribe://live" }],
      ["completion/complete", { ref: { type: "ref/prompt", name: "listen" }, argument: { name: "focus", value: "" } }],
    ] as [string, object?][];
    async function answers(home: string) {
      const launch = shimLaunch(app, token);
      const shim = new RawStdio({ ...launch, env: { ...launch.env, PARROTSCRIBE_HOME: home } });
      const all = [];
      for (const [method, params] of requests)
        all.push(await shim.request(method, { ...params, _meta }).catch((error) => ({ ...error })));
      await shim.close();
      return all;
    }
    expect(await answers(`${app.scratch}/no-app`)).toEqual(await answers(app.home.root));
  },
);

test("T7 when the app dies, a read in flight is not_running and a mutation outcome_unknown, and is never replayed", async () => {
  const agent = await connectAgent(app, { token });
  onTestFinished(() => agent.close());
  app.process?.kill("SIGSTOP");
  const calls = [agent.call("list_sessions"), agent.call("add_comment", { sessionId, text: "Once" })];
  // The shim takes lines in order and answers this one itself, so by then it has passed on the other two.
  await expect(agent.call("add_comment", { sessionId, text: "x".repeat(2 ** 20) })).rejects.toThrow("at most");
  await app.stop("SIGKILL");
  expect((await Promise.all(calls)).map(({ error }) => error.code)).toEqual(["not_running", "outcome_unknown"]);
  await app.serve();
  expect(await agent.call("get_session", { sessionId })).toMatchObject({ commentCount: 0 });
});

test.each([
  ["no token", [], "", "There is no token"],
  ["half a token", [], "pst_12ab_34", "does not hold a whole token"],
  ["an unknown client's token", [], `pst_12ab_${"0".repeat(64)}`, "rejected the token"],
  ["--token", ["--token=hunter2"], "", "other users can read"],
  ["a stray argument", ["hunter2"], "", "The only option is --profile"],
  ["an unknown profile", ["--profile", "12ab"], "", "parrotscribe connect"],
  ["a path for a profile", ["--profile", "../clients"], "", "parrotscribe connect"],
])("T7 %s ends the shim with the reason", async (_what, args, given, reason) => {
  const launch = shimLaunch(app, given);
  const shim = new RawStdio({ ...launch, args: [...launch.args, ...args] });
  await expect(shim.initialize()).rejects.toThrow("Connection closed");
  expect(await shim.exited).toBe(1);
  expect(shim.stderr).toContain(reason);
  expect(shim.stderr).not.toContain("hunter2");
});

test("T7 lines piped in are answered before the shim ends, with a BOM, CRLF or no last line end", async () => {
  const shim = new RawStdio(shimLaunch(app, ` ${token}\n`));
  shim.process.stdin.end(`\uFEFF${JSON.stringify(ping(1))}\r\n\r\n${JSON.stringify(ping(2))}`);
  expect(await shim.exited).toBe(0);
  expect(shim.unclaimed).toEqual([1, 2].map((id) => ({ jsonrpc: "2.0", id, result: {} })));
});

test("T7 A2 a host that leaves takes its pending approval with it", async () => {
  const agent = await connectAgent(app, { token, era: "raw" });
  const approvals = async () => (await app.owner.call("list_approvals", {})).approvals.length;
  agent.call("delete_session", { sessionId }).catch(() => {});
  await until(approvals);
  await agent.close();
  await until(async () => (await approvals()) === 0, 20_000);
});
