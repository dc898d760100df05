import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { openSilero } from "../../src/speech/child/open.ts";
import { pacing, Segmenter } from "../../src/speech/child/segmenter.ts";
import { FRAME_SAMPLES, VoiceDetector } from "../../src/speech/child/voice-detector.ts";
import { toFloat } from "../../src/speech/samples.ts";
import type { SpeakerModels } from "../../src/speech/speakers/models.ts";
import type { Span } from "../../src/speech/speakers/span.ts";
import { VoiceSurvey } from "../../src/speech/speakers/survey.ts";
import { SpeakerTracker } from "../../src/speech/speakers/tracker.ts";
import { readWindows } from "../../src/speech/speakers/windows.ts";
import type { KnownVoice } from "../../src/speech/transcription.ts";
import type { Labelled } from "./scores.ts";

const HEARD_EVERY_MS = 100;

export function trackOf(samples: Int16Array) {
  return {
    async *read(fromMs: number) {
      for (let at = fromMs * SAMPLES_PER_MS; at < samples.length; at += 16_000) yield samples.subarray(at, at + 16_000);
    },
  };
}

const silero = await openSilero();

/** Cuts audio into passages of speech, as a recording does. */
export async function passagesOf(samples: Int16Array): Promise<Span[]> {
  const segmenter = new Segmenter(0, pacing.live);
  const audio = toFloat(samples.subarray(0, samples.length - (samples.length % FRAME_SAMPLES)));
  const frames = await new VoiceDetector(silero).hear(audio);
  return [...frames.map((frame) => segmenter.push(frame)), segmenter.flush()].flatMap((passage) => passage ?? []);
}

/** Labels the passages in order, hearing each grow as a recording does. */
export async function labelLive(
  models: SpeakerModels,
  samples: Int16Array,
  passages: Span[],
  known: KnownVoice[] = [],
) {
  const tracker = new SpeakerTracker(models, { known, firstVoiceId: 1 });
  const segments: (Labelled & { personKey?: number })[] = [];
  for (const { startMs, endMs } of passages) {
    const audio = toFloat(samples.subarray(startMs * SAMPLES_PER_MS, endMs * SAMPLES_PER_MS));
    const passage = tracker.passage("M", startMs);
    for (let heardMs = 0; heardMs < endMs - startMs; heardMs += HEARD_EVERY_MS) {
      await passage.hear(audio.subarray(0, heardMs * SAMPLES_PER_MS));
    }
    for (const turn of await passage.turns(audio)) {
      const voice = turn.voice();
      segments.push({ startMs: turn.startMs, endMs: turn.endMs, speaker: `${voice?.id}`, personKey: voice?.personKey });
    }
  }
  return segments;
}

/** The pass after the stop: the turns that it hears, and the segments with their new labels. */
export async function labelAfter(
  models: SpeakerModels,
  samples: Int16Array,
  segments: Span[],
  known: KnownVoice[] = [],
) {
  const survey = new VoiceSurvey(models);
  for await (const window of readWindows(trackOf(samples), segments, new AbortController().signal)) {
    await survey.hear(window);
  }
  const { voices, voiceOfSegment } = survey.conclude({ segments, known });
  return {
    voices,
    turns: voices.flatMap((voice, at) => voice.turns.map((turn) => ({ ...turn, speaker: `${at}` }))),
    segments: segments.map((segment, at) => ({
      ...segment,
      speaker: `${voiceOfSegment[at]}`,
      personKey: voices[voiceOfSegment[at] ?? -1]?.personKey,
    })),
  };
}
