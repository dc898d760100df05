import type { Viewer } from "../../contract/access.ts";
import type { SpeakerRow } from "../../contract/operations/speakers.ts";
import type { Database } from "../../store/database.ts";
import type { SessionRef } from "../sessions.ts";
import { visibleTo } from "../visibility.ts";
import { fold, isName, speakersOf } from "./labels.ts";

/** The names that have a voiceprint. A client learns only of those taken from sessions that it sees. */
function rememberedNames(database: Database, viewer: Viewer): string[] {
  if (viewer === "owner") return database.sql<string>("SELECT name FROM people").pluck().all();
  const { sql, params } = visibleTo(viewer);
  return database
    .sql<string>(
      `SELECT DISTINCT p.label FROM voiceprints v JOIN session_speakers p ON p.key = v.speaker_key
       JOIN sessions s ON s.key = p.session_key WHERE p.segment_count > 0 AND ${sql}`,
    )
    .pluck()
    .all(...params);
}

/** Every speaker of one session, the most talkative first. */
export function listSessionSpeakers(database: Database, viewer: Viewer, session: SessionRef): SpeakerRow[] {
  const remembered = new Set(rememberedNames(database, viewer).map(fold));
  return speakersOf(database, session)
    .filter((speaker) => speaker.segmentCount > 0)
    .map(({ label, talkMs }) => ({
      name: label,
      sessionCount: 1,
      talkSeconds: Math.round(talkMs / 1000),
      hasVoiceprint: remembered.has(fold(label)),
    }));
}

/** The named people of the sessions that `viewer` sees, the most talkative first. */
export function listPeople(database: Database, viewer: Viewer): SpeakerRow[] {
  const { sql, params } = visibleTo(viewer);
  const labels = database
    .sql<{ name: string; sessionCount: number; talkSeconds: number }>(
      `SELECT p.label AS name, count(*) AS sessionCount, (sum(p.talk_ms) + 500) / 1000 AS talkSeconds
       FROM session_speakers p JOIN sessions s ON s.key = p.session_key
       WHERE p.segment_count > 0 AND ${sql} GROUP BY p.label ORDER BY sessionCount DESC, name`,
    )
    .all(...params)
    .filter(({ name }) => isName(name));
  const remembered = rememberedNames(database, viewer).map((name) => ({ name, hasVoiceprint: true }));

  const people = new Map<string, SpeakerRow>();
  for (const entry of [...labels, ...remembered]) {
    const part = { sessionCount: 0, talkSeconds: 0, hasVoiceprint: false, ...entry };
    const sum = people.get(fold(part.name));
    people.set(fold(part.name), {
      name: sum?.name ?? part.name,
      sessionCount: part.sessionCount + (sum?.sessionCount ?? 0),
      talkSeconds: part.talkSeconds + (sum?.talkSeconds ?? 0),
      hasVoiceprint: part.hasVoiceprint,
    });
  }
  return [...people.values()].sort((a, b) => b.talkSeconds - a.talkSeconds);
}
