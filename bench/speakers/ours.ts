import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { appendSegments, readSegments } from "../../src/library/segments.ts";
import { speakerKeyOfVoice } from "../../src/library/speakers/live-labels.ts";
import { groupsOf, placedSegments, relabel } from "../../src/library/speakers/relabel.ts";
import { openSilero } from "../../src/speech/child/open.ts";
import { pacing, Segmenter } from "../../src/speech/child/segmenter.ts";
import { FRAME_SAMPLES, VoiceDetector } from "../../src/speech/child/voice-detector.ts";
import { toFloat } from "../../src/speech/samples.ts";
import type { SpeakerModels } from "../../src/speech/speakers/models.ts";
import type { Span } from "../../src/speech/speakers/span.ts";
import { type SurveyResult, VoiceSurvey } from "../../src/speech/speakers/survey.ts";
import { SpeakerTracker } from "../../src/speech/speakers/tracker.ts";
import { readWindows } from "../../src/speech/speakers/windows.ts";
import type { HeardVoice, KnownVoice } from "../../src/speech/transcription.ts";
import { scratchStore, seedSession } from "../../test/support/library.ts";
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

type LiveSegment = Labelled & { voice?: HeardVoice };

/** Labels the passages in order, hearing each grow as a recording does. Labels are as first delivered. */
export async function labelLive(
  models: SpeakerModels,
  samples: Int16Array,
  passages: Span[],
  known: KnownVoice[] = [],
) {
  const tracker = new SpeakerTracker(models, { known, firstVoiceId: 1 });
  const segments: (LiveSegment & { personKey?: number })[] = [];
  for (const { startMs, endMs } of passages) {
    const audio = toFloat(samples.subarray(startMs * SAMPLES_PER_MS, endMs * SAMPLES_PER_MS));
    const passage = tracker.passage("M", startMs);
    for (let heardMs = 0; heardMs < endMs - startMs; heardMs += HEARD_EVERY_MS) {
      await passage.hear(audio.subarray(0, heardMs * SAMPLES_PER_MS));
    }
    for (const turn of await passage.turns(audio)) {
      const voice = turn.voice();
      segments.push({ ...turn, voice, speaker: `${voice?.id}`, personKey: voice?.personKey });
    }
  }
  return segments;
}

export async function surveyOf(models: SpeakerModels, samples: Int16Array, segments: Span[], known: KnownVoice[] = []) {
  const survey = new VoiceSurvey(models);
  for await (const window of readWindows(trackOf(samples), segments, new AbortController().signal)) {
    await survey.hear(window);
  }
  return survey.conclude({ segments, known });
}

/** The pass after the stop: the turns that it hears, and the segments as a library then labels them. */
export async function labelAfter(
  models: SpeakerModels,
  samples: Int16Array,
  live: LiveSegment[],
  known: KnownVoice[] = [],
) {
  const result = await surveyOf(models, samples, live, known);
  const store = scratchStore();
  const segments = store.transaction(() => {
    const session = seedSession(store);
    for (const { personKey } of known)
      store.sql("INSERT INTO people VALUES (?, ?, ?)").run(personKey, `${personKey}`, `${personKey}`);
    for (const heard of live.map((segment) => ({ ...segment, source: "M" as const, text: "" }))) {
      appendSegments(store, session, [{ ...heard, speakerKey: speakerKeyOfVoice(store, session, heard) }]);
    }
    relabel(store, session, groupsOf(placedSegments(store, session), result));
    return readSegments(store, session.key).map((segment) => ({
      ...segment,
      personKey: +segment.speaker || undefined,
    }));
  });
  store.dispose();
  return { segments, turns: turnsOf(result) };
}

export function turnsOf({ voices }: SurveyResult): Labelled[] {
  return voices.flatMap(({ turns }, at) => turns.map((turn) => ({ ...turn, speaker: `${at}` })));
}
