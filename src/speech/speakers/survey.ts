import { clusterPieces } from "./clustering.ts";
import type { SpeakerModels } from "./models.ts";
import { findPieces, type Piece } from "./pieces.ts";
import { best, type Span, sharedMs } from "./span.ts";
import type { Voiceprint } from "./voiceprint.ts";
import type { Window } from "./windows.ts";

export interface FoundVoice {
  print: Voiceprint;
  /** When it speaks. Turns of different voices may overlap. */
  turns: Span[];
}

/** Far more than one window holds. */
const RECENT_PIECES = 100;

/** Hears one source window by window, then says who spoke when in the light of all of it. */
export class VoiceSurvey {
  private readonly pieces: Piece[] = [];

  constructor(private readonly models: SpeakerModels) {}

  async hear(window: Window): Promise<void> {
    this.pieces.push(...(await findPieces(this.models, window, this.pieces.slice(-RECENT_PIECES))));
  }

  /** The most talkative first. */
  voices(count?: number): FoundVoice[] {
    return clusterPieces(this.pieces, count).map(({ print, pieces }) => ({
      print,
      turns: pieces.map(({ startMs, endMs }) => ({ startMs, endMs })),
    }));
  }
}

/** For each of `segments`, which are in order, the index of the voice that says most of it, or else of the last. */
export function voiceOfEach(segments: Span[], voices: FoundVoice[]): number[] {
  const turns = voices
    .flatMap((found, voice) => found.turns.map((turn) => ({ ...turn, voice })))
    .sort((a, b) => a.startMs - b.startMs);
  let first = 0;
  let voice = turns[0]?.voice ?? 0;
  return segments.map((segment) => {
    while (first < turns.length && turns[first].endMs <= segment.startMs) first++;
    const talkMs = new Map<number, number>();
    for (let at = first; at < turns.length && turns[at].startMs < segment.endMs; at++) {
      talkMs.set(turns[at].voice, (talkMs.get(turns[at].voice) ?? 0) + sharedMs(turns[at], segment));
    }
    voice = best(talkMs, ([, ms]) => ms)?.item[0] ?? voice;
    return voice;
  });
}
