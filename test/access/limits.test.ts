import { beforeAll, expect, test } from "vitest";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";

const app = sharedApp();
let ids: string[];

beforeAll(async () => {
  const lines = Array.from({ length: 12 }, () => ["Speaker 1", "The budget covers every one of these long sentences."]);
  ids = await app.withStore((store) => Array.from({ length: 60 }, () => seedSession(store, { lines }).id));
});

async function callsUntilRefused(call) {
  for (let count = 0; count < 500; count++) {
    const { error } = await call(count);
    if (error) return { count, ...error };
  }
  return { count: Number.POSITIVE_INFINITY };
}

test("A7 each kind of call has its own limit, counted over all of a client's connections", async () => {
  const first = await scratchAgent(app, { rateLimited: true });
  const both = [first, await scratchAgent(app, { token: first.token, transport: "http", era: "raw" })];
  const limits = [
    ["get_status", {}, 30],
    ["live_transcript", {}, 30],
    ["list_sessions", { limit: 1 }, 120],
    ["update_session", { sessionId: ids[0], title: "Again" }, 30],
  ];
  for (const [tool, args, count] of limits) {
    const refusal = await callsUntilRefused((index) => both[index % 2].call(tool, args));
    expect(refusal).toMatchObject({ count, code: "rate_limited" });
    expect(refusal.retryAfterSeconds).toBeGreaterThanOrEqual(1);
    expect(refusal.retryAfterSeconds).toBeLessThanOrEqual(60);
  }
  expect((await (await scratchAgent(app, { rateLimited: true })).call("get_status")).state).toBe("paused");

  await app.json("client", "set", first.clientId, "--no-rate-limit");
  expect((await first.call("get_status")).state).toBe("paused");
});

test("A8 the 51st session is refused until the owner lifts the guard, and a trusted client has none", async () => {
  const agent = await scratchAgent(app);
  const read = (reader, index) => reader.call("read_transcript", { sessionId: ids[index] });
  const refusal = await callsUntilRefused((index) => read(agent, index));
  expect(refusal).toMatchObject({ count: 50, code: "bulk_limit", retryAfterSeconds: expect.any(Number) });
  expect((await read(agent, 3)).returnedCount).toBe(12);

  await app.json("client", "set", agent.clientId, "--no-bulk-guard");
  expect((await read(agent, 50)).returnedCount).toBe(12);

  const trusted = await scratchAgent(app, { level: "trusted" });
  for (const index of ids.keys()) expect((await read(trusted, index)).returnedCount).toBe(12);
});

test.each(["search_sessions", "search_passages"])("A8 %s is no way around the guard", async (tool) => {
  const agent = await scratchAgent(app);
  const refusal = await callsUntilRefused(() => agent.call(tool, { query: "budget", limit: 50 }));
  expect(refusal.code).toBe("bulk_limit");
  expect(refusal.count).toBeGreaterThan(3);
});
