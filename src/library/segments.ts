import { ProductError } from "../contract/errors.ts";
import type { Segment } from "../contract/fields.ts";
import type { SegmentSelection } from "../contract/operations/sessions.ts";
import type { Database } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import { announce, type SessionRef } from "./sessions.ts";
import { type Condition, speakerMatches } from "./visibility.ts";

export type NewSegment = Omit<Segment, "segment" | "speaker"> & { speakerKey: number };

/** The session's speaker with this label, made if there is none. */
export function speakerKeyFor(store: Store, session: SessionRef, label: string): number {
  const find = store.sql<number>("SELECT key FROM session_speakers WHERE session_key = ? AND label = ?").pluck();
  const add = store.sql("INSERT INTO session_speakers (session_key, label) VALUES (?, ?)");
  return find.get(session.key, label) ?? Number(add.run(session.key, label).lastInsertRowid);
}

/** Numbers the segments after those that the session has. Callers may wrap it in a larger transaction. */
export function appendSegments(store: Store, session: SessionRef, segments: NewSegment[]): void {
  if (segments.length === 0) return;
  store.transaction(() => {
    const last = store
      .sql<number>("UPDATE sessions SET segment_count = segment_count + ? WHERE key = ? RETURNING segment_count")
      .pluck()
      .get(segments.length, session.key) as number;
    const insert = store.sql(
      "INSERT INTO segments (session_key, segment, start_ms, end_ms, source, speaker_key, text) VALUES (?, ?, ?, ?, ?, ?, ?)",
    );
    let number = last - segments.length;
    for (const { startMs, endMs, source, speakerKey, text } of segments) {
      insert.run(session.key, ++number, Math.round(startMs), Math.round(endMs), source, speakerKey, text);
    }
  });
  announce(store, "segments", session);
}

function matching(sessionKey: number, { fromSeconds, toSeconds, speaker }: SegmentSelection): Condition {
  const clauses: [string, string | number | undefined][] = [
    ["g.session_key = ?", sessionKey],
    ["g.end_ms >= ? * 1000", fromSeconds],
    // `at` is shown in whole seconds, so the last second counts whole.
    ["g.start_ms / 1000 <= ?", toSeconds],
    [speakerMatches("p.label"), speaker],
  ];
  const given = clauses.filter(([, value]) => value !== undefined);
  return {
    sql: `FROM segments g JOIN session_speakers p ON p.key = g.speaker_key WHERE ${given.map(([sql]) => sql).join(" AND ")}`,
    params: given.map(([, value]) => value as string | number),
  };
}

export function readSegments(database: Database, sessionKey: number, selection: SegmentSelection = {}): Segment[] {
  const { sql, params } = matching(sessionKey, selection);
  return database
    .sql<Segment>(
      `SELECT g.segment, g.start_ms AS startMs, g.end_ms AS endMs, g.source, p.label AS speaker, g.text
       ${sql} AND g.segment >= ? ORDER BY g.segment LIMIT ?`,
    )
    .all(...params, selection.sinceSegment ?? 1, selection.limit ?? -1);
}

/** How many segments pass the selection's filters, on all pages together. */
export function countSegments(database: Database, sessionKey: number, selection: SegmentSelection): number {
  const { sql, params } = matching(sessionKey, selection);
  return database
    .sql<number>(`SELECT count(*) ${sql}`)
    .pluck()
    .get(...params) as number;
}

export function requireSegment(database: Database, session: SessionRef, segment: number): void {
  if (database.sql("SELECT 1 FROM segments WHERE session_key = ? AND segment = ?").get(session.key, segment)) return;
  throw new ProductError("not_found", `The session has no segment ${segment}. Take the number from its transcript.`);
}

export function correctSegment(store: Store, session: SessionRef, segment: number, text: string): void {
  requireSegment(store, session, segment);
  store.sql("UPDATE segments SET text = ? WHERE session_key = ? AND segment = ?").run(text, session.key, segment);
  announce(store, "session", session);
}
