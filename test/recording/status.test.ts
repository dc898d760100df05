import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { until } from "../support/app.ts";
import { scratchAgent, scratchApp, sharedApp } from "../support/fixtures.ts";
import {
  appWithSound,
  atRest,
  needSpeech,
  noticesOf,
  rowsOf,
  segmentsOf,
  silence,
  speech,
  statusWhen,
  wavFile,
} from "./support.ts";

const app = sharedApp();
beforeEach(async (context) => {
  needSpeech(context);
  await app.owner.call("prepare_model", {});
});

test("S1 the status goes from paused through listening to recording, and says what a client needs", async () => {
  const agent = await scratchAgent(app, { level: "simple" });
  const resting = await agent.call("get_status");
  expect(resting).toMatchObject({
    state: "paused",
    library: "ready",
    backlogSeconds: 0,
    model: "whisper-base",
    level: "simple",
  });
  expect(resting.sources).toEqual([
    { source: "microphone", health: "off" },
    { source: "system", health: "off" },
  ]);
  expect(resting.sessionId).toBeUndefined();
  expect(Math.abs(Date.parse(resting.localTime) - Date.now())).toBeLessThan(60_000);

  const { sessionId, state } = await app.owner.call("play_files", {
    micFile: wavFile(app, speech("belly"), silence(600)),
    speed: 3,
  });
  expect(state).toBe("listening");
  await statusWhen(app, (status) => status.state === "recording");
  expect(await agent.call("get_status")).toMatchObject({
    state: "recording",
    sessionId,
    sources: [{ health: "ok" }, { health: "off" }],
  });
  expect((await app.cli(["status"])).stdout).toMatch(new RegExp(`State +recording\nSession +${sessionId}`));
  await app.json("record", "stop");
});

test("S1 the status answers while the library is closed, and the command fails when the app is not running", async () => {
  const bare = scratchApp({ PARROTSCRIBE_PASSPHRASE: undefined });
  expect(await bare.cli(["status"])).toMatchObject({ status: 1, stdout: "" });
  await bare.serve();
  expect(await bare.json("status")).toMatchObject({ state: "paused", library: "setup_required" });
  await expect(bare.owner.call("start_recording", {})).rejects.toMatchObject({ code: "library_unavailable" });
});

test("S1 without a model the audio is recorded, the state is error with the remedy, and the words come later", async () => {
  const offline = await scratchApp({ PARROTSCRIBE_MODEL: join(app.scratch, "no-model") }).serve();
  const { sessionId } = await offline.owner.call("play_files", {
    micFile: wavFile(offline, speech("belly"), silence(600)),
    speed: 10,
  });
  const status = await statusWhen(offline, ({ state, backlogSeconds }) => state === "error" && backlogSeconds > 4);
  expect(status).toMatchObject({ sessionId, problem: expect.stringContaining("model") });
  await expect(offline.owner.call("stop_recording", {})).rejects.toThrow("its audio is safe");
  await offline.stop();

  await offline.serve({ PARROTSCRIBE_MODEL: "openai/whisper-base" });
  await offline.owner.call("stop_recording", { sessionId });
  expect(await segmentsOf(offline, sessionId)).toMatchObject([{ text: expect.stringContaining("belly") }]);
});

test("S2 a start answers once audio flows, takes a title and sources, and joins a live recording", async (context) => {
  const { app, pulse } = await appWithSound(context);
  const agent = await scratchAgent(app);
  const started = await agent.call("start_recording", { title: "Stand-up", language: "en", sources: ["system"] });
  expect(started).toMatchObject({ alreadyLive: false });
  expect(await pulse.listeners()).toBe(1);
  expect((await agent.call("get_status")).sources[0].health).toBe("off");
  expect(await agent.call("start_recording", { title: "Other" })).toMatchObject({
    sessionId: started.sessionId,
    alreadyLive: true,
  });
  expect((await agent.call("list_sessions")).sessions).toMatchObject([{ title: "Stand-up", isActive: true }]);
});

test("A11 the owner is notified when a client starts a recording, and a client that could not see it may not", async (context) => {
  const { app, pulse } = await appWithSound(context);
  const notices = await noticesOf(app);
  for (const scope of [{ tags: ["team"] }, { since: "2999-01-01" }]) {
    expect((await (await scratchAgent(app, { scope })).call("start_recording")).error.code).toBe("not_permitted");
  }
  expect(await pulse.listeners()).toBe(0);
  await (await scratchAgent(app, { scope: { liveOnly: true } })).call("start_recording", {
    title: "Secret",
    sources: ["system"],
  });
  await until(() => notices.length > 0);
  expect(notices).toEqual([expect.stringContaining("An AI app started a recording")]);
});

test("S3 a stop with the wrong id changes nothing, and one with the right id answers when all speech is stored", async () => {
  const agent = await scratchAgent(app);
  const micFile = wavFile(app, speech("stew"), silence(1), speech("wizard"), silence(3000));
  const { sessionId } = await app.owner.call("play_files", { micFile, speed: 30 });
  expect((await agent.call("stop_recording", { sessionId: "000000000000" })).error.code).toBe("session_mismatch");
  const status = await statusWhen(app, ({ elapsedSeconds }) => elapsedSeconds > 17);
  expect(status.sources[0].health).toBe("ok");

  expect(await agent.call("stop_recording", { sessionId })).toEqual({ state: "paused", sessionId });
  expect(rowsOf((await agent.call("read_transcript", { sessionId })).transcript).at(-1).text).toContain("on the left");
  expect(await agent.call("stop_recording")).toEqual({ state: "paused" });
});

test("a start without a device, or with a bad file, names the cause and stores nothing", async () => {
  const whole = readFileSync(wavFile(app, speech("belly")));
  writeFileSync(join(app.scratch, "empty.wav"), "");
  writeFileSync(join(app.scratch, "cut.wav"), whole.subarray(0, whole.length / 2));
  const stored = async () => [
    (await app.json("list")).totalCount,
    readdirSync(app.home.library, { recursive: true }).filter((name) => name.endsWith(".sealed")),
  ];
  const before = await stored();
  for (const [args, cause] of [
    [[], "No sound server answers"],
    [["--mic-file", "empty.wav"], "empty.wav: The file is empty"],
    [["--mic-file", wavFile(app, silence(1)), "--system-file", "cut.wav"], "cut.wav: The WAV file is truncated"],
    [["--mic-file", "gone.wav"], "gone.wav: There is no such file"],
  ]) {
    expect(await app.cli(["record", "start", ...args])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await stored()).toEqual(before);
  expect((await app.json("status")).state).toBe("paused");
});

test("a recording stops after a long silence, and says so", async (context) => {
  const notices = await noticesOf(app);
  await app.owner.call("update_settings", { silenceStopMinutes: 0.25 });
  context.onTestFinished(() => app.owner.call("update_settings", { silenceStopMinutes: 15 }));
  const micFile = wavFile(app, silence(10), speech("belly"), silence(10), speech("wizard"), silence(3000));
  const { sessionId } = await app.owner.call("play_files", { micFile, speed: 20 });
  expect((await atRest(app)).stopReason).toContain("without speech");
  expect(notices).toEqual([expect.stringContaining("without speech")]);
  const { durationSeconds } = await app.owner.call("get_session", { sessionId });
  expect(durationSeconds).toBeGreaterThanOrEqual(43);
  expect(durationSeconds).toBeLessThan(2000);
});
