import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Source, sources } from "../../contract/audio.ts";
import type { Database } from "../database.ts";
import { newKey } from "../seal.ts";
import { AUDIO_FORMAT, isMissing, type StoredTrack } from "./records.ts";

/** A library's database and the folder that it lies in. A `Store` is one. */
export type AudioStore = Database & { folder: string };
export type SessionName = { key: number; id: string };

const AUDIO_FOLDER = "audio";
const fileOf = (sessionId: string, source: Source): string => join(AUDIO_FOLDER, `${sessionId}.${source}.sealed`);

/** The session's tracks: none once its audio is destroyed. */
export function tracksOf(store: AudioStore, session: SessionName): StoredTrack[] {
  return store
    .sql<Omit<StoredTrack, "sessionId" | "path">>(
      `SELECT source, key, duration_ms AS durationMs, settled_ms AS settledMs
       FROM audio_tracks JOIN audio_keys USING (session_key) WHERE session_key = ? ORDER BY source`,
    )
    .all(session.key)
    .map((row) => ({ ...row, sessionId: session.id, path: join(store.folder, fileOf(session.id, row.source)) }));
}

/** Commits the key before any audio is written, so that whatever reaches the disk can be read after a crash. */
export function createTracks(store: AudioStore, session: SessionName, trackSources: Source[]): StoredTrack[] {
  store.transaction(() => {
    store.sql("INSERT INTO audio_keys VALUES (?, ?)").run(session.key, newKey());
    const add = store.sql("INSERT INTO audio_tracks (session_key, source, format) VALUES (?, ?, ?)");
    for (const source of trackSources) add.run(session.key, source, AUDIO_FORMAT);
    store.sql("UPDATE sessions SET has_audio = 1 WHERE key = ?").run(session.key);
  });
  return tracksOf(store, session);
}

export interface FinishedTrack {
  source: Source;
  durationMs: number;
  peaks: Uint8Array;
}

/** Call it only when the file is whole on disk. It does nothing if the audio was destroyed meanwhile. */
export function finishTrack(
  store: AudioStore,
  session: SessionName,
  { source, durationMs, peaks }: FinishedTrack,
): void {
  store.transaction(() => {
    const finish = store.sql("UPDATE audio_tracks SET duration_ms = ? WHERE session_key = ? AND source = ?");
    if (finish.run(durationMs, session.key, source).changes === 0) return;
    store.sql("REPLACE INTO audio_peaks VALUES (?, ?, ?)").run(session.key, source, peaks);
  });
}

export function settleTrack(store: AudioStore, session: SessionName, source: Source, settledMs: number): void {
  store
    .sql("UPDATE audio_tracks SET settled_ms = ? WHERE session_key = ? AND source = ?")
    .run(Math.round(settledMs), session.key, source);
}

/** Destroys the key, as deleting the session does. It may be part of a larger transaction; sweep afterwards. */
export function destroyAudio(store: AudioStore, session: SessionName): void {
  store.transaction(() => {
    store.sql("DELETE FROM audio_keys WHERE session_key = ?").run(session.key);
    store.sql("UPDATE sessions SET has_audio = 0 WHERE key = ?").run(session.key);
  });
}

/** Every track's file, relative to the library's folder. A file only ever grows at its end. */
export function audioFiles(database: Database): { sessionId: string; file: string; isFinished: boolean }[] {
  return database
    .sql<{ id: string; source: Source; durationMs: number | null }>(
      "SELECT s.id, t.source, t.duration_ms AS durationMs FROM audio_tracks t JOIN sessions s ON s.key = t.session_key",
    )
    .all()
    .map(({ id, source, durationMs }) => ({
      sessionId: id,
      file: fileOf(id, source),
      isFinished: durationMs !== null,
    }));
}

/** Removes the files whose key is gone: those of one session, or else of all. */
export async function sweepAudio(store: AudioStore, sessionId?: string): Promise<void> {
  // Listing comes first: a file is made after its row, so a new recording is never taken for an orphan.
  const found = sessionId === undefined ? await listFiles(store) : sources.map((source) => fileOf(sessionId, source));
  const wanted = new Set(audioFiles(store).map(({ file }) => file));
  for (const file of found) if (!wanted.has(file)) await rm(join(store.folder, file), { force: true });
}

async function listFiles({ folder }: AudioStore): Promise<string[]> {
  const names = await readdir(join(folder, AUDIO_FOLDER)).catch((error) =>
    isMissing(error) ? [] : Promise.reject(error),
  );
  return names.filter((name) => name.endsWith(".sealed")).map((name) => join(AUDIO_FOLDER, name));
}
