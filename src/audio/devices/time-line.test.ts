import { expect, test } from "vitest";
import { joinPcm } from "../pcm.ts";
import { TICK_MS, TimeLine } from "./time-line.ts";

/**
 * Runs a device for `totalMs`. It captures 20 ms at a time, `rate` times as fast as the clock, and marks each piece with
 * the second of its capture; every fifth second is a pause. `arrival` gives when a piece arrives, if ever.
 */
function run(totalMs, { arrival = (ms) => ms, ticksAt = (_ms) => true, rate = 1 }) {
  const out = [];
  const line = new TimeLine((samples) => out.push(samples));
  const events = [];
  let spoken = 0;
  for (let ms = 20; ms <= totalMs; ms += 20 / rate) {
    const second = Math.floor((ms - 10) / 1000);
    const samples = new Int16Array(320).fill(second % 5 === 4 ? 1 : 1000 + second);
    if (arrival(ms) === undefined) continue;
    if (samples[0] > 1) spoken += 320;
    events.push([arrival(ms), (now) => line.push(samples, now)]);
  }
  for (let ms = 0; ms <= totalMs; ms += TICK_MS) if (ticksAt(ms)) events.push([ms, (now) => line.tick(now)]);
  for (const [ms, act] of events.sort((a, b) => a[0] - b[0])) act(ms);
  line.flush();
  const audio = joinPcm(out);
  return {
    lostSamples: spoken - audio.filter((sample) => sample > 1).length,
    hasFiller: audio.includes(0),
    errorMs: (second) => Math.abs((audio.lastIndexOf(1000 + second) + 1) / 16 - (second + 1) * 1000),
    largestPieceMs: out.reduce((most, samples) => Math.max(most, samples.length / 16), 0),
  };
}

test("a device that starts late or is away for a while comes back at the right time", () => {
  const { errorMs, lostSamples } = run(12_000, {
    arrival: (ms) => (ms < 150 || (ms > 3000 && ms < 6310) ? undefined : ms),
  });
  expect([errorMs(1), errorMs(7), errorMs(10), lostSamples]).toEqual([0, 0, 0, 0]);
});

test("audio that was only held up is not mistaken for a gap", () => {
  const isStalled = (ms) => ms > 2000 && ms < 5000;
  const result = run(9000, {
    arrival: (ms) => (isStalled(ms) ? 5010 + (ms - 2000) / 10 : Math.max(ms, ms >= 5000 ? 5310 : 0)),
    ticksAt: (ms) => !isStalled(ms),
  });
  expect([result.hasFiller, result.errorMs(7), result.lostSamples]).toEqual([false, 0, 0]);
});

test("ten minutes of sleep become silence before what follows, a little at a time", () => {
  const isAsleep = (ms) => ms > 2000 && ms < 602_000;
  const result = run(612_000, { arrival: (ms) => (isAsleep(ms) ? undefined : ms), ticksAt: (ms) => !isAsleep(ms) });
  expect(result.errorMs(602)).toBeLessThan(25);
  expect([result.lostSamples, result.largestPieceMs]).toEqual([0, 5000]);
});

test.for([0.995, 1.005])("a device that runs at %s of the clock's pace stays in step, and loses no speech", (rate) => {
  const { errorMs, lostSamples } = run(200_000, { rate });
  expect(errorMs(197)).toBeLessThan(260);
  expect(lostSamples).toBe(0);
});
