import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { joinSamples, toFloat } from "../samples.ts";
import type { Track } from "../transcription.ts";
import { type Clip, endOf, excerpt, type Span } from "./span.ts";

/** Audio for one run of the turn model. What lies outside `within` is only context. */
export interface Window extends Clip {
  within: Span[];
}

/** The turn model was trained on windows of this length. */
const WINDOW_MS = 10_000;
/** It needs to hear this much of what follows a moment to judge it. */
export const LOOKAHEAD_MS = 700;
const LOOKBACK_MS = 1300;
/** Across a longer silence, reading again from a later point is cheaper than reading on. */
const LONGEST_SKIP_MS = 20_000;

/** Windows inside `whole` that between them cover every moment of `speech` once. `speech` is in order. */
export function* planWindows(speech: Span[], whole: Span): Generator<Span & { within: Span[] }> {
  let doneMs = whole.startMs;
  for (let next = 0; next < speech.length; ) {
    const fromMs = Math.max(doneMs, speech[next].startMs);
    const endMs = Math.min(whole.endMs, Math.max(whole.startMs, fromMs - LOOKBACK_MS) + WINDOW_MS);
    const untilMs = endMs < whole.endMs ? endMs - LOOKAHEAD_MS : endMs;
    const within: Span[] = [];
    for (; next < speech.length; next++) {
      const wantedMs = Math.min(speech[next].endMs, whole.endMs);
      const part = { startMs: Math.max(doneMs, speech[next].startMs), endMs: Math.min(wantedMs, untilMs) };
      if (part.endMs > part.startMs) {
        within.push(part);
        doneMs = part.endMs;
      }
      if (wantedMs > untilMs) break;
    }
    if (within.length > 0) yield { startMs: Math.max(whole.startMs, endMs - WINDOW_MS), endMs, within };
  }
}

/** Reads the windows that cover `speech`, holding one at a time. Never reads past its end, where a live track waits. */
export async function* readWindows(
  track: Pick<Track, "read">,
  speech: Span[],
  signal: AbortSignal,
): AsyncGenerator<Window> {
  const whole = { startMs: 0, endMs: speech.reduce((endMs, span) => Math.max(endMs, span.endMs), 0) };
  let held: Clip = { startMs: 0, samples: new Float32Array(0) };
  let chunks: AsyncIterator<Int16Array> | undefined;
  try {
    for (const { startMs, endMs, within } of planWindows(speech, whole)) {
      if (!chunks || startMs - endOf(held) > LONGEST_SKIP_MS) {
        await chunks?.return?.();
        held = { startMs: Math.floor(startMs), samples: new Float32Array(0) };
        chunks = track.read(held.startMs, signal)[Symbol.asyncIterator]();
      }
      held = excerpt(held, Math.min(startMs, endOf(held)), endOf(held));
      const parts = [held.samples];
      for (let readMs = endOf(held); readMs < endMs; ) {
        const chunk = await chunks.next();
        if (chunk.done) break;
        parts.push(toFloat(chunk.value));
        readMs += chunk.value.length / SAMPLES_PER_MS;
      }
      held = { startMs: held.startMs, samples: joinSamples(parts) };
      yield { ...excerpt(held, startMs, endMs), within };
    }
  } finally {
    await chunks?.return?.();
  }
}
