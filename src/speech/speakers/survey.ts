import type { KnownVoice } from "../transcription.ts";
import { clusterPieces, type FoundVoice } from "./clustering.ts";
import type { SpeakerModels } from "./models.ts";
import { findPieces, type Piece, SHORTEST_PRINT_MS } from "./pieces.ts";
import { best, excerpt, type Span, sharedMs } from "./span.ts";
import { recognise } from "./voiceprint.ts";
import type { Window } from "./windows.ts";

export interface SurveyQuestion {
  /** In order of time. */
  segments: Span[];
  known: KnownVoice[];
  /** How many people speak, if that is known. */
  count?: number;
}

export interface SurveyResult {
  /** The most talkative first. */
  voices: (FoundVoice & { personKey?: number })[];
  /** For each segment, an index into `voices`. It is `unsure` where that would put a name on a guess. */
  voiceOfSegment: (number | "unsure" | "unheard")[];
}

/** Far more than one window holds. */
const RECENT_PIECES = 100;

/** Hears one source window by window, then says who spoke when in the light of all of it. */
export class VoiceSurvey {
  private readonly pieces: Piece[] = [];

  constructor(private readonly models: SpeakerModels) {}

  async hear(window: Window): Promise<void> {
    for (const piece of await findPieces(this.models, window, this.pieces.slice(-RECENT_PIECES))) {
      const isBlended = piece.print.speechMs === 0 && piece.endMs - piece.startMs > SHORTEST_PRINT_MS;
      if (isBlended) piece.blend = await this.models.embed(excerpt(window, piece.startMs, piece.endMs).samples);
      this.pieces.push(piece);
    }
  }

  conclude({ segments, known, count }: SurveyQuestion): SurveyResult {
    const comparable = known.filter((voice) => voice.modelHash === this.models.hash);
    const voices = clusterPieces(this.pieces, count).map((it) => ({
      ...it,
      personKey: recognise(it.print, comparable),
    }));
    return { voices, voiceOfSegment: voiceOfEach(segments, voices) };
  }
}

/** Each segment goes to the voice that says most of it. */
function voiceOfEach(segments: Span[], voices: SurveyResult["voices"]): SurveyResult["voiceOfSegment"] {
  const turns = voices
    .flatMap((found, voice) => found.turns.map((turn) => ({ ...turn, voice })))
    .sort((a, b) => a.startMs - b.startMs);
  let first = 0;
  return segments.map((segment) => {
    while (first < turns.length && turns[first].endMs <= segment.startMs) first++;
    const heard: typeof turns = [];
    for (let at = first; at < turns.length && turns[at].startMs < segment.endMs; at++) heard.push(turns[at]);
    const talkMs = (of: number) => heard.reduce((ms, it) => ms + (it.voice === of ? sharedMs(it, segment) : 0), 0);
    const voice = best(heard, (turn) => talkMs(turn.voice))?.item.voice;
    if (voice === undefined) return "unheard";
    const isSure = heard.some((turn) => turn.voice === voice && !turn.isGuess);
    return isSure || voices[voice].personKey === undefined ? voice : "unsure";
  });
}
