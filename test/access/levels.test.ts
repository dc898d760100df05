import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Store } from "../../src/store/store.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { eras, transports } from "../support/mcp.ts";

const app = sharedApp();

const classes = {
  get_status: "status",
  live_transcript: "operational",
  list_sessions: "operational",
  search_sessions: "operational",
  read_transcript: "operational",
  search_passages: "operational",
  get_session: "operational",
  list_speakers: "operational",
  start_recording: "operational",
  stop_recording: "operational",
  update_session: "operational",
  add_comment: "operational",
  name_speaker: "operational",
  forget_speaker: "destructive",
  delete_audio: "destructive",
  delete_session: "destructive",
};

const expected = {
  disabled: { status: "access_disabled", operational: "access_disabled", destructive: "access_disabled" },
  simple: { status: "ran", operational: "ran", destructive: "not_permitted" },
  enabled: { status: "ran", operational: "ran", destructive: "asked, ran" },
  trusted: { status: "ran", operational: "ran", destructive: "ran" },
};

function argumentsFor(tool, sessionId) {
  const name = `Person ${sessionId}`;
  const given = {
    search_sessions: { query: "budget" },
    search_passages: { query: "budget" },
    read_transcript: { sessionId },
    get_session: { sessionId },
    update_session: { sessionId, title: "Renamed" },
    add_comment: { sessionId, text: "A recap" },
    name_speaker: { sessionId, speaker: "Speaker 1", name },
    forget_speaker: { name },
    delete_audio: { sessionId },
    delete_session: { sessionId },
  };
  return given[tool] ?? {};
}

const asked = new Set();
const unusedSessionIds = [];
const watching = new AbortController();
afterAll(() => watching.abort());

beforeAll(async () => {
  await app.withStore(async (store: Store) => {
    for (let count = 0; count < 32; count++) {
      const session = seedSession(store, { lines: [["Speaker 1", "The budget is agreed."]] });
      await seedAudio(store, session, { F: tone(0.2) });
      unusedSessionIds.push(session.id);
    }
  });
  const allowEverything = async () => {
    for await (const event of app.owner.events(watching.signal)) {
      if (event.type !== "changed" || event.topic !== "approvals") continue;
      for (const { id, tool } of (await app.owner.call("list_approvals", {})).approvals) {
        asked.add(tool);
        await app.owner.call("answer_approval", { id, allow: true });
      }
    }
  };
  allowEverything().catch(() => {});
});

describe.each(transports)("over %s", (transport) => {
  test.each(eras)("A1 T5 every level, with every tool, changed on an open %s connection", async (era) => {
    const agent = await scratchAgent(app, { transport, era });
    const { tools } = await agent.request("tools/list");
    expect(tools.map((tool) => tool.name).sort()).toEqual(Object.keys(classes).sort());

    for (const [level, byClass] of Object.entries(expected)) {
      await app.owner.call("update_client", { id: agent.clientId, level });
      const sessionId = unusedSessionIds.pop();
      const outcomes = {};
      asked.clear();
      for (const tool of Object.keys(classes)) {
        const { error } = await agent.call(tool, argumentsFor(tool, sessionId));
        // This app has no sound server, so a start that the gate lets through fails at the device.
        const ran = !error || (tool === "start_recording" && error.code === "capture_failed");
        outcomes[tool] = `${asked.has(tool) ? "asked, " : ""}${ran ? "ran" : error.code}`;
      }
      const wanted = Object.fromEntries(Object.entries(classes).map(([tool, kind]) => [tool, byClass[kind]]));
      expect({ level, ...outcomes }).toEqual({ level, ...wanted });

      const { sessions } = await app.owner.call("list_sessions", { limit: 100 });
      const titleAfter = { disabled: "Untitled", simple: "Renamed" }[level];
      expect(sessions.find((row) => row.sessionId === sessionId)?.title).toBe(titleAfter);
    }
  });
});

test("A2 a trusted client can call none of the owner's operations", async () => {
  const agent = await scratchAgent(app, { level: "trusted", era: "raw" });
  for (const name of ["add_client", "answer_approval", "set_private", "get_segments", "constructor"]) {
    const answer = await agent.call(name, { name: "Intruder" }).catch((error) => ({ error }));
    expect(answer.error?.message).toMatch(/no such tool|unknown tool|not found/i);
  }
  expect((await app.json("client", "list")).clients.map((client) => client.name)).not.toContain("Intruder");
});
