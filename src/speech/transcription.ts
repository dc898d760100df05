import type { Source } from "../contract/audio.ts";

/** One source's audio on the session's time line. */
export interface Track {
  source: Source;
  /** Everything before this is transcribed already. */
  settledMs: number;
  /**
   * Gapless audio from `fromMs` to the track's end; a live track waits for more.
   * The consumer pulls at its own pace, and reads again from an earlier point after a crash.
   */
  read(fromMs: number, signal: AbortSignal): AsyncIterable<Int16Array>;
}

export interface SpokenSegment {
  source: Source;
  startMs: number;
  endMs: number;
  text: string;
  /** Tells voices apart within the session. Absent without a speaker model. */
  voice?: HeardVoice;
  /** Recognition kept failing here, and `text` is a marker that says so. */
  failed?: boolean;
}

export interface HeardVoice {
  id: number;
  /** The `KnownVoice` that it surely is. */
  personKey?: number;
}

export interface KnownVoice {
  personKey: number;
  modelHash: string;
  voiceprint: Float32Array;
}

export interface TranscriptionJob {
  /** A live job takes precedence: file jobs wait while it needs the processor. */
  mode: "live" | "file";
  tracks: Track[];
  /** Overrides the owner's choice of model. */
  model?: string;
  /** Languages that may be spoken, as ISO 639-1 codes. Empty allows any. */
  languages: string[];
  vocabulary: string[];
  speakers: { known: KnownVoice[]; count?: number; firstVoiceId: number };
  signal: AbortSignal;
  /**
   * `source` is final up to `settledMs`. Also called without segments as silence passes.
   * Storing both in one transaction makes a resumed job neither lose nor repeat a word.
   */
  onSettled(source: Source, settledMs: number, segments: SpokenSegment[]): void;
  /** The source's text that may still change, or `undefined` when there is none. */
  onUnconfirmed?(source: Source, segment: SpokenSegment | undefined): void;
  /** Voice detection has heard `source` up to `heardMs`. `waitingMs` is how far behind that the oldest unsettled passage ended. */
  onHeard?(source: Source, heard: { heardMs: number; speaking: boolean; waitingMs: number }): void;
}
