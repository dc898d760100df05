import { beforeEach, expect, test } from "vitest";
import { echoOf, withEcho } from "../../../bench/recording/call.ts";
import { readAudio } from "../../../bench/support/meeting.ts";
import { correlation } from "../../../test/support/audio.ts";
import { needData, needPrograms } from "../../../test/support/programs.ts";
import { joinPcm } from "../pcm.ts";
import { EchoGuard } from "./echo-guard.ts";
import { dot } from "./transform.ts";

beforeEach((context) => {
  needData(context);
  needPrograms(context, "ffmpeg");
});

const SECOND = 16_000;
const LENGTH = 20 * SECOND;
const read = (name) => readAudio(`speech/en/${name}.flac`);
const fitted = (...parts) => joinPcm([...parts, new Int16Array(LENGTH)]).subarray(0, LENGTH);
const farSide = () => fitted(read("1089-134686-0000"), read("1089-134686-0002"), read("1089-134686-0001"));
/** Speaks from 12 s to 17 s, over the far side. */
const nearSide = () => fitted(new Int16Array(12 * SECOND), read("61-70968-0000"));
const between = (samples, from, to) => samples.subarray(from * SECOND, to * SECOND);
const lossDb = (before, after) => 10 * Math.log10(dot(before, before) / dot(after, after));
const room = { delayMs: 80, driftPpm: 0, reverbMs: 300 };

function guarded(microphone, system, { isMuted = (_seconds) => false, step = 320, systemLead = 0 } = {}) {
  const out = { M: [], S: [] };
  const guard = new EchoGuard((source, samples) => out[source].push(samples));
  guard.addSystem(system.subarray(0, systemLead));
  const copyAt = [];
  let sentBeforeFlush = 0;
  for (let at = 0; at < microphone.length; at += step) {
    const heard = microphone.subarray(at, at + step);
    guard.addSystem(system.subarray(systemLead + at, systemLead + at + step));
    guard.addMicrophone(heard, isMuted(at / SECOND) ? new Int16Array(heard.length) : heard);
    if (guard.isSystemTheMicrophone) copyAt.push(at / SECOND);
  }
  for (const samples of out.M) sentBeforeFlush += samples.length;
  guard.flush();
  return { M: joinPcm(out.M), S: joinPcm(out.S), copyAt, waitingMs: (microphone.length - sentBeforeFlush) / 16 };
}

test.for([
  { delayMs: 40, driftPpm: 120, reverbMs: 300 },
  { delayMs: 250, driftPpm: -120, reverbMs: 500 },
  { delayMs: -100, driftPpm: 0, reverbMs: 300, distortion: 1 },
])("an echo by %o is removed from its first word, and speech over it is kept", (path) => {
  const microphone = withEcho(nearSide(), echoOf(farSide(), path));
  // A negative delay means that system audio has its place on the time line later than it should.
  const { M, S, copyAt, waitingMs } = guarded(microphone, farSide(), { systemLead: path.delayMs < 0 ? 2400 : 0 });
  expect([M.length, copyAt]).toEqual([LENGTH, []]);
  expect(correlation(S, farSide())).toBe(1);
  expect(lossDb(between(microphone, 0, 12), between(M, 0, 12))).toBeGreaterThan(28);
  expect(correlation(between(M, 12, 17), between(nearSide(), 12, 17))).toBeGreaterThan(0.97);
  expect(waitingMs).toBeLessThan(50 + Math.max(0, -path.delayMs));
});

test("with headphones the microphone passes untouched and undelayed, in steps of any size", () => {
  const microphone = fitted(read("61-70968-0000"), read("61-70970-0000"), read("61-70968-0000"));
  for (const step of [320, 7999]) {
    const { M, waitingMs } = guarded(microphone, farSide(), { step });
    expect([M.every((sample, i) => sample === microphone[i]), M.length, waitingMs]).toEqual([true, LENGTH, 0]);
  }
});

test.for([
  ["the delay jumps", (echo, i) => echo[i - 2000]],
  ["the delay slips by a millisecond", (echo, i) => echo[i - 16]],
  ["the volume is turned up", (echo, i) => 3 * echo[i]],
])("the echo is gone again soon after %s", ([_change, changed]) => {
  const echo = echoOf(farSide(), room);
  const microphone = withEcho(
    new Int16Array(LENGTH),
    echo.map((value, i) => (i < 6 * SECOND ? value : changed(echo, i))),
  );
  expect(lossDb(between(microphone, 9, 20), between(guarded(microphone, farSide()).M, 9, 20))).toBeGreaterThan(25);
});

test("the near side's voice is left alone when the far side sends it back", () => {
  const microphone = farSide();
  const returned = withEcho(new Int16Array(LENGTH), echoOf(microphone, { ...room, delayMs: 250 }));
  expect(correlation(guarded(microphone, returned).M, microphone)).toBe(1);
});

test("a muted microphone stays silent, with no inverted echo in its place", () => {
  const microphone = withEcho(nearSide(), echoOf(farSide(), room));
  const { M } = guarded(microphone, farSide(), { isMuted: (seconds) => seconds >= 13 && seconds < 15 });
  expect(between(M, 13.05, 14.95).some(Boolean)).toBe(false);
  expect(correlation(between(M, 15.1, 17), between(nearSide(), 15.1, 17))).toBeGreaterThan(0.97);
});

test.for([1, 0.7, 0.1, 1.5])(
  "a copy of the microphone at %s of its volume is noticed within 5 s and left out, even while muted, until it ends",
  (volume) => {
    const microphone = farSide();
    const copy = between(microphone, 0, 12).map((sample) => Math.round(sample * volume));
    const system = fitted(new Int16Array(333), copy, read("61-70968-0000"));
    const { M, S, copyAt } = guarded(microphone, system, { isMuted: (seconds) => seconds >= 6 });
    expect(copyAt[0]).toBeLessThan(5);
    expect(copyAt.at(-1)).toBeLessThan(13.5);
    expect(between(S, 3, 12).some(Boolean)).toBe(false);
    expect(correlation(between(S, 13.5, 17), between(system, 13.5, 17))).toBe(1);
    expect(correlation(between(M, 0, 6), microphone)).toBe(1);
  },
);
