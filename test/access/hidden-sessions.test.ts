import { beforeAll, expect, test } from "vitest";
import { addComment } from "../../src/library/comments.ts";
import { until } from "../support/app.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting } from "../support/programs.ts";

const app = sharedApp();
const UNKNOWN_ID = "000000000000";
const NOW_MS = Date.now();
let visibleId: string;

beforeAll(async () => {
  const lines = [["Speaker 1", "The budget is agreed."]];
  const seed = { title: "Weekly", tags: ["team"], startedAtMs: NOW_MS - 60_000, lines };
  visibleId = (await app.withStore((store) => seedSession(store, seed))).id;
});

/** Everything that a client can find out by asking about `sessionId` and about the library. */
async function observe(agent, sessionId) {
  const calls = [
    ["get_status"],
    ["list_sessions"],
    ["list_sessions", { speaker: "Zanzibar" }],
    ["list_sessions", { tag: "quokka" }],
    ["list_speakers"],
    ["live_transcript"],
    ["stop_recording"],
    ["forget_speaker", { name: "Zanzibar" }],
    ...["budget", "merger", "mergr", "merg*", "Zanzibar", "quokka", "website", sessionId].flatMap((query) => [
      ["search_sessions", { query }],
      ["search_passages", { query }],
    ]),
    ...["read_transcript", "get_session", "list_speakers", "live_transcript", "stop_recording"].map((tool) => [
      tool,
      { sessionId },
    ]),
    ["search_passages", { query: "budget", sessionId }],
    ["update_session", { sessionId, tags: [] }],
    ["add_comment", { sessionId, text: "Seen" }],
    ["name_speaker", { sessionId, speaker: "Zanzibar", name: "Other" }],
    ["delete_audio", { sessionId }],
    ["delete_session", { sessionId }],
  ];
  const seen = [];
  for (const [tool, args] of calls)
    seen.push([tool, args, { ...(await agent.call(tool, args)), localTime: undefined, speakerNote: undefined }]);
  const requests = [
    ["resources/list"],
    ...["live", "sessions", `sessions/${sessionId}`].map((path) => [
      "resources/read",
      { uri: `parrotscribe://${path}` },
    ]),
  ];
  for (const [method, params] of requests) seen.push([method, await agent.request(method, params).catch(String)]);
  return JSON.parse(JSON.stringify(seen).replaceAll(sessionId, "ID"));
}

test.each([
  ["it is private", {}, { private: 1 }],
  ["it lacks the client's tag", { tags: ["team"] }, {}],
  ["it is from before the client's date", { since: "2020-01-01" }, { startedAtMs: Date.parse("2019-06-01") }],
  ["the client sees only the live recording", { liveOnly: true }, {}],
])("A9 a stored session changes nothing that a client can observe when %s", async (_reason, scope, fields) => {
  const agent = await scratchAgent(app, { level: "trusted", scope });
  const before = await observe(agent, UNKNOWN_ID);

  const hidden = await app.withStore((store) => {
    const seed = {
      title: "Merger",
      tags: ["quokka"],
      lines: [["Speaker 1", "The merger budget is secret."]],
      ...fields,
    };
    const session = seedSession(store, seed);
    addComment(store, session, { author: "Owner", byAgent: false, text: "merger notes" });
    return [session, seedSession(store, { ...seed, damaged: 1 })];
  });
  await app.owner.call("name_speaker", { sessionId: hidden[0].id, speaker: "Speaker 1", name: "Zanzibar" });
  expect((await app.owner.call("search_sessions", { query: "merger" })).totalCount).toBeGreaterThan(0);

  expect(await observe(agent, hidden[0].id)).toEqual(before);
  expect(await app.owner.call("get_session", { sessionId: hidden[0].id })).toMatchObject({
    tags: ["quokka"],
    commentCount: 1,
    speakers: [{ name: "Zanzibar" }],
  });
  for (const { id } of hidden) await app.owner.call("delete_session", { sessionId: id });
});

test("A9 a private recording changes nothing that a client can observe, and a client cannot stop it", async () => {
  await app.owner.call("prepare_model", {});
  const agent = await scratchAgent(app, { level: "trusted" });
  const before = await observe(agent, UNKNOWN_ID);
  const { sessionId } = await app.owner.call("play_files", demoMeeting);
  await app.json("edit", sessionId, "--private");
  await until(async () => (await app.owner.call("get_session", { sessionId })).segmentCount > 0);

  expect(await observe(agent, sessionId)).toEqual(before);
  expect(JSON.stringify(await agent.call("start_recording"))).not.toContain(sessionId);
  expect((await app.owner.call("get_status", {})).sessionId).toBe(sessionId);

  await app.json("edit", sessionId, "--no-private");
  const listener = await scratchAgent(app, { scope: { liveOnly: true } });
  await app.owner.call("stop_recording", {});
  expect((await listener.call("list_sessions")).sessions.map((row) => row.sessionId)).toEqual([sessionId]);
  expect((await listener.call("live_transcript")).text).toMatch(/morning/i);
});

test("A9 an agent can neither hand out access by tagging nor change what is private", async () => {
  await app.json("client", "add", "Board reader", "--tags", "board");
  const agent = await scratchAgent(app, { level: "trusted", scope: { tags: ["team"] } });
  const update = async (change) => agent.call("update_session", { sessionId: visibleId, ...change });
  expect((await update({ tags: ["team", "Board"] })).error.code).toBe("not_permitted");
  expect((await update({ tags: [] })).error.code).toBe("not_permitted");
  expect((await update({ private: true })).error.code).toBe("invalid_arguments");
  expect((await update({ tags: ["team", "Q1"] })).tags).toEqual(["q1", "team"]);
});

test("A9 a scope survives a restart, and narrowing one part keeps the others", async () => {
  const { id } = await app.json("client", "add", "Scoped", "--tags", "team");
  await app.json("client", "set", id, "--since", "2026-01-01");
  await app.stop();
  await app.serve();
  const { clients } = await app.json("client", "list");
  expect(clients.find((client) => client.id === id)).toMatchObject({
    name: "Scoped",
    scope: { tags: ["team"], since: "2026-01-01" },
  });
});
