import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { rightWords } from "../../bench/speakers/scores.ts";
import { assembleMeeting } from "../../bench/support/meeting.ts";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { queueTask } from "../../src/library/speakers/tasks.ts";
import { until } from "../support/app.ts";
import { seedAudio, wavOf } from "../support/audio.ts";
import { filesHolding, scratchAgent, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { needData, needPrograms } from "../support/programs.ts";
import { testVoiceprintModel } from "./voiceprint-model.ts";

beforeEach((context) => {
  needData(context);
  needPrograms(context, "ffmpeg", "python3");
});

const startApp = (model = testVoiceprintModel()) => scratchApp({ PARROTSCRIBE_VOICEPRINT_MODEL: model }).serve();
const segmentsOf = async (app, sessionId) => (await app.owner.call("get_segments", { sessionId })).segments;
const labelsOf = async (app, sessionId) => new Set((await segmentsOf(app, sessionId)).map(({ speaker }) => speaker));

function saveWav(app, name, samples) {
  const path = join(app.scratch, `${name}.wav`);
  writeFileSync(path, wavOf(samples));
  return path;
}

async function afterPass(app, sessionId) {
  await until(async () => !(await app.owner.call("list_speakers", { sessionId })).isRelabelling);
  return segmentsOf(app, sessionId);
}

async function record(app, files) {
  const { sessionId } = await app.owner.call("play_files", { ...files, speed: 20 });
  await until(async () => (await app.owner.call("get_status", {})).state === "paused");
  return sessionId;
}

/** The label of the segment in the middle of a speaker's first turn. */
function labelOf(speaker, { turns }, segments) {
  const { startMs, endMs } = turns.find((turn) => turn.speaker === speaker);
  return segments.find((segment) => 2 * segment.endMs > startMs + endMs).speaker;
}

test("a voice named once is known in the next meeting, until it is forgotten", async () => {
  const app = await startApp();
  const agent = await scratchAgent(app, { level: "trusted" });
  const isFirstChapter = ({ chapter }) => chapter === "70968";
  const first = assembleMeeting({
    seed: 1,
    speakers: ["61", "121"],
    seconds: 35,
    only: (it) => it.speaker !== "61" || isFirstChapter(it),
  });
  const [{ sessionId }] = (await app.json("import", saveWav(app, "first", first.samples))).sessions;
  const speaker = labelOf("61", first, await afterPass(app, sessionId));
  expect(await app.withStore((store) => store.sql("SELECT * FROM voiceprints").all())).toEqual([]);
  expect(await agent.call("name_speaker", { sessionId, speaker, name: "Zebedee Quill" })).toEqual({
    sessionId,
    name: "Zebedee Quill",
    hasVoiceprint: true,
  });

  // Another chapter, with two people in the room and one on the call.
  const second = assembleMeeting({
    seed: 2,
    speakers: ["61", "908", "1995"],
    seconds: 45,
    only: (it) => !isFirstChapter(it),
  });
  const micFile = saveWav(app, "room", second.side(["61", "1995"]));
  const secondId = await record(app, { micFile, systemFile: saveWav(app, "call", second.side(["908"])) });
  const live = await segmentsOf(app, secondId);
  const after = await afterPass(app, secondId);
  for (const segments of [live, after]) {
    expect(rightWords(second.words, segments) / second.words.length).toBeGreaterThan(0.95);
    expect(labelOf("61", second, segments)).toBe("Zebedee Quill");
    expect(labelOf("908", second, segments)).toMatch(/^Speaker \d$/);
  }
  expect(after.map(({ segment, text }) => [segment, text])).toEqual(live.map(({ segment, text }) => [segment, text]));
  expect((await agent.call("list_speakers")).speakers).toMatchObject([{ name: "Zebedee Quill", sessionCount: 2 }]);
  expect((await agent.call("search_sessions", { query: "Zebedee" })).totalCount).toBe(2);
  expect(filesHolding(app, "Zebedee")).toEqual([]);

  const unnamed = await agent.call("name_speaker", { sessionId, speaker: "Zebedee Quill", name: "Speaker 9" });
  expect(unnamed.error.message).toContain("forget_speaker");
  expect(await agent.call("forget_speaker", { name: "zebedee quill" })).toEqual({ sessionCount: 2 });
  expect((await agent.call("search_sessions", { query: "Zebedee" })).totalCount).toBe(0);
  expect(await labelsOf(app, sessionId)).toEqual(new Set(["Speaker 1", "Speaker 2"]));
  expect(await app.withStore((store) => store.sql("SELECT * FROM voiceprints").all())).toEqual([]);
  expect([...(await labelsOf(app, await record(app, { micFile })))].join()).not.toContain("Zebedee");
});

test("the pass survives a kill, corrects the labels and keeps what the owner set", async () => {
  const app = await startApp();
  await app.stop();
  const meeting = assembleMeeting({ seed: 5, speakers: ["121", "908", "1221"], seconds: 90 });
  const { id: sessionId } = await app.withStore(async (store) => {
    const session = seedSession(store);
    const speakerKey = speakerKeyFor(store, session, "Speaker 1");
    appendSegments(
      store,
      session,
      meeting.turns.map((turn) => ({ ...turn, source: "F", speakerKey })),
    );
    await seedAudio(store, session, { F: meeting.samples });
    queueTask(store, session, "relabel");
    return session;
  });
  await app.serve();
  await app.owner.call("reassign_segment", { sessionId, segment: 1, speaker: "Guest" });
  await app.stop("SIGKILL");
  await app.serve();

  const [pinned, ...rest] = await afterPass(app, sessionId);
  expect(pinned.speaker).toBe("Guest");
  expect(rightWords(meeting.turns.slice(1), rest)).toBe(rest.length);
});

test("the command line lists, names, merges, reassigns, renames and forgets", async () => {
  const app = await startApp();
  const lines = ["Speaker 1", "Speaker 2", "Speaker 3", "Speaker 1"].map((speaker) => [speaker, "Hello."]);
  const { id } = await app.withStore((store) => seedSession(store, { lines }));
  for (const args of [
    ["name", id, "Speaker 1", "Ada"],
    ["merge", id, "Speaker 3", "Speaker 2"],
    ["reassign", id, "4", "Bo"],
    ["rename", "Ada", "Ada Byron"],
  ]) {
    expect((await app.cli(["speakers", ...args])).status).toBe(0);
  }
  expect((await app.cli(["speakers", "forget", "Bo"])).stderr).toContain("--yes");
  expect((await app.cli(["speakers", id])).stdout).toMatch(/0:08 .* Speaker 2\n.* Ada Byron\n.* Bo\n/);
  expect(await app.json("speakers", "forget", "Bo", "--yes")).toEqual({ sessionCount: 1 });
  expect((await app.json("speakers")).speakers).toEqual([
    { name: "Ada Byron", sessionCount: 1, talkSeconds: 4, hasVoiceprint: false },
  ]);
});

test("the owner may say how many speak in an import, and names survive a new transcript", async () => {
  const app = await startApp();
  const { samples } = assembleMeeting({ seed: 4, speakers: ["61", "121"], seconds: 15 });
  const paths = [saveWav(app, "two", samples)];
  const [{ sessionId }] = (await app.owner.call("import_files", { paths, speakerCount: 1 })).sessions;
  await afterPass(app, sessionId);
  expect(await labelsOf(app, sessionId)).toEqual(new Set(["Speaker 1"]));

  await app.owner.call("name_speaker", { sessionId, speaker: "Speaker 1", name: "The panel" });
  await app.owner.call("transcribe_again", { sessionId });
  await afterPass(app, sessionId);
  expect(await labelsOf(app, sessionId)).toEqual(new Set(["The panel"]));
});

test.for([
  ["missing", "/no/such/model.onnx", "cannot be read"],
  ["not a model", import.meta.filename, "does not run"],
])("when the voiceprint model is %s, speech is labelled by source and the status says why", async ([, model, why]) => {
  const app = await startApp(model);
  const { samples } = assembleMeeting({ seed: 1, speakers: ["61"], seconds: 3 });
  const sessionId = await record(app, { micFile: saveWav(app, "one", samples) });
  expect(await labelsOf(app, sessionId)).toEqual(new Set(["Microphone"]));
  expect((await app.json("status")).speakerNote).toContain(why);
  expect((await app.json("speakers", sessionId)).isRelabelling).toBe(false);
});
