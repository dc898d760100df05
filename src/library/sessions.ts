import { randomBytes, randomInt } from "node:crypto";
import type { Viewer } from "../contract/access.ts";
import { ProductError } from "../contract/errors.ts";
import type { Database } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import { visibleTo } from "./visibility.ts";

export interface Session {
  key: number;
  id: string;
  kind: "recording" | "import";
  state: "importing" | "recording" | "transcribing" | "complete";
  title: string;
  startedAtMs: number;
  durationMs: number;
  language: string | null;
  epoch: number;
  segmentCount: number;
  hasAudio: 0 | 1;
  private: 0 | 1;
  damaged: 0 | 1;
  contentHash: string | null;
}

const columns: Record<keyof Session, string> = {
  key: "key",
  id: "id",
  kind: "kind",
  state: "state",
  title: "title",
  startedAtMs: "started_at_ms",
  durationMs: "duration_ms",
  language: "language",
  epoch: "epoch",
  segmentCount: "segment_count",
  hasAudio: "has_audio",
  private: "private",
  damaged: "damaged",
  contentHash: "content_hash",
};

/** Selects `Session` rows from `sessions AS s`; add a WHERE clause. */
export const selectSessions = `SELECT ${Object.entries(columns)
  .map(([field, column]) => `s.${column} AS "${field}"`)
  .join(", ")} FROM sessions s`;

/** Random, so that one session's cursor does not fit another, and so that it counts no hidden sessions. */
export function newEpoch(): number {
  return randomInt(1, 1_000_000);
}

export type NewSession = Pick<Session, "kind" | "state" | "title" | "startedAtMs"> &
  Partial<Omit<Session, "key" | "id">>;

export function createSession(store: Store, fields: NewSession): Session {
  const given = Object.entries({ id: randomBytes(6).toString("hex"), epoch: newEpoch(), ...fields }).filter(isGiven);
  const names = given.map(([field]) => columns[field as keyof Session]);
  const { lastInsertRowid } = store
    .sql(`INSERT INTO sessions (${names}) VALUES (${names.map(() => "?")})`)
    .run(given.map(([, value]) => value));
  const session = sessionByKey(store, Number(lastInsertRowid)) as Session;
  announce(store, "session", session);
  return session;
}

export function updateSession(store: Store, session: SessionRef, change: Partial<Omit<Session, "key" | "id">>): void {
  const given = Object.entries(change).filter(isGiven);
  if (given.length === 0) return;
  const assignments = given.map(([field]) => `${columns[field as keyof Session]} = ?`);
  store.sql(`UPDATE sessions SET ${assignments} WHERE key = ?`).run(...given.map(([, value]) => value), session.key);
  announce(store, "session", session);
}

const isGiven = ([, value]: [string, unknown]): boolean => value !== undefined;

export type SessionRef = Pick<Session, "key" | "id">;

/** Tells listeners of a change, once the caller's transaction has ended. */
export function announce(store: Store, type: "session" | "segments", session: SessionRef): void {
  queueMicrotask(() => store.events.emit({ type, sessionId: session.id }));
}

export function sessionByKey(database: Database, key: number): Session | undefined {
  return database.sql<Session>(`${selectSessions} WHERE s.key = ?`).get(key);
}

export function findSession(database: Database, viewer: Viewer, id: string): Session | undefined {
  const visible = visibleTo(viewer);
  return database.sql<Session>(`${selectSessions} WHERE s.id = ? AND ${visible.sql}`).get(id, ...visible.params);
}

/** A hidden session fails exactly as one that never existed. */
export function requireSession(database: Database, viewer: Viewer, id: string): Session {
  const session = findSession(database, viewer, id);
  if (session) return session;
  throw new ProductError("not_found", "No session has that id. List or search the sessions to find the right one.");
}

export function tagsOf(database: Database, session: SessionRef): string[] {
  return database.sql<string>("SELECT tag FROM tags WHERE session_key = ?").pluck().all(session.key);
}

export function setTags(store: Store, session: SessionRef, tags: string[]): void {
  store.transaction(() => {
    store.sql("DELETE FROM tags WHERE session_key = ?").run(session.key);
    for (const tag of new Set(tags)) store.sql("INSERT INTO tags VALUES (?, ?)").run(session.key, tag);
  });
  announce(store, "session", session);
}

export function listTags(database: Database): { tag: string; sessionCount: number }[] {
  return database
    .sql<{ tag: string; sessionCount: number }>("SELECT tag, count(*) AS sessionCount FROM tags GROUP BY tag")
    .all();
}
