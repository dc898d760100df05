import type { Database } from "../../store/database.ts";
import type { SessionRef } from "../sessions.ts";

export interface Task {
  key: number;
  sessionKey: number;
  kind: "relabel" | "enrol";
  speakerCount: number | null;
}

const MOST_FAILURES = 3;

export function queueTask(database: Database, session: SessionRef, kind: Task["kind"], speakerCount?: number): void {
  database
    .sql("REPLACE INTO speaker_tasks (session_key, kind, speaker_count) VALUES (?, ?, ?)")
    .run(session.key, kind, speakerCount ?? null);
}

/** Voiceprints of another model are of no use, so they are taken again where the audio is kept. */
export function queueStaleVoiceprints(database: Database, modelHash: string): void {
  database
    .sql(
      `INSERT OR IGNORE INTO speaker_tasks (session_key, kind)
       SELECT s.key, 'enrol' FROM voiceprints v JOIN session_speakers p ON p.key = v.speaker_key
       JOIN sessions s ON s.key = p.session_key WHERE v.model_hash != ? AND s.has_audio`,
    )
    .run(modelHash);
}

/** The newest first: that is the meeting someone is about to read. */
export function nextTask(database: Database): Task | undefined {
  return database
    .sql<Task>(
      "SELECT key, session_key AS sessionKey, kind, speaker_count AS speakerCount FROM speaker_tasks ORDER BY key DESC",
    )
    .get();
}

/** Returns false when the task was withdrawn or asked for again meanwhile. */
export function finishTask(database: Database, task: Task): boolean {
  return database.sql("DELETE FROM speaker_tasks WHERE key = ?").run(task.key).changes > 0;
}

export function failTask(database: Database, task: Task): void {
  database.sql("UPDATE speaker_tasks SET failures = failures + 1 WHERE key = ?").run(task.key);
  database.sql("DELETE FROM speaker_tasks WHERE failures >= ?").run(MOST_FAILURES);
}

export function withdrawPass(database: Database, session: SessionRef): void {
  database.sql("DELETE FROM speaker_tasks WHERE session_key = ? AND kind = 'relabel'").run(session.key);
}

export function isPassPending(database: Database, session: SessionRef): boolean {
  const find = database.sql("SELECT 1 FROM speaker_tasks WHERE session_key = ? AND kind = 'relabel'");
  return find.get(session.key) !== undefined;
}
