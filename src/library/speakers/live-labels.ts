import { sources } from "../../contract/audio.ts";
import type { SpokenSegment } from "../../speech/transcription.ts";
import type { Database } from "../../store/database.ts";
import type { Store } from "../../store/store.ts";
import { announce, type SessionRef } from "../sessions.ts";
import {
  absorbSpeaker,
  addAnonymousSpeaker,
  findSpeaker,
  makeAnonymous,
  type Origin,
  setLabel,
  sourceLabels,
  sourceSpeakerKey,
} from "./labels.ts";
import { nameOfPerson } from "./voiceprints.ts";

export type Heard = Pick<SpokenSegment, "source" | "voice">;

interface VoiceRow {
  key: number;
  label: string;
  origin: Origin;
  recognisedKey: number | null;
  /** How many voices share the speaker. */
  voiceCount: number;
}

const voiceIdOf = ({ source, voice }: Heard): number => voice?.id ?? -1 - sources.indexOf(source);

function findVoice(database: Database, session: SessionRef, heard: Heard): VoiceRow | undefined {
  return database
    .sql<VoiceRow>(
      `SELECT p.key, p.label, p.origin, v.recognised_key AS recognisedKey,
         (SELECT count(*) FROM session_voices WHERE session_key = v.session_key AND speaker_key = p.key) AS voiceCount
       FROM session_voices v JOIN session_speakers p ON p.key = v.speaker_key
       WHERE v.session_key = ? AND v.voice_id = ?`,
    )
    .get(session.key, voiceIdOf(heard));
}

export function nextVoiceId(database: Database, session: SessionRef): number {
  const last = database.sql<number | null>("SELECT max(voice_id) FROM session_voices WHERE session_key = ?").pluck();
  return Math.max(0, last.get(session.key) ?? 0) + 1;
}

export function dropVoices(database: Database, session: SessionRef): void {
  database.sql("DELETE FROM session_voices WHERE session_key = ?").run(session.key);
}

export function labelOfVoice(database: Database, session: SessionRef, heard: Heard): string {
  return findVoice(database, session, heard)?.label ?? sourceLabels[heard.source];
}

/** Puts a voice's latest verdict on its speaker, and so on what it said before. Returns the speaker's key. */
function applyVerdict(store: Store, session: SessionRef, key: number, name: string | undefined): number {
  announce(store, "session", session);
  const namesake = name === undefined ? undefined : findSpeaker(store, session, name);
  if (name === undefined) makeAnonymous(store, session, key, "voice");
  else if (!namesake) setLabel(store, key, name, "recognised");
  else if (namesake.key !== key) absorbSpeaker(store, session, key, namesake.key);
  return namesake?.key ?? key;
}

/** The speaker of a newly confirmed segment, made or renamed as needed. Call it inside a transaction. */
export function speakerKeyOfVoice(store: Store, session: SessionRef, heard: Heard): number {
  const known = findVoice(store, session, heard);
  const recognisedKey = heard.voice?.personKey ?? null;
  if (known && (known.recognisedKey === recognisedKey || known.origin === "owner")) return known.key;

  let key: number;
  if (heard.voice) {
    key = known?.voiceCount === 1 ? known.key : addAnonymousSpeaker(store, session);
    key = applyVerdict(store, session, key, nameOfPerson(store, heard.voice.personKey));
  } else {
    key = sourceSpeakerKey(store, session, heard.source);
  }
  store.sql("REPLACE INTO session_voices VALUES (?, ?, ?, ?)").run(session.key, voiceIdOf(heard), key, recognisedKey);
  return key;
}
