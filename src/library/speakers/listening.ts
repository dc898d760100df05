import type { Source } from "../../contract/audio.ts";
import type { SpeakerModelFiles } from "../../speech/speakers/models.ts";
import { best } from "../../speech/speakers/span.ts";
import type { SurveyQuestion, SurveyResult } from "../../speech/speakers/survey.ts";
import { surveyInChild } from "../../speech/speakers/survey-process.ts";
import { tuning } from "../../speech/speakers/tuning.ts";
import { readTrack } from "../../store/audio/reader.ts";
import { tracksOf } from "../../store/audio/tracks.ts";
import type { Store } from "../../store/store.ts";
import type { SessionRef } from "../sessions.ts";
import { fold, isName, speakersOf } from "./labels.ts";
import { groupsOf, type PlacedSegment, placedSegments, type VoiceGroup } from "./relabel.ts";
import { isVoiceprintCurrent, knownVoices, saveVoiceprint } from "./voiceprints.ts";

/** What listening to a session's stored audio takes. */
export interface Listening {
  store: Store;
  session: SessionRef;
  files: SpeakerModelFiles;
  signal: AbortSignal;
}

/** A voiceprint gains nothing from more speech than this. */
const ENOUGH_SPEECH_MS = 60_000;

const lengthOf = (segment: PlacedSegment): number => segment.endMs - segment.startMs;

async function survey(listening: Listening, source: Source, question: SurveyQuestion): Promise<SurveyResult> {
  const { store, session, files, signal } = listening;
  const track = tracksOf(store, session).find((stored) => stored.source === source);
  if (!track) return { voices: [], voiceOfSegment: [] };
  return surveyInChild({ files, track: { read: (fromMs) => readTrack(track, fromMs) }, signal, ...question });
}

/** The pass: hears each source whole, and groups its segments by voice. */
export async function findVoiceGroups(listening: Listening, count?: number): Promise<VoiceGroup[]> {
  const { store, session } = listening;
  const placed = placedSegments(store, session);
  const groups: VoiceGroup[] = [];
  for (const source of new Set(placed.map((segment) => segment.source))) {
    const segments = placed.filter((segment) => segment.source === source);
    groups.push(...groupsOf(segments, await survey(listening, source, { segments, known: knownVoices(store), count })));
  }
  return groups;
}

/** The longest segments of the source on which a speaker says most, in order of time. */
function sampleOf(segments: PlacedSegment[]): PlacedSegment[] {
  const talkMs = (source: Source) => segments.reduce((ms, it) => ms + (it.source === source ? lengthOf(it) : 0), 0);
  const source = best(new Set(segments.map((segment) => segment.source)), talkMs)?.item;
  const sample: PlacedSegment[] = [];
  let sampleMs = 0;
  for (const segment of segments.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    if (segment.source !== source || sampleMs >= ENOUGH_SPEECH_MS) continue;
    sample.push(segment);
    sampleMs += lengthOf(segment);
  }
  return sample.sort((a, b) => a.startMs - b.startMs);
}

/** Takes the voiceprint of a speaker whom the owner has named. Of anyone else, none is kept. */
export async function enrol(listening: Listening, speakerKey: number): Promise<void> {
  const { store, session, files } = listening;
  const named = () =>
    speakersOf(store, session).find(
      ({ key, origin, label, segmentCount }) =>
        key === speakerKey && origin === "owner" && isName(label) && segmentCount > 0,
    );
  const speaker = named();
  const sample = sampleOf(placedSegments(store, session).filter((segment) => segment.speakerKey === speakerKey));
  if (!speaker || sample.length === 0 || isVoiceprintCurrent(store, speaker, files.hash)) return;

  const { voices } = await survey(listening, sample[0].source, { segments: sample, known: [] });
  const prints = voices.map((voice) => voice.print);
  // Others may be heard in these segments. A label that covers several people is nobody's voice.
  const heardMs = prints.reduce((ms, print) => ms + print.speechMs, 0);
  const print = prints.find(({ speechMs }) => speechMs >= Math.max(tuning.enrolAfterMs, heardMs * tuning.enrolShare));
  // The name may have been changed or forgotten meanwhile.
  if (print && fold(named()?.label ?? "") === fold(speaker.label)) {
    store.transaction(() => saveVoiceprint(store, speaker, print, files.hash));
  }
}
