import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { english, inSequence, noises, otherLanguages } from "../../bench/speech/material.ts";
import { readAudio } from "../../bench/support/meeting.ts";
import { wordErrorPercent } from "../../bench/support/wer.ts";
import { Events } from "../../src/platform/events.ts";
import { findHome } from "../../src/platform/home.ts";
import { SettingsStore } from "../../src/platform/settings-store.ts";
import { engineSpec } from "../../src/speech/models/install.ts";
import { locateModel } from "../../src/speech/models/locate.ts";
import { Recogniser } from "../../src/speech/recogniser.ts";
import { runJob } from "../../src/speech/run-job.ts";
import { toFloat } from "../../src/speech/samples.ts";
import { Speech } from "../../src/speech/speech.ts";
import { WhisperEngine } from "../../src/speech/whisper/engine.ts";
import { needData, needPrograms } from "../support/programs.ts";

const home = findHome(mkdtempSync(join(tmpdir(), "ps-")));
let speech: Speech;

beforeAll(async () => {
  vi.stubEnv("PARROTSCRIBE_MODEL", "whisper-base");
  const events = new Events();
  const settings = new SettingsStore(home, events);
  settings.update({ speakerLabels: false });
  speech = new Speech({ home, events, settings });
  await speech.prepare();
});

beforeEach((context) => {
  needData(context);
  needPrograms(context, "ffmpeg", "pgrep");
});

afterAll(async () => {
  await speech.close();
  rmSync(home.root, { recursive: true });
});

function track(source, pcm, pace = async () => {}) {
  async function* read(fromMs) {
    for (let offset = fromMs * 16; offset < pcm.length; offset += 1600) {
      await pace(offset / 16);
      yield pcm.slice(offset, offset + 1600);
    }
  }
  return { source, settledMs: 0, read };
}

async function transcribe(tracks, options = {}, run = (job) => speech.transcribe(job)) {
  const segments = [];
  const settled = {};
  await run({
    mode: "file",
    tracks,
    languages: [],
    vocabulary: [],
    speakers: { known: [], firstVoiceId: 1 },
    signal: new AbortController().signal,
    ...options,
    onSettled(source, settledMs, added) {
      expect(settledMs).toBeGreaterThan(settled[source] ?? 0);
      settled[source] = settledMs;
      segments.push(...added);
      options.onSettled?.(added);
    },
  });
  return { segments, settled, text: segments.map(({ text }) => text).join(" ") };
}

const errorPercent = ({ reference, language }, hypothesis) => wordErrorPercent([{ reference, language, hypothesis }]);
const clear = (count) => inSequence(english(count, 3), 900);

test("silence, noise and music give no words, and are settled to their end", async () => {
  const { pcm } = inSequence(noises(), 5000);
  expect(await transcribe([track("F", pcm)])).toMatchObject({
    segments: [],
    settled: { F: Math.floor(pcm.length / 16) },
  });
  expect(await transcribe([track("F", new Int16Array())])).toMatchObject({ segments: [] });
});

test("a voice 40 dB down is transcribed as well as a loud one", async () => {
  const recording = clear(4);
  const loud = await transcribe([track("F", recording.pcm)]);
  const quiet = await transcribe([
    track(
      "F",
      recording.pcm.map((sample) => Math.round(sample / 100)),
    ),
  ]);
  expect(errorPercent(recording, loud.text)).toBeLessThan(20);
  expect(errorPercent(recording, quiet.text)).toBeLessThan(errorPercent(recording, loud.text) + 6);
});

test("a monologue is confirmed at least every 12 s", async () => {
  const recording = inSequence(english(6, 3), 0);
  const { segments, text } = await transcribe([track("M", recording.pcm)], { mode: "live" });
  expect(Math.max(...segments.map(({ startMs, endMs }) => endMs - startMs))).toBeLessThan(11_100);
  expect(errorPercent(recording, text)).toBeLessThan(20);
});

test("a meeting may change its language, and two tracks settle in the order of time", async () => {
  const [german, spanish] = ["fleurs-de-001", "fleurs-es-001"].map((name) =>
    otherLanguages().find((clip) => clip.name.startsWith(name)),
  );
  const pause = { pcm: new Int16Array(spanish.pcm.length) };
  const near = track("M", inSequence([german, pause, german], 2000).pcm);
  const far = track("S", inSequence([{ pcm: new Int16Array(german.pcm.length) }, spanish], 2000).pcm);
  const { segments } = await transcribe([near, far]);
  const textOf = (source) => segments.flatMap((segment) => (segment.source === source ? segment.text : [])).join(" ");
  expect(segments.map(({ source }) => source).join("")).toMatch(/^M+S+M+$/);
  expect(errorPercent(inSequence([german, german], 0), textOf("M"))).toBeLessThan(40);
  expect(errorPercent(spanish, textOf("S"))).toBeLessThan(40);
});

test("the vocabulary spells a name that the model does not know", async () => {
  const tracks = [track("F", readAudio("speech/en/61-70970-0000.flac"))];
  expect((await transcribe(tracks)).text).not.toContain("Fitzooth");
  expect((await transcribe(tracks, { vocabulary: ["Kubernetes", "Fitzooth"] })).text).toMatch(
    /^Young Fitzooth had been/,
  );
});

test("text is shown unconfirmed while someone speaks, and withdrawn when it is confirmed", async () => {
  const drafts = [];
  // The speaker goes on only slowly until there is a draft, however busy the machine is.
  const pace = (atMs) => sleep(drafts.length === 0 && atMs > 1500 ? 600 : 5);
  const tracks = [track("M", readAudio("speech/en/61-70970-0000.flac"), pace)];
  const { text } = await transcribe(tracks, { mode: "live", onUnconfirmed: (_, draft) => drafts.push(draft?.text) });
  expect(drafts[0]).toMatch(/^young/i);
  expect(drafts.at(-1)).toBeUndefined();
  expect(text).toMatch(/with the squire/i);
});

test("killing the recogniser loses and repeats nothing", async () => {
  const recording = clear(8);
  let kills = 0;
  const onSettled = (added) => {
    if (added.length === 0 || kills++ > 0) return;
    const ownChild = execFileSync("pgrep", ["-P", String(process.pid), "-f", "recogniser.js"]);
    process.kill(Number(ownChild), "SIGKILL");
  };
  const pace = (atMs) => atMs > 30_000 && vi.waitUntil(() => kills > 0, { timeout: 60_000 });
  const unharmed = await transcribe([track("M", recording.pcm)], { mode: "live" });
  const { text } = await transcribe([track("M", recording.pcm, pace)], { mode: "live", onSettled });
  expect(errorPercent({ reference: unharmed.text }, text)).toBeLessThan(8);
});

test("a passage that was given up is marked, and the rest is transcribed", async () => {
  const recogniser = new Recogniser(engineSpec(locateModel(home.cache, "whisper-base"), false), true);
  const hopeless = [{ source: "M", startMs: 1000, endMs: 2000 }];
  const run = (job) => runJob(recogniser, job, { hopeless }).finally(() => recogniser.close());
  const { segments } = await transcribe([track("M", clear(2).pcm)], { mode: "live" }, run);
  expect(segments[0]).toMatchObject({ failed: true, text: "[This passage could not be transcribed.]" });
  expect(segments.slice(1).filter(({ failed }) => !failed).length).toBe(segments.length - 1);
  expect(segments.length).toBeGreaterThan(1);
});

test("the thinned window gives the words of the exact one", async () => {
  const engine = await WhisperEngine.open(engineSpec(locateModel(home.cache, "whisper-base"), false).path);
  const samples = toFloat(readAudio("speech/en/61-70968-0000.flac"));
  const clip = { samples, vocabulary: [], chooseLanguage: () => "en" };
  const { signal } = new AbortController();
  const [thinned] = await engine.recognise([clip], signal);
  const exact = await engine.recogniseExactly(clip, signal);
  expect(exact.text).toMatch(/confused complaint against the wizard/i);
  expect(errorPercent({ reference: exact.text }, thinned.text)).toBeLessThan(7);
});

test("cancelling rejects with the reason", async () => {
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onHeard: () => cancel.abort(new Error("cancelled")) };
  await expect(transcribe([track("F", clear(8).pcm)], options)).rejects.toThrow("cancelled");
});
