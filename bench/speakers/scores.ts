import { best, type Span, sharedMs } from "../../src/speech/speakers/span.ts";

export interface Labelled extends Span {
  speaker: string;
}

export const speakersOf = (spans: Labelled[]) => [...new Set(spans.map(({ speaker }) => speaker))];

/** The most that can be gained by pairing each found speaker with at most one true speaker, and no two alike. */
function bestPairing(found: string[], real: string[], gain: (found: string, real: string) => number): number {
  let byTaken = new Array<number>(1 << real.length).fill(0);
  for (const speaker of found) {
    const gains = real.map((other) => gain(speaker, other));
    const before = byTaken;
    byTaken = before.map((total, taken) =>
      Math.max(total, ...gains.map((more, at) => (taken & (1 << at) ? before[taken ^ (1 << at)] + more : 0))),
    );
  }
  return byTaken[byTaken.length - 1];
}

/** The span that holds most of a word, or else the nearest. */
export function spanOfWord<Found extends Span>(word: Span, spans: Found[]): Found | undefined {
  return best(spans, (span) => Math.min(word.endMs, span.endMs) - Math.max(word.startMs, span.startMs))?.item;
}

/** How many `words` lie in a span of the right speaker. */
export function rightWords(words: Labelled[], spans: Labelled[]): number {
  const given = words.map((word) => spanOfWord(word, spans)?.speaker);
  return bestPairing(
    speakersOf(spans),
    speakersOf(words),
    (found, real) => words.filter((word, at) => word.speaker === real && given[at] === found).length,
  );
}

const FRAME_MS = 10;

/** Missed, invented and confused speech, and all true speech. There is no collar, and overlap counts. */
export function diarizationError(reference: Labelled[], turns: Labelled[]): { errorMs: number; speechMs: number } {
  const endMs = Math.max(...[...reference, ...turns].map((span) => span.endMs));
  const frames = Array.from({ length: Math.ceil(endMs / FRAME_MS) }, (_, at) => {
    const frame = { startMs: at * FRAME_MS, endMs: (at + 1) * FRAME_MS };
    const active = (spans: Labelled[]) => speakersOf(spans.filter((span) => sharedMs(span, frame) >= FRAME_MS / 2));
    return { real: active(reference), found: active(turns) };
  });
  const right = bestPairing(
    speakersOf(turns),
    speakersOf(reference),
    (found, real) => frames.filter((frame) => frame.found.includes(found) && frame.real.includes(real)).length,
  );
  const scored = frames.reduce((sum, { real, found }) => sum + Math.max(real.length, found.length), 0);
  const spoken = frames.reduce((sum, { real }) => sum + real.length, 0);
  return { errorMs: (scored - right) * FRAME_MS, speechMs: spoken * FRAME_MS };
}
