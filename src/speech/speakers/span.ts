import { SAMPLES_PER_MS } from "../../contract/audio.ts";

/** A stretch of the session's time line. */
export interface Span {
  startMs: number;
  endMs: number;
}

/** Audio in [-1, 1] and where it begins on the session's time line. */
export interface Clip {
  startMs: number;
  samples: Float32Array;
}

export function sharedMs(a: Span, b: Span): number {
  return Math.max(0, Math.min(a.endMs, b.endMs) - Math.max(a.startMs, b.startMs));
}

export function endOf(clip: Clip): number {
  return clip.startMs + clip.samples.length / SAMPLES_PER_MS;
}

/** The part of `clip` between two times, sharing its memory. */
export function excerpt(clip: Clip, fromMs: number, toMs: number): Clip {
  const startMs = Math.max(fromMs, clip.startMs);
  const indexAt = (ms: number) => Math.max(0, Math.round((ms - clip.startMs) * SAMPLES_PER_MS));
  return { startMs, samples: clip.samples.subarray(indexAt(startMs), indexAt(toMs)) };
}

/** The item with the highest score, and that score. */
export function best<T>(items: Iterable<T>, scoreOf: (item: T) => number): { item: T; score: number } | undefined {
  let found: { item: T; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!found || score > found.score) found = { item, score };
  }
  return found;
}
