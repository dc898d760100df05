import type { Viewer } from "../contract/access.ts";
import { localIso } from "../contract/dates.ts";
import type { SessionRow } from "../contract/fields.ts";
import { isDamage } from "../platform/failures.ts";
import type { Database } from "../store/database.ts";
import { type Session, sessionByKey, tagsOf } from "./sessions.ts";
import { type SessionFilters, visibleTo } from "./visibility.ts";

export function sessionRow(database: Database, session: Session): SessionRow {
  const isActive = session.state === "recording";
  const speakers = database
    .sql<SessionRow["speakers"][number]>(
      `SELECT label AS name, (talk_ms + 500) / 1000 AS talkSeconds FROM session_speakers
       WHERE session_key = ? AND segment_count > 0 ORDER BY talk_ms DESC, key`,
    )
    .all(session.key);
  return {
    sessionId: session.id,
    title: session.title,
    startedAt: localIso(session.startedAtMs),
    endedAt: isActive ? undefined : localIso(session.startedAtMs + session.durationMs),
    durationSeconds: Math.round(session.durationMs / 1000),
    speakers,
    tags: tagsOf(database, session),
    hasAudio: session.hasAudio === 1,
    isActive,
    private: session.private === 1 || undefined,
  };
}

/** The row as it stands now, or `undefined` when the session is gone or cannot be read. */
export function readableRow(database: Database, key: number): SessionRow | undefined {
  try {
    const session = sessionByKey(database, key);
    return session && sessionRow(database, session);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

export interface SessionList {
  totalCount: number;
  unavailableSessionCount: number;
  hasMore: boolean;
  sessions: SessionRow[];
}

export function listSessions(
  database: Database,
  viewer: Viewer,
  { limit, offset, ...filters }: SessionFilters & { limit: number; offset: number },
): SessionList {
  const { sql, params } = visibleTo(viewer, filters);
  const { stored, damaged } = database
    .sql(`SELECT count(*) AS stored, total(s.damaged) AS damaged FROM sessions s WHERE ${sql}`)
    .get(...params) as { stored: number; damaged: number };
  const keys = database
    .sql<number>(
      `SELECT s.key FROM sessions s WHERE ${sql} AND s.damaged = 0 ORDER BY s.started_at_ms DESC, s.key DESC LIMIT ? OFFSET ?`,
    )
    .pluck()
    .all(...params, limit, offset);
  const sessions = keys.flatMap((key) => readableRow(database, key) ?? []);
  const unavailableSessionCount = damaged + keys.length - sessions.length;
  return {
    totalCount: stored - unavailableSessionCount,
    hasMore: offset + keys.length < stored - damaged,
    unavailableSessionCount,
    sessions,
  };
}
