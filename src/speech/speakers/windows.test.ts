import fc from "fast-check";
import { expect, test } from "vitest";
import { endOf, sharedMs } from "./span.ts";
import { readWindows } from "./windows.ts";

const sampleAt = (ms) => ms % 30_000;
const track = {
  async *read(fromMs) {
    for (let ms = fromMs; ; ms += 500) yield new Int16Array(8000).map((_, i) => sampleAt(ms + (i >> 4)));
  },
};

test("windows cover each moment of speech once, with the audio of their own time", async () => {
  const steps = fc.array(fc.tuple(fc.nat(40_000), fc.integer({ min: 1, max: 25_000 })), { maxLength: 4 });
  const property = fc.asyncProperty(steps, async (gapsAndLengths) => {
    let endMs = 0;
    const speech = gapsAndLengths.map(([gapMs, lengthMs]) => {
      endMs += gapMs + lengthMs;
      return { startMs: endMs - lengthMs, endMs };
    });
    const covered = [];
    for await (const window of readWindows(track, speech, new AbortController().signal)) {
      expect(window.samples.length).toBeLessThanOrEqual(160_000);
      expect(window.samples[0] * 32768).toBe(sampleAt(window.startMs));
      expect(window.within[0].startMs).toBeGreaterThanOrEqual(window.startMs);
      expect(window.within.at(-1).endMs).toBeLessThanOrEqual(endOf(window));
      covered.push(...window.within);
    }
    for (const span of speech) {
      expect(covered.reduce((ms, part) => ms + sharedMs(part, span), 0)).toBe(span.endMs - span.startMs);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
