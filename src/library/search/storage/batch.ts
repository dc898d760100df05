import type { Connection, Statement } from "../../../store/database.ts";
import { readingIndex } from "./damage.ts";
import { Lexicon } from "./lexicon.ts";
import type { VarintWriter } from "./varints.ts";

/** Each word's postings. */
export type BatchContent = Map<string, VarintWriter>;

// One row fills one page.
const CHUNK_BYTES = 4000;
/** Words are shelved by their first character, so that a search loads little more of the lexicon than it needs. */
export const SHELF_COUNT = 32;
const shelfOf = (word: string): number => word.charCodeAt(0) & (SHELF_COUNT - 1);
/** Two rows, before those of the postings. */
const firstRowOf = (shelf: number): number => (shelf - SHELF_COUNT) * 2;

/**
 * The postings of some sessions, in the order of their words, never changed once written. A batch is a table of its
 * own because dropping a table wipes whole pages, while deleting rows can leave copies of them in a page's gaps.
 */
export class Batch {
  readonly #shelves: Lexicon[] = [];
  #select: Statement<{ rowCount: number; bytes: Buffer }> | undefined;

  constructor(
    private readonly connection: Connection,
    readonly id: number,
    /** With those that have changed or gone since. */
    readonly sessionCount: number,
    readonly wordCount: number,
  ) {}

  /** The part of the lexicon that has every word with this one's first character. */
  lexiconFor(word: string): Lexicon {
    return this.shelf(shelfOf(word));
  }

  shelf(shelf: number): Lexicon {
    if (!this.#shelves[shelf]) {
      const [text, starts] = [0, 1].map((row) => this.#read(firstRowOf(shelf) + row));
      // The copy is aligned.
      this.#shelves[shelf] = new Lexicon(text.toString(), new Uint32Array(new Uint8Array(starts).buffer));
    }
    return this.#shelves[shelf];
  }

  /** The postings of a lexicon's words from `first` up to but without `end`. */
  postings(lexicon: Lexicon, first: number, end: number): Uint8Array {
    const from = lexicon.postingsStart(first);
    const length = lexicon.postingsStart(end) - from;
    if (length === 0) return new Uint8Array();
    const { buffer, byteOffset } = this.#read(
      Math.floor(from / CHUNK_BYTES),
      Math.floor((from + length - 1) / CHUNK_BYTES),
    );
    return new Uint8Array(buffer, byteOffset + (from % CHUNK_BYTES), length);
  }

  write(content: BatchContent): void {
    this.connection.exec(`CREATE TABLE batch_${this.id} (id INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT`);
    const insert = this.connection.prepare(`INSERT INTO batch_${this.id} VALUES (?, ?)`);
    const shelves = Array.from({ length: SHELF_COUNT }, (): string[] => []);
    for (const word of content.keys()) shelves[shelfOf(word)].push(word);
    const lists: Uint8Array[] = [];
    let postingsBytes = 0;
    for (const [shelf, words] of shelves.entries()) {
      const starts = new Uint32Array(words.length * 2 + 2);
      starts[1] = postingsBytes;
      for (const [index, word] of words.sort().entries()) {
        const { bytes } = content.get(word) as VarintWriter;
        lists.push(bytes);
        postingsBytes += bytes.length;
        starts[index * 2 + 2] = starts[index * 2] + word.length;
        starts[index * 2 + 3] = postingsBytes;
      }
      insert.run(firstRowOf(shelf), Buffer.from(words.join("")));
      insert.run(firstRowOf(shelf) + 1, Buffer.from(starts.buffer));
    }
    const postings = Buffer.concat(lists);
    for (let from = 0; from < postings.length; from += CHUNK_BYTES) {
      insert.run(from / CHUNK_BYTES, postings.subarray(from, from + CHUNK_BYTES));
    }
  }

  drop(): void {
    this.connection.exec(`DROP TABLE batch_${this.id}`);
  }

  /** Joined by SQLite: a buffer for each row would cost as much again as decrypting it. */
  #read(firstRow: number, lastRow = firstRow): Buffer {
    return readingIndex(() => {
      this.#select ??= this.connection.prepare(
        `SELECT count(*) AS rowCount, CAST(group_concat(data, '') AS BLOB) AS bytes
         FROM batch_${this.id} WHERE id BETWEEN ? AND ?`,
      );
      const found = this.#select.get(firstRow, lastRow);
      return found?.rowCount === lastRow - firstRow + 1 ? (found.bytes ?? Buffer.alloc(0)) : undefined;
    });
  }
}
