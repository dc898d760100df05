import { expect, test } from "vitest";
import { reasonToStop, stateOf } from "./state.ts";

const ok = { health: "ok" };
const off = { health: "off" };
const lost = { health: "lost", problem: "Connect one.", isUrgent: true };
const nothingPlays = { health: "silent", problem: "If something is playing, check." };
const live = { phase: "capturing", sources: [ok, ok], hasText: false, isDownloading: false };

test.for([
  [{}, { state: "listening" }],
  [{ hasText: true, sources: [ok, nothingPlays] }, { state: "recording" }],
  [
    { hasText: true, sources: [lost, ok] },
    { state: "recording", problem: "Connect one." },
  ],
  [
    { sources: [lost, off], isDownloading: true },
    { state: "error", problem: "Connect one." },
  ],
  [{ isDownloading: true }, { state: "downloading" }],
  [
    { problem: "The disk is full.", isDownloading: true },
    { state: "error", problem: "The disk is full." },
  ],
  [{ phase: "finishing", sources: [off, off], hasText: true }, { state: "recording" }],
  [{ phase: "done", sources: [off, off], hasText: true }, { state: "paused" }],
])("a recording with %j is %j", ([facts, expected]) => {
  expect(stateOf({ ...live, ...facts })).toEqual(expected);
});

test.for([
  [{ silenceMs: 899_000, lengthMs: 86_000_000, unstoredMs: 1_700_000 }, undefined],
  [{ silenceMs: 900_000 }, expect.stringContaining("15 minutes without speech")],
  [{ silenceMs: 80_000_000, silenceStopMinutes: 0 }, undefined],
  [{ lengthMs: 86_400_000 }, expect.stringContaining("24 hours")],
  [{ unstoredMs: 1_800_000 }, expect.stringContaining("Free some space")],
])("whether a recording with %j stops by itself", ([measures, reason]) => {
  expect(reasonToStop({ lengthMs: 0, silenceMs: 0, unstoredMs: 0, silenceStopMinutes: 15, ...measures })).toEqual(
    reason,
  );
});
