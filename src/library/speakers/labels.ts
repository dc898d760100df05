import type { Source } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Database } from "../../store/database.ts";
import type { SessionRef } from "../sessions.ts";

/** For speech whose voice is not known. */
export const sourceLabels: Record<Source, string> = { M: "Microphone", S: "System audio", F: "Speaker" };

/** Where a label comes from. What the owner set, only the owner changes. */
export type Origin = "file" | "source" | "voice" | "recognised" | "owner";

export interface SessionSpeaker {
  key: number;
  label: string;
  origin: Origin;
  number: number | null;
  isMerged: 0 | 1;
  talkMs: number;
  segmentCount: number;
}

export const fold = (label: string): string => label.toLowerCase();

/** False for labels that mean someone else in every session, ours and those of other recorders. */
export function isName(label: string): boolean {
  return !/^(microphone|system audio|(unknown )?speaker([ _]?\d+)?)$/i.test(label);
}

/** Also those whose segments have all gone to others. The most talkative come first. */
export function speakersOf(database: Database, session: SessionRef): SessionSpeaker[] {
  return database
    .sql<SessionSpeaker>(
      `SELECT key, label, origin, number, is_merged AS isMerged, talk_ms AS talkMs, segment_count AS segmentCount
       FROM session_speakers WHERE session_key = ? ORDER BY talk_ms DESC, key`,
    )
    .all(session.key);
}

export function findSpeaker(database: Database, session: SessionRef, label: string): SessionSpeaker | undefined {
  const alike = speakersOf(database, session).filter((speaker) => fold(speaker.label) === fold(label));
  return alike.find((speaker) => speaker.label === label) ?? alike[0];
}

export function requireSpeaker(database: Database, session: SessionRef, label: string): SessionSpeaker {
  const speaker = findSpeaker(database, session, label);
  if (speaker?.segmentCount) return speaker;
  throw new ProductError("not_found", `The session has no speaker "${label}". List its speakers to see their labels.`);
}

export function addSpeaker(database: Database, session: SessionRef, label: string, origin: Origin): number {
  const add = database.sql("INSERT INTO session_speakers (session_key, label, origin) VALUES (?, ?, ?)");
  return Number(add.run(session.key, label, origin).lastInsertRowid);
}

export function sourceSpeakerKey(database: Database, session: SessionRef, source: Source): number {
  const label = sourceLabels[source];
  return findSpeaker(database, session, label)?.key ?? addSpeaker(database, session, label, "source");
}

export function setLabel(database: Database, key: number, label: string, origin: Origin): void {
  database.sql("UPDATE session_speakers SET label = ?, origin = ? WHERE key = ?").run(label, origin, key);
}

/** Labels a speaker "Speaker N", with their earlier number if that is still free. */
export function makeAnonymous(database: Database, session: SessionRef, key: number, origin: Origin): void {
  const speakers = speakersOf(database, session);
  const others = speakers.filter((speaker) => speaker.key !== key);
  const isTaken = (n: number) => others.some((other) => other.number === n || fold(other.label) === `speaker ${n}`);
  let number = speakers.find((speaker) => speaker.key === key)?.number ?? 1;
  while (isTaken(number)) number++;
  database.sql("UPDATE session_speakers SET number = ? WHERE key = ?").run(number, key);
  setLabel(database, key, `Speaker ${number}`, origin);
}

export function addAnonymousSpeaker(database: Database, session: SessionRef): number {
  const key = addSpeaker(database, session, "", "voice");
  makeAnonymous(database, session, key, "voice");
  return key;
}

/** Gives `intoKey` all that `key` has said and will say. The emptied speaker keeps its number, and no name. */
export function absorbSpeaker(database: Database, session: SessionRef, key: number, intoKey: number): void {
  for (const table of ["segments", "session_voices"]) {
    database
      .sql(`UPDATE ${table} SET speaker_key = ? WHERE session_key = ? AND speaker_key = ?`)
      .run(intoKey, session.key, key);
  }
  makeAnonymous(database, session, key, "voice");
}
