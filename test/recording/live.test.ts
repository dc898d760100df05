import { beforeEach, expect, test } from "vitest";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { until } from "../support/app.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import {
  atRest,
  confirmed,
  cursorOf,
  follow,
  needSpeech,
  rowsOf,
  says,
  segmentsOf,
  silence,
  speech,
  wavFile,
} from "./support.ts";

const app = sharedApp();
beforeEach(async (context) => {
  needSpeech(context);
  await app.owner.call("prepare_model", {});
  return () => app.owner.call("stop_recording", {});
});

function seedRecording(count) {
  const lines = Array.from({ length: count }, (_, index) => ["Ann", `Line number ${index + 1}`]);
  return app.withStore((store) => seedSession(store, { kind: "recording", lines }));
}

/** Plays speech, and then silence until the test ends. */
async function play(speed, ...parts) {
  return (await app.owner.call("play_files", { micFile: wavFile(app, ...parts, silence(800)), speed })).sessionId;
}

const numbersIn = (result) => confirmed(result).map(({ segment }) => segment);
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

test("V1 the result has the cursor, the flags and a table, with or without a session", async () => {
  const agent = await scratchAgent(app);
  const common = {
    state: "paused",
    gap: false,
    sessionChanged: false,
    hasMore: false,
    minPollIntervalSeconds: 3,
    schema: expect.stringContaining("status"),
  };
  const empty = await agent.call("live_transcript");
  expect(empty).toEqual({ ...common, epoch: 0, sinceSequence: 0, text: "" });

  const { id, epoch } = await seedRecording(2);
  await app.withStore((store) => seedSession(store, { kind: "import", lines: [["Bo", "An import is no recording"]] }));
  const result = await agent.call("live_transcript", cursorOf(empty));
  expect(result).toEqual({ ...common, sessionId: id, epoch, sinceSequence: 2, text: expect.any(String) });
  expect(rowsOf(result.text)[1]).toEqual({
    segment: 2,
    at: 5,
    source: "M",
    speaker: "Ann",
    text: "Line number 2",
    status: "C",
  });
  expect((await agent.call("live_transcript", { sinceSequence: 1.5 })).error.code).toBe("invalid_arguments");
});

test("V2 a caught-up poll waits for confirmed speech, a change of state or the end of its time", async () => {
  const agent = await scratchAgent(app);
  const sessionId = await play(4, silence(2), speech("belly"));
  const start = cursorOf(await agent.call("live_transcript", { sessionId, sinceSequence: 0 }));
  const spoken = await agent.call("live_transcript", { ...start, sinceSequence: 0, waitSeconds: 3600 });
  expect(says("belly")(confirmed(spoken))).toBe(true);

  const startedMs = performance.now();
  const quiet = await agent.call("live_transcript", { ...cursorOf(spoken), waitSeconds: 0.5 });
  expect(performance.now() - startedMs).toBeGreaterThanOrEqual(490);
  expect(quiet).toMatchObject({ ...cursorOf(spoken), state: "recording", text: "" });

  const waiting = agent.call("live_transcript", { ...cursorOf(spoken), waitSeconds: 20 });
  await agent.call("get_status");
  await app.owner.call("stop_recording", {});
  expect(await waiting).toMatchObject({ state: "paused", text: "" });
});

test("V3 the id of any but the latest recording gives sessionChanged, no text, and a cursor to go on with", async () => {
  const agent = await scratchAgent(app);
  const [older, latest] = [await seedRecording(3), await seedRecording(2)];
  for (const sessionId of [older.id, "unknown"]) {
    const result = await agent.call("live_transcript", {
      sessionId,
      epoch: older.epoch,
      sinceSequence: 1,
      waitSeconds: 20,
    });
    expect(result).toMatchObject({ sessionId: latest.id, sessionChanged: true, text: "" });
    expect(numbersIn(await agent.call("live_transcript", cursorOf(result)))).toEqual([1, 2]);
  }
});

test("V4 the feed reaches back 1,024 phrases, and any other cursor gives a gap and the newest rows", async () => {
  const agent = await scratchAgent(app);
  const { id: sessionId, epoch } = await seedRecording(1100);
  const edge = await agent.call("live_transcript", { sessionId, epoch, sinceSequence: 76 });
  expect([edge.gap, numbersIn(edge)]).toEqual([false, range(77, 1100)]);
  for (const cursor of [
    { sinceSequence: 75 },
    { sinceSequence: 1101 },
    { sinceSequence: -1 },
    { sinceSequence: 1100, epoch: epoch + 1 },
  ]) {
    const result = await agent.call("live_transcript", { sessionId, epoch, ...cursor, waitSeconds: 20 });
    expect(result).toMatchObject({ gap: true, epoch, sinceSequence: 1100 });
    expect(numbersIn(result)).toEqual(range(77, 1100));
  }
});

test("V4 under a budget a gap keeps the newest rows, and a good cursor pages on without loss", async () => {
  const agent = await scratchAgent(app, { resultBudgetBytes: 2000 });
  const { id: sessionId, epoch } = await seedRecording(200);
  const gap = await agent.call("live_transcript", { sessionId, epoch: epoch + 1 });
  expect(JSON.stringify(gap).length).toBeLessThanOrEqual(2000);
  expect(gap).toMatchObject({ gap: true, sinceSequence: 200, hasMore: false });
  expect(numbersIn(gap)).toEqual(range(numbersIn(gap)[0], 200));
  const { rows } = await follow(agent, { sessionId }, (_rows, result) => !result.hasMore);
  expect(rows.map(({ segment }) => segment)).toEqual(range(1, 200));
});

test("V5 a cursor survives a restart, and a poll after the stop gets the last words", async () => {
  const agent = await scratchAgent(app);
  const sessionId = await play(10, speech("belly"), silence(1), speech("wizard"));
  await follow(agent, { sessionId }, says("wizard"));
  const cursor = { ...cursorOf(await agent.call("live_transcript")), sinceSequence: 1 };
  await app.stop();
  await app.serve();
  const result = await until(async () => {
    const answer = await agent.call("live_transcript", cursor);
    return !answer.error && answer;
  });
  const stored = await segmentsOf(app, sessionId);
  expect(result).toMatchObject({ state: "paused", gap: false, sinceSequence: stored.length });
  expect(confirmed(result)).toMatchObject(stored.slice(1).map(({ segment, text }) => ({ segment, text })));
});

test("V6 unconfirmed text rides along, one row a source, and neither moves the cursor nor wakes a poll", async () => {
  const agent = await scratchAgent(app);
  const files = {
    micFile: wavFile(app, ...Array(8).fill(speech("stew"))),
    systemFile: wavFile(app, ...Array(12).fill(speech("lamps"))),
  };
  const { sessionId } = await app.owner.call("play_files", files);
  const waiting = agent.call("live_transcript", { sessionId, waitSeconds: 20 });
  const result = await until(async () => {
    const answer = await agent.call("live_transcript", { sessionId });
    return rowsOf(answer.text).some(({ status }) => status === "U") && answer;
  }, 80_000);
  const sources = rowsOf(result.text).flatMap(({ status, source }) => (status === "U" ? source : []));
  expect(new Set(sources).size).toBe(sources.length);
  expect(result.sinceSequence).toBe(confirmed(result).length);
  expect(confirmed(await waiting).length).toBeGreaterThan(0);
});

test("V7 with minWords a poll waits for that many words, a wake word, a change of state or its time", async () => {
  const agent = await scratchAgent(app);
  const sessionId = await play(10, speech("belly"));
  const { result } = await follow(agent, { sessionId }, says("belly"));
  // A comment makes the app look at the library again, and so see a line that the test put there.
  async function say(text) {
    await app.withStore((store) => {
      const session = store.sql("SELECT key, id FROM sessions WHERE id = ?").get(sessionId);
      appendSegments(store, session, [
        { startMs: 0, endMs: 1, source: "M", speakerKey: speakerKeyFor(store, session, "Ann"), text },
      ]);
    });
    await app.owner.call("add_comment", { sessionId, text: "Noted" });
  }
  let cursor = cursorOf(result);
  async function heard(options, ...lines) {
    const waiting = agent.call("live_transcript", { ...cursor, waitSeconds: 20, ...options });
    for (const line of lines) await say(line);
    const answer = await waiting;
    cursor = cursorOf(await agent.call("live_transcript"));
    return confirmed(answer).map(({ text }) => text);
  }

  const lines = ["One two.", "Three four five.", "Six."];
  expect(await heard({ minWords: 5 }, ...lines)).toEqual(lines.slice(0, 2));
  const calls = ["The zoetrope turns.", "Is this Zoë's call?", "Later."];
  expect(await heard({ minWords: 500, wakeOn: ["zoe"] }, ...calls)).toEqual(calls.slice(0, 2));
  await say("Too few.");
  expect(await heard({ minWords: 500, waitSeconds: 0.3 })).toEqual(["Too few."]);
  const waiting = agent.call("live_transcript", { ...cursor, minWords: 500, waitSeconds: 20 });
  await say("Last words.");
  await app.owner.call("stop_recording", {});
  expect(await waiting).toMatchObject({ state: "paused", text: expect.stringContaining("Last words.") });
});

test("the live command prints both sides of played files, and ends with them", async () => {
  const files = [
    "--mic-file",
    wavFile(app, speech("wizard")),
    "--system-file",
    wavFile(app, silence(5), speech("belly")),
  ];
  const { sessionId } = await app.json("record", "start", ...files, "--speed", "6");
  const { stdout, status } = await app.cli(["live"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^0:00 .*wizard.*\n0:05 .*belly/s);
  await atRest(app);
  expect((await app.owner.call("get_session", { sessionId })).durationSeconds).toBe(8);
});
