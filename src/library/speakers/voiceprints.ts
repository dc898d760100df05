import { combine, type Voiceprint } from "../../speech/speakers/voiceprint.ts";
import type { KnownVoice } from "../../speech/transcription.ts";
import type { Database } from "../../store/database.ts";
import { fold, type SessionSpeaker } from "./labels.ts";

/** Only the latest count, because voices and microphones change. */
const PRINTS_PER_PERSON = 8;

export function knownVoices(database: Database): KnownVoice[] {
  const rows = database
    .sql<{ personKey: number; modelHash: string; speechMs: number; direction: Buffer }>(
      `SELECT person_key AS personKey, model_hash AS modelHash, speech_ms AS speechMs, direction FROM (
         SELECT *, row_number() OVER (PARTITION BY person_key, model_hash ORDER BY key DESC) AS age FROM voiceprints
       ) WHERE age <= ${PRINTS_PER_PERSON}`,
    )
    .all();
  const people = new Map<string, { personKey: number; modelHash: string; prints: Voiceprint[] }>();
  for (const { personKey, modelHash, speechMs, direction } of rows) {
    const person = people.get(`${personKey} ${modelHash}`) ?? { personKey, modelHash, prints: [] };
    person.prints.push({ speechMs, direction: new Float32Array(new Uint8Array(direction).buffer) });
    people.set(`${personKey} ${modelHash}`, person);
  }
  return [...people.values()].map(({ prints, ...person }) => ({ ...person, voiceprint: combine(prints).direction }));
}

/** `undefined` once the person is forgotten. */
export function nameOfPerson(database: Database, personKey: number | undefined): string | undefined {
  return database
    .sql<string>("SELECT name FROM people WHERE key = ?")
    .pluck()
    .get(personKey ?? null);
}

function personKeyFor(database: Database, name: string): number {
  database.sql("INSERT OR IGNORE INTO people (name, folded_name) VALUES (?, ?)").run(name, fold(name));
  return database.sql<number>("SELECT key FROM people WHERE folded_name = ?").pluck().get(fold(name)) as number;
}

export function hasVoiceprint(database: Database, speakerKey: number): boolean {
  return database.sql("SELECT 1 FROM voiceprints WHERE speaker_key = ?").get(speakerKey) !== undefined;
}

export function isVoiceprintCurrent(database: Database, speaker: SessionSpeaker, modelHash: string): boolean {
  const find = database.sql("SELECT 1 FROM voiceprints WHERE speaker_key = ? AND talk_ms = ? AND model_hash = ?");
  return find.get(speaker.key, speaker.talkMs, modelHash) !== undefined;
}

export function saveVoiceprint(
  database: Database,
  speaker: SessionSpeaker,
  { direction, speechMs }: Voiceprint,
  modelHash: string,
): void {
  const bytes = new Uint8Array(direction.buffer, direction.byteOffset, direction.byteLength);
  database
    .sql(
      `REPLACE INTO voiceprints (person_key, speaker_key, model_hash, speech_ms, talk_ms, direction)
       VALUES (?, ?, ?, ?, ?, ?)`,
    )
    .run(personKeyFor(database, speaker.label), speaker.key, modelHash, Math.round(speechMs), speaker.talkMs, bytes);
}

export function dropVoiceprint(database: Database, speakerKey: number): void {
  database.sql("DELETE FROM voiceprints WHERE speaker_key = ?").run(speakerKey);
  dropPeopleWithoutVoiceprints(database);
}

/** After a correction the voiceprint belongs to the new name, even when the audio is gone. */
export function moveVoiceprint(database: Database, speakerKey: number, to: { key: number; label: string }): void {
  if (!hasVoiceprint(database, speakerKey)) return;
  database
    .sql("UPDATE OR IGNORE voiceprints SET person_key = ?, speaker_key = ? WHERE speaker_key = ?")
    .run(personKeyFor(database, to.label), to.key, speakerKey);
  if (to.key !== speakerKey) dropVoiceprint(database, speakerKey);
  dropPeopleWithoutVoiceprints(database);
}

/** Returns false when nobody of that name has a voiceprint. */
export function renameVoiceprints(database: Database, name: string, newName: string): boolean {
  const key = database.sql<number>("SELECT key FROM people WHERE folded_name = ?").pluck().get(fold(name));
  if (key === undefined) return false;
  // The key stays where it can, because a live recording holds it.
  database.sql("UPDATE OR IGNORE people SET name = ?, folded_name = ? WHERE key = ?").run(newName, fold(newName), key);
  database.sql("UPDATE voiceprints SET person_key = ? WHERE person_key = ?").run(personKeyFor(database, newName), key);
  dropPeopleWithoutVoiceprints(database);
  return true;
}

/** Destroys those of a person's voiceprints whose sessions are deleted. Returns false when there are none. */
export function dropOrphanVoiceprints(database: Database, name: string): boolean {
  const drop = database.sql(
    "DELETE FROM voiceprints WHERE speaker_key IS NULL AND person_key IN (SELECT key FROM people WHERE folded_name = ?)",
  );
  const { changes } = drop.run(fold(name));
  dropPeopleWithoutVoiceprints(database);
  return changes > 0;
}

function dropPeopleWithoutVoiceprints(database: Database): void {
  database.sql("DELETE FROM people WHERE key NOT IN (SELECT person_key FROM voiceprints)").run();
}
