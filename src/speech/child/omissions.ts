import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { peakOf } from "../samples.ts";
import type { Recognition } from "./engine.ts";

/** Less speech than this is one sentence. */
const SHORTEST_MS = 3000;
/** Most people say 11 to 15. */
const FEWEST_LETTERS_PER_SECOND = 8.5;
const LEAST_END_CHANCE = 0.3;
/** Halves that hold fewer new letters than this only differ from the whole by chance, and lack its context. */
const LEAST_GAIN = { letters: 12, share: 0.1 };
const LETTERS_PER_DIGIT = 5;
const STEP_MS = 32;
const PAUSE_STEPS = 8;

/** A syllable or a number that is written as one character counts as the letters that it would take. */
function letterCount(text: string): number {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const syllables = count(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu);
  return count(/[\p{L}\p{M}]/gu) + 1.5 * syllables + LETTERS_PER_DIGIT * count(/\p{N}/gu);
}

/** Models sometimes stop after one sentence, or skip one, above all where the voice changes. */
export function mayOmitWords({ text, endChance = 1 }: Recognition, speechMs: number): boolean {
  if (speechMs < SHORTEST_MS) return false;
  return endChance < LEAST_END_CHANCE || letterCount(text) < (FEWEST_LETTERS_PER_SECOND * speechMs) / 1000;
}

export function restoresWords(whole: string, halves: string): boolean {
  const before = letterCount(whole);
  return letterCount(halves) - before > Math.max(LEAST_GAIN.letters, LEAST_GAIN.share * before);
}

/** The middle of the quietest quarter second that is not near either end. */
export function quietestMs(samples: Float32Array): number {
  const step = STEP_MS * SAMPLES_PER_MS;
  const peaks = Array.from({ length: samples.length / step }, (_, at) =>
    peakOf(samples.subarray(at * step, (at + 1) * step)),
  );
  const margin = Math.floor(peaks.length / 5);
  const levels = peaks.slice(margin, -margin).map((_, index) => {
    return peaks.slice(margin + index - PAUSE_STEPS / 2, margin + index + PAUSE_STEPS / 2).reduce((a, b) => a + b);
  });
  return (margin + levels.indexOf(Math.min(...levels))) * STEP_MS;
}
