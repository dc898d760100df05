import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { assembleCall, countMistakes, echoOf, withEcho } from "../../bench/recording/call.ts";
import { wordErrorPercent } from "../../bench/support/wer.ts";
import { until } from "../support/app.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { needPrograms } from "../support/programs.ts";
import {
  atRest,
  childrenOf,
  needSpeech,
  segmentsOf,
  silence,
  speech,
  statusWhen,
  storedAudio,
  textOf,
  wavFile,
} from "./support.ts";

// A limit on file sizes stands in for a full disk. Unlike a full disk it also sends a signal, which is ignored here.
const app = sharedApp({ NODE_OPTIONS: "--import=data:text/javascript,process.on('SIGXFSZ',Boolean)" });
beforeEach(async (context) => {
  needSpeech(context);
  await app.owner.call("prepare_model", {});
});

const sentences = ["belly", "wizard", "lamps", "stew"];
const talk = () => sentences.flatMap((word) => [speech(word), silence(1)]);
const errorPercent = (segments) =>
  wordErrorPercent([
    { reference: sentences.map(textOf).join(" "), hypothesis: segments.map(({ text }) => text).join(" ") },
  ]);
const sealedFiles = () =>
  readdirSync(join(app.home.library, "audio")).map((name) => join(app.home.library, "audio", name));

async function record(files) {
  const { sessionId } = await app.owner.call("play_files", { ...files, speed: 1000 });
  await atRest(app);
  return sessionId;
}

test("when the recogniser is killed the recording goes on, and no word is lost or repeated", async () => {
  const { sessionId } = await app.owner.call("play_files", {
    micFile: wavFile(app, ...talk(), silence(800)),
    speed: 8,
  });
  await until(async () => (await segmentsOf(app, sessionId)).length > 0);
  process.kill(childrenOf(app, /recogniser/)[0], "SIGKILL");
  expect(await statusWhen(app, ({ elapsedSeconds }) => elapsedSeconds > 30)).toMatchObject({
    state: "recording",
    sessionId,
  });
  await app.owner.call("stop_recording", {});
  expect(errorPercent(await segmentsOf(app, sessionId))).toBeLessThan(10);
});

test("a recogniser that falls minutes behind shows a backlog, and catches up from the stored audio", async () => {
  await record({ micFile: wavFile(app, speech("belly")) });
  const [recogniser] = childrenOf(app, /recogniser/);
  process.kill(recogniser, "SIGSTOP");
  const { sessionId } = await app.owner.call("play_files", {
    micFile: wavFile(app, ...talk(), silence(200)),
    speed: 1000,
  });
  expect(await statusWhen(app, ({ isFinishing }) => isFinishing)).toMatchObject({
    sessionId,
    backlogSeconds: expect.closeTo(229, -1),
  });
  process.kill(recogniser, "SIGKILL");
  await atRest(app);
  expect(errorPercent(await segmentsOf(app, sessionId))).toBeLessThan(10);
});

test("when the disk takes nothing more the recording says so, and loses nothing once there is room", async (context) => {
  needPrograms(context, "prlimit");
  const limitFiles = (bytes) => execFileSync("prlimit", ["--pid", `${app.process.pid}`, `--fsize=${bytes}:`]);
  const { sessionId } = await app.owner.call("play_files", {
    micFile: wavFile(app, ...talk(), silence(800)),
    speed: 15,
  });
  limitFiles(5000);
  const full = await statusWhen(app, ({ state, elapsedSeconds }) => state === "error" && elapsedSeconds > 30);
  expect(full.problem).toContain("The disk is full");
  await expect(app.owner.call("stop_recording", {})).rejects.toThrow("held in memory");

  limitFiles("unlimited");
  await app.owner.call("stop_recording", {});
  expect(errorPercent(await segmentsOf(app, sessionId))).toBeLessThan(10);
  expect((await storedAudio(app, sessionId, "M")).length / 16_000).toBeGreaterThan(30);
});

test("the far side's echo stays off the microphone's rows, and the near side's words stay on them", async () => {
  const call = assembleCall(5, 45);
  const microphone = withEcho(call.near, echoOf(call.far, { delayMs: 140, driftPpm: 80, reverbMs: 400 }));
  const segments = await segmentsOf(
    app,
    await record({ micFile: wavFile(app, microphone), systemFile: wavFile(app, call.far) }),
  );
  const { leakedWords, farWords, errors, nearWords } = countMistakes(
    call,
    segments.filter(({ source }) => source === "M"),
  );
  expect(leakedWords / farWords).toBeLessThan(0.05);
  expect(errors / nearWords).toBeLessThan(0.2);
});

test("transcribing again gives a new epoch and keeps comments in place, and a failure keeps the old transcript", async () => {
  const agent = await scratchAgent(app);
  const sessionId = await record({ micFile: wavFile(app, ...talk()) });
  const anchor = (await segmentsOf(app, sessionId)).find(({ text }) => text.includes("lamps")).segment;
  await app.owner.call("correct_segment", { sessionId, segment: anchor, text: "Aardvark" });
  await app.owner.call("add_comment", { sessionId, segment: anchor, text: "About the lamps" });
  const { epoch, sinceSequence } = await agent.call("live_transcript");
  const old = await segmentsOf(app, sessionId);

  expect((await app.cli(["transcribe", sessionId])).stderr).toContain("--yes");
  expect((await app.cli(["transcribe", sessionId, "--yes", "--model", "./nowhere"])).status).toBe(1);
  const leaving = new AbortController();
  await expect(
    app.owner.call("transcribe_again", { sessionId }, { signal: leaving.signal, onProgress: () => leaving.abort() }),
  ).rejects.toThrow();
  expect((await segmentsOf(app, sessionId)).map(({ text }) => text)).toEqual(old.map(({ text }) => text));

  await until(async () => (await app.cli(["transcribe", sessionId, "--yes"])).status === 0);
  const segments = await segmentsOf(app, sessionId);
  expect(errorPercent(segments)).toBeLessThan(10);
  expect(await agent.call("live_transcript", { sessionId, epoch, sinceSequence })).toMatchObject({
    gap: true,
    sinceSequence: segments.length,
  });
  const [comment] = (await app.owner.call("get_session", { sessionId })).comments;
  expect(segments[comment.segment - 1].text).toContain("lamps");
  expect((await agent.call("search_sessions", { query: "aardvark" })).sessions).toEqual([]);

  const path = sealedFiles().find((file) => file.includes(sessionId));
  writeFileSync(path, readFileSync(path).fill(0, 9000, 9001 + 8));
  expect((await app.cli(["transcribe", sessionId, "--yes"])).stderr).toContain("audio is damaged");
});

test("an import that is cancelled or killed leaves nothing behind", async () => {
  await record({ micFile: wavFile(app, silence(1)) });
  const before = [sealedFiles(), (await app.json("list")).totalCount];
  const path = wavFile(app, ...Array.from({ length: 40 }, talk).flat());
  for (const killsApp of [false, true]) {
    const importing = app.spawn(["import", path]);
    await until(() => sealedFiles().length > before[0].length);
    if (killsApp) await app.stop("SIGKILL").then(() => app.serve());
    else importing.kill("SIGINT");
    await until(() => sealedFiles().length === before[0].length);
    expect([sealedFiles(), (await app.json("list")).totalCount]).toEqual(before);
  }
});
