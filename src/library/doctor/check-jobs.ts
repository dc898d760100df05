import { setImmediate as yieldThread } from "node:timers/promises";
import { scanTrack } from "../../store/audio/reader.ts";
import { tracksOf } from "../../store/audio/tracks.ts";
import { Database } from "../../store/database.ts";
import { mendPages } from "../../store/pages/mend.ts";
import type { PageFile } from "../../store/pages/page-file.ts";
import { databasePath } from "../../store/store.ts";
import { readComments } from "../comments.ts";
import type { Job } from "../jobs/job.ts";
import { readSegments } from "../segments.ts";
import { sessionRow } from "../session-rows.ts";
import { type SessionRef, sessionByKey } from "../sessions.ts";
import { unlessDamaged } from "./damage.ts";

export interface LibraryFiles {
  folder: string;
  pages: PageFile;
}

export interface DatabaseReport {
  mendedPages: number;
  isSound: boolean;
  unreadableKeys: number[];
}

function isReadable(database: Database, key: number): boolean {
  const read = (): boolean => {
    const session = sessionByKey(database, key);
    if (!session) return false;
    sessionRow(database, session);
    readComments(database, session);
    readSegments(database, key);
    return true;
  };
  return unlessDamaged(read) ?? false;
}

const openReader = ({ folder, pages }: LibraryFiles): Database =>
  new Database(databasePath(folder), pages.key, { readonly: true });

/** The file must be frozen or closed. */
export async function checkDatabase(files: LibraryFiles, job: Job): Promise<DatabaseReport> {
  const { mendedPages } = await mendPages(files.pages, job);
  const database = unlessDamaged(() => openReader(files));
  if (!database) return { mendedPages, isSound: false, unreadableKeys: [] };
  try {
    // A damaged page that is free, or that the log replaces, does no harm, so SQLite has the last word.
    const isSound = unlessDamaged(() => database.connection.pragma("quick_check(1)", { simple: true })) === "ok";
    const keys = isSound ? [] : unlessDamaged(() => database.sql<number>("SELECT key FROM sessions").pluck().all());
    return { mendedPages, isSound, unreadableKeys: (keys ?? []).filter((key) => !isReadable(database, key)) };
  } finally {
    database.close();
  }
}

export interface AudioReport {
  checkedCount: number;
  damaged: { key: number; damagedMs: number }[];
}

export async function checkAudio(files: LibraryFiles, { signal, onProgress }: Job): Promise<AudioReport> {
  const database = Object.assign(openReader(files), { folder: files.folder });
  try {
    const sessions = database
      .sql<SessionRef>("SELECT key, id FROM sessions WHERE has_audio AND state = 'complete'")
      .all();
    const damaged: AudioReport["damaged"] = [];
    for (const [done, session] of sessions.entries()) {
      await yieldThread();
      signal.throwIfAborted();
      onProgress({ label: "Checking audio", done, total: sessions.length, unit: "items" });
      const scans = await Promise.all(tracksOf(database, session).map(scanTrack));
      const damagedMs = Math.max(0, ...scans.map((scan) => scan.damagedMs));
      if (damagedMs > 0) damaged.push({ key: session.key, damagedMs });
    }
    return { checkedCount: sessions.length, damaged };
  } finally {
    database.close();
  }
}
