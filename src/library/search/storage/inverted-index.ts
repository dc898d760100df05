import { rmSync } from "node:fs";
import { Database } from "../../../store/database.ts";
import { Batch, type BatchContent, SHELF_COUNT } from "./batch.ts";
import type { BatchBuilder, Summary } from "./batch-builder.ts";
import { IndexDamage, readingIndex } from "./damage.ts";
import { Layout } from "./layout.ts";
import type { Lexicon } from "./lexicon.ts";
import { EntryCursor } from "./postings.ts";
import { VarintWriter } from "./varints.ts";

/** Covers the tables, the postings and the rules for words. An index of another format is made again. */
export const INDEX_FORMAT = 2;

// Only the batches' own tables hold words.
const schema = `
CREATE TABLE batches (id INTEGER PRIMARY KEY AUTOINCREMENT, sessionCount INTEGER, wordCount INTEGER) STRICT;
CREATE TABLE sessions (
  sessionKey INTEGER PRIMARY KEY, batchId INTEGER, stamp INTEGER,
  titleEnd INTEGER, speechStart INTEGER, length INTEGER, languages INTEGER
) STRICT;
CREATE TABLE layouts (sessionKey INTEGER PRIMARY KEY, layout BLOB) STRICT;
PRAGMA user_version = ${INDEX_FORMAT};`;

export interface IndexedSession extends Summary {
  /** Entries for the session in any other batch are out of date. */
  batchId: number;
}

export function removeIndex(path: string): void {
  for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
}

/** The index's file, and its catalogue in memory. After a failed write the two may differ: open it again. */
export class InvertedIndex {
  readonly sessions = new Map<number, IndexedSession>();
  batches: Batch[] = [];
  readonly #database: Database;

  constructor(path: string, key: Uint8Array) {
    this.#database = readingIndex(() => new Database(path, key));
    try {
      this.batches = readingIndex(() => this.#load());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  layoutOf(sessionKey: number): Layout {
    const select = "SELECT layout FROM layouts WHERE sessionKey = ?";
    return Layout.decode(readingIndex(() => this.#database.sql<Buffer>(select).pluck().get(sessionKey)));
  }

  /** Takes in the builder's sessions and forgets the removed ones, whose old words stay until `merge`. */
  update(builder: BatchBuilder, removedKeys: number[]): void {
    this.#change(() => {
      for (const key of removedKeys) {
        for (const table of ["sessions", "layouts"]) {
          this.#database.sql(`DELETE FROM ${table} WHERE sessionKey = ?`).run(key);
        }
        this.sessions.delete(key);
      }
      const { sessions, content, wordCount } = builder;
      if (sessions.length === 0) return;
      const batch = this.#addBatch(content, sessions.length, wordCount);
      for (const { layout, ...summary } of sessions) {
        this.#save({ ...summary, batchId: batch.id });
        this.#database.sql("REPLACE INTO layouts VALUES (?, ?)").run(summary.sessionKey, layout);
      }
    });
  }

  /** Replaces the batches with one that holds only their current entries. */
  merge(batches: Batch[]): void {
    const content: BatchContent = new Map();
    for (const batch of batches) {
      for (let shelf = 0; shelf < SHELF_COUNT; shelf++) this.#copyCurrent(batch, batch.shelf(shelf), content);
    }
    const sessions = [...this.sessions.values()].filter(({ batchId }) => batches.some(({ id }) => id === batchId));
    const wordCount = sessions.reduce((sum, { length }) => sum + length, 0);
    this.#change(() => {
      const { id } = this.#addBatch(content, sessions.length, wordCount);
      for (const session of sessions) this.#save({ ...session, batchId: id });
    });
  }

  /** Those that still hold words of a session that has changed or gone. */
  outdatedBatches(): Batch[] {
    const counts = this.#currentCounts();
    return this.batches.filter((batch) => (counts.get(batch.id) ?? 0) < batch.sessionCount);
  }

  /** The log keeps earlier versions of pages. Gives false while another program is reading it. */
  emptyLog(): boolean {
    return readingIndex(() => this.#database.connection.pragma("wal_checkpoint(TRUNCATE)", { simple: true })) === 0;
  }

  /** Reads every page, each of which is authenticated. */
  verify(): void {
    const { connection } = this.#database;
    connection.pragma("shrink_memory");
    if (readingIndex(() => connection.pragma("quick_check", { simple: true })) !== "ok") throw new IndexDamage();
  }

  /** One transaction around many small reads saves taking a lock for each. */
  reading<Result>(work: () => Result): Result {
    return this.#database.connection.transaction(work).deferred();
  }

  close(): void {
    this.#database.close();
  }

  #load(): Batch[] | undefined {
    const { connection } = this.#database;
    // A write that a power cut loses is noticed by its stamp, and made again.
    connection.pragma("synchronous = NORMAL");
    connection.pragma("cache_size = -16000");
    const format = connection.pragma("user_version", { simple: true });
    if (format === 0) this.#database.transaction(() => connection.exec(schema));
    else if (format !== INDEX_FORMAT) return undefined;
    // As one JSON text, they load in a third of the time.
    const select = `SELECT json_group_array(json_array(sessionKey, batchId, stamp, titleEnd, speechStart, length, languages))
                    FROM sessions`;
    const rows: number[][] = JSON.parse(this.#database.sql<string>(select).pluck().get() as string);
    for (const [sessionKey, batchId, stamp, titleEnd, speechStart, length, languages] of rows) {
      this.sessions.set(sessionKey, { sessionKey, batchId, stamp, titleEnd, speechStart, length, languages });
    }
    return this.#database
      .sql<Pick<Batch, "id" | "sessionCount" | "wordCount">>("SELECT * FROM batches")
      .all()
      .map(({ id, sessionCount, wordCount }) => new Batch(connection, id, sessionCount, wordCount));
  }

  #copyCurrent(batch: Batch, lexicon: Lexicon, content: BatchContent): void {
    const bytes = batch.postings(lexicon, 0, lexicon.size);
    const startOf = (index: number): number => lexicon.postingsStart(index) - lexicon.postingsStart(0);
    for (let index = 0; index < lexicon.size; index++) {
      const word = lexicon.word(index);
      const kept = content.get(word) ?? new VarintWriter();
      const entry = new EntryCursor(bytes, startOf(index), startOf(index + 1));
      while (entry.next()) {
        if (this.sessions.get(entry.sessionKey)?.batchId === batch.id) kept.copy(bytes, entry.start, entry.end);
      }
      if (kept.length > 0) content.set(word, kept);
    }
  }

  /** Makes a change, and drops the batches that it leaves unused. */
  #change(work: () => void): void {
    const change = (): Batch[] => {
      work();
      const counts = this.#currentCounts();
      for (const batch of this.batches.filter(({ id }) => !counts.has(id))) {
        batch.drop();
        this.#database.sql("DELETE FROM batches WHERE id = ?").run(batch.id);
      }
      return this.batches.filter(({ id }) => counts.has(id));
    };
    this.batches = readingIndex(() => this.#database.transaction(change));
  }

  #currentCounts(): Map<number, number> {
    const counts = new Map<number, number>();
    for (const { batchId } of this.sessions.values()) counts.set(batchId, (counts.get(batchId) ?? 0) + 1);
    return counts;
  }

  #addBatch(content: BatchContent, sessionCount: number, wordCount: number): Batch {
    const added = this.#database.sql("INSERT INTO batches VALUES (NULL, ?, ?)").run(sessionCount, wordCount);
    const batch = new Batch(this.#database.connection, Number(added.lastInsertRowid), sessionCount, wordCount);
    batch.write(content);
    this.batches.push(batch);
    return batch;
  }

  #save(session: IndexedSession): void {
    this.#database
      .sql("REPLACE INTO sessions VALUES (:sessionKey, :batchId, :stamp, :titleEnd, :speechStart, :length, :languages)")
      .run(session);
    this.sessions.set(session.sessionKey, session);
  }
}
