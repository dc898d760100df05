import type { Source } from "../../contract/audio.ts";
import type { SpeakerModelFiles } from "../speakers/models.ts";
import type { SpokenSegment, TranscriptionJob } from "../transcription.ts";

/** A model on disk, and how to run it. */
export interface EngineSpec {
  format: "onnx" | "ggml";
  path: string;
  gpu: boolean;
}

export interface Passage {
  source: Source;
  startMs: number;
  endMs: number;
}

/** A passage is cut a little differently when its track is read from another point. */
export function isSamePassage(known: Passage, found: Passage): boolean {
  const middleMs = (known.startMs + known.endMs) / 2;
  return known.source === found.source && found.startMs <= middleMs && middleMs < found.endMs;
}

export interface JobPlan extends Pick<TranscriptionJob, "mode" | "languages" | "vocabulary" | "speakers"> {
  tracks: { source: Source; fromMs: number }[];
  wantsDrafts: boolean;
  speakerFiles?: SpeakerModelFiles;
  /** Passages that crashed the recogniser again and again. They are marked and not tried. */
  hopeless: Passage[];
}

export type Heard = Parameters<NonNullable<TranscriptionJob["onHeard"]>>[1];

export type JobCommand =
  | { type: "start"; plan: JobPlan }
  | { type: "audio"; source: Source; pcm: Int16Array }
  | { type: "end"; source: Source }
  | { type: "cancel" };

export type JobReport =
  | { type: "settled"; source: Source; settledMs: number; segments: SpokenSegment[] }
  | { type: "unconfirmed"; source: Source; segment?: SpokenSegment }
  | { type: "heard"; source: Source; heard: Heard }
  /** Sent only after a crash, before each passage, so that the next crash has a known cause. */
  | { type: "attempt"; passage: Passage }
  | { type: "done" };

export type Command =
  | { type: "load"; spec: EngineSpec; afterCrash: boolean }
  /** Whether a recording is being transcribed, here or in another model's process. */
  | { type: "live"; isLive: boolean }
  | (JobCommand & { jobId: number });

export type Report =
  { type: "loaded"; backend: string } | { type: "unloadable"; reason: string } | (JobReport & { jobId: number });
