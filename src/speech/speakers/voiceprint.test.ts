import { expect, test } from "vitest";
import { recognise, sameVoiceOdds } from "./voiceprint.ts";

const towards = (cosine) => Float32Array.of(cosine, Math.sqrt(1 - cosine ** 2));
const print = (speechMs, cosine = 1) => ({ direction: towards(cosine), speechMs });
const known = (...cosines) => cosines.map((cosine, personKey) => ({ personKey, voiceprint: towards(cosine) }));

test("short speech is weak evidence either way", () => {
  expect(sameVoiceOdds(print(10_000), print(10_000, 0.8))).toBeGreaterThan(5);
  expect(sameVoiceOdds(print(10_000), print(10_000, 0.1))).toBeLessThan(-5);
  expect(Math.abs(sameVoiceOdds(print(300), print(300, 0.1)))).toBeLessThan(1);
});

test("a name needs enough speech, a close match and no rival", () => {
  expect(recognise(print(5000), known(0.3, 0.8))).toBe(1);
  expect(recognise(print(1000), known(0.3, 0.8))).toBeUndefined();
  expect(recognise(print(5000), known(0.3, 0.6))).toBeUndefined();
  expect(recognise(print(5000), known(0.77, 0.8))).toBeUndefined();
  expect(recognise(print(5000), [])).toBeUndefined();
});

test("a name that was given survives a small dip", () => {
  expect(recognise(print(5000), known(0.62))).toBeUndefined();
  expect(recognise(print(5000), known(0.62), 0)).toBe(0);
  expect(recognise(print(5000), known(0.5), 0)).toBeUndefined();
});
