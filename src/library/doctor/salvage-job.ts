import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ProductError } from "../../contract/errors.ts";
import { AUDIO_FORMAT } from "../../store/audio/records.ts";
import { Database } from "../../store/database.ts";
import { migrate } from "../../store/migrations.ts";
import { databasePath } from "../../store/store.ts";
import type { Job } from "../jobs/job.ts";
import type { LibraryFiles } from "./check-jobs.ts";
import { carveSegments, copyRows } from "./copy-rows.ts";
import { unlessDamaged } from "./damage.ts";

export interface Losses {
  /** Tables of which some rows could not be read. */
  tables: string[];
  sessions: { id: string; title: string; lostSegments: number }[];
  /** Sessions whose own row was lost, and with it their title and date. */
  untitledCount: number;
}

const SALVAGED_TITLE = "Salvaged session";

/** Text outlives its session's row. It may have been private, so it is now. */
function adoptOrphans(old: Database, fresh: Database): number {
  const orphans = fresh
    .sql<number>(
      "SELECT session_key FROM segments UNION SELECT session_key FROM audio_keys EXCEPT SELECT key FROM sessions",
    )
    .pluck()
    .all();
  // The index of ids is a second copy of them, and the audio's file is named after the id.
  const indexed = unlessDamaged(() =>
    old.sql<[number, string]>("SELECT key, id FROM sessions INDEXED BY sqlite_autoindex_sessions_1").raw().all(),
  );
  const ids = new Map(indexed);
  const add = fresh.sql(
    `INSERT INTO sessions (key, id, kind, state, title, started_at_ms, duration_ms, epoch, segment_count, private)
     SELECT :key, :id, 'import', 'complete', :title, :startedAtMs,
       coalesce(max(end_ms), 0), 1, coalesce(max(segment), 0), 1
     FROM segments WHERE session_key = :key`,
  );
  for (const key of orphans) {
    const arrivedMs = fresh.sql<number>("DELETE FROM arrivals WHERE session_key = ? RETURNING at_ms").pluck().get(key);
    add.run({
      key,
      id: ids.get(key) ?? `salvaged-${key}`,
      title: SALVAGED_TITLE,
      startedAtMs: arrivedMs ?? Date.now(),
    });
  }
  return orphans.length;
}

/** A track's file says all that its row did. Without a row, the file would be swept away. */
function findTracks(folder: string, fresh: Database): void {
  const add = fresh.sql(
    "INSERT OR IGNORE INTO audio_tracks (session_key, source, format) SELECT key, ?, ? FROM sessions WHERE id = ?",
  );
  for (const name of existsSync(join(folder, "audio")) ? readdirSync(join(folder, "audio")) : []) {
    const [id, source] = name.split(".");
    add.run(source ?? "", AUDIO_FORMAT, id);
  }
}

function reconcile(fresh: Database): void {
  fresh.connection.exec(`
    INSERT INTO session_speakers (key, session_key, label)
      SELECT DISTINCT speaker_key, session_key, 'Lost name ' || speaker_key FROM segments
      WHERE speaker_key NOT IN (SELECT key FROM session_speakers);
    UPDATE session_speakers SET talk_ms = 0, segment_count = 0;
    UPDATE session_speakers SET talk_ms = said.ms, segment_count = said.count
      FROM (SELECT speaker_key, sum(end_ms - start_ms) AS ms, count(*) AS count FROM segments GROUP BY 1) said
      WHERE key = said.speaker_key;
  `);
  for (let found = true; found; ) {
    found = false;
    for (const { name } of tablesOf(fresh)) {
      const links = fresh.connection.pragma(`foreign_key_list(${name})`) as {
        table: string;
        from: string;
        seq: number;
        on_delete: string;
      }[];
      for (const { table, from, on_delete } of links.filter(({ seq }) => seq === 0)) {
        const parentKey = fresh.sql<string>("SELECT name FROM pragma_table_info(?) WHERE pk = 1").pluck().get(table);
        const action = on_delete === "SET NULL" ? `UPDATE ${name} SET ${from} = NULL` : `DELETE FROM ${name}`;
        found =
          fresh.sql(`${action} WHERE ${from} NOT IN (SELECT ${parentKey} FROM ${table}) AND ${from} NOT NULL`).run()
            .changes > 0 || found;
      }
    }
  }
  fresh.connection.exec("UPDATE sessions SET damaged = 0, has_audio = key IN (SELECT session_key FROM audio_tracks)");
}

/** In the order made, so that a table's parent comes before it. Triggers refill the search's table of changes. */
function tablesOf(database: Database): { name: string }[] {
  return database
    .sql<{ name: string }>(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name != 'search_changes' ORDER BY rowid",
    )
    .all();
}

/** Writes all that can be read of a closed, damaged library to a new database at `path`. */
export function salvage({ folder, pages, path }: LibraryFiles & { path: string }, { onProgress }: Job): Losses {
  for (const name of readdirSync(folder)) if (join(folder, name).startsWith(path)) rmSync(join(folder, name));
  const fresh = new Database(path, pages.key);
  const old = unlessDamaged(() => new Database(databasePath(folder), pages.key, { readonly: true }));
  try {
    migrate(fresh);
    const formatOf = (database: Database): unknown => database.connection.pragma("user_version", { simple: true });
    if (!old || unlessDamaged(() => tablesOf(old) && formatOf(old)) !== formatOf(fresh)) {
      throw new ProductError(
        "library_unavailable",
        "The pages that describe the library's tables are destroyed, so it cannot be salvaged. Restore a backup.",
      );
    }
    fresh.connection.pragma("foreign_keys = OFF");
    return fresh.transaction(() => {
      const all = tablesOf(fresh).map(({ name }) => name);
      const tables = all.filter((table, done) => {
        onProgress({ label: "Salvaging", done, total: all.length, unit: "items" });
        return !copyRows(old, fresh, table);
      });
      if (tables.includes("segments")) carveSegments(pages, fresh);
      const untitledCount = adoptOrphans(old, fresh);
      if (tables.includes("audio_tracks")) findTracks(folder, fresh);
      reconcile(fresh);
      const sessions = fresh
        .sql<Losses["sessions"][number]>(
          `SELECT id, title, segment_count - (SELECT count(*) FROM segments WHERE session_key = key) AS lostSegments
           FROM sessions WHERE lostSegments > 0 AND state != 'importing'`,
        )
        .all();
      return { tables, sessions, untitledCount };
    });
  } finally {
    old?.close();
    fresh.close();
  }
}
