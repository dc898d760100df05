import fc from "fast-check";
import { expect, test } from "vitest";
import { FRAME_MS, pacing, Segmenter } from "./segmenter.ts";

const frames = (ms, speech, peakDb) => Array(Math.round(ms / FRAME_MS)).fill({ speech, peakDb });
const talk = (ms) => frames(ms, 0.99, -10);
const quiet = (ms) => frames(ms, 0.01, -60);
const feed = (segmenter, ...runs) => runs.flat().flatMap((frame) => segmenter.push(frame) ?? []);

test("a hesitation stays inside a passage, and a real pause ends it with some air on both sides", () => {
  const passages = feed(new Segmenter(1000, pacing.live), quiet(960), talk(960), quiet(416), talk(960), quiet(960));
  expect(passages).toMatchObject([{ startMs: 1640, endMs: 4424 }]);
});

test("a finished sentence needs only a short pause, unless it is in doubt or more was said since", () => {
  const segmenter = new Segmenter(0, pacing.live);
  feed(segmenter, talk(960), quiet(128));
  segmenter.markSentenceEnd(1088, 0.9);
  expect(feed(segmenter, talk(320), quiet(416))).toEqual([]);
  expect(segmenter.markSentenceEnd(segmenter.open.endMs, 0.5)).toBeUndefined();
  expect(segmenter.markSentenceEnd(segmenter.open.endMs, 0.9)).toMatchObject({ startMs: 0, endMs: 1536 });
});

test("half a sentence waits for the rest, but not for long", () => {
  const segmenter = new Segmenter(0, pacing.live);
  feed(segmenter, talk(960), quiet(128));
  segmenter.markSentenceEnd(1088, 0);
  expect(feed(segmenter, quiet(1152), talk(960), quiet(128))).toEqual([]);
  segmenter.markSentenceEnd(3328, 0);
  expect(feed(segmenter, quiet(1408))).toMatchObject([{ startMs: 0, endMs: 3328 }]);
});

test("a monologue is cut within 12 s, in a pause and not in a briefer dip", () => {
  const [dip, pause] = [frames(32, 0.99, -70), frames(192, 0.6, -45)];
  const passages = feed(new Segmenter(0, pacing.live), talk(6400), pause, talk(2000), dip, talk(3000));
  expect(passages).toMatchObject([{ startMs: 0, endMs: 6496 }]);
});

test("a click is no passage", () => {
  expect(feed(new Segmenter(0, pacing.live), quiet(500), talk(32), quiet(2000))).toEqual([]);
});

test.each(["live", "file"])("%s passages never overlap or overrun, and hold all the speech", (mode) => {
  const turns = fc.array(fc.tuple(fc.integer({ min: 200, max: 40_000 }), fc.integer({ min: 0, max: 3000 })));
  const property = fc.property(turns, (lengths) => {
    const stream = lengths.flatMap(([talkMs, quietMs]) => [...talk(talkMs), ...quiet(quietMs)]);
    const segmenter = new Segmenter(0, pacing[mode]);
    const passages = [...feed(segmenter, stream), segmenter.flush() ?? []].flat();
    for (const [index, { startMs, endMs }] of passages.entries()) {
      expect(startMs).toBeGreaterThanOrEqual(passages[index - 1]?.endMs ?? 0);
      expect(endMs - startMs).toBeLessThan(pacing[mode].longestMs + FRAME_MS);
    }
    const isCovered = (ms) => passages.some(({ startMs, endMs }) => startMs <= ms && ms < endMs);
    expect(stream.filter((frame, index) => frame.speech > 0.5 && !isCovered(index * FRAME_MS))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
