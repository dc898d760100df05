import type { Connection, Statement } from "../../../store/database.ts";
import { readingIndex } from "./damage.ts";
import { Lexicon } from "./lexicon.ts";
import type { VarintWriter } from "./varints.ts";

/** Each word's postings. */
export type BatchContent = Map<string, VarintWriter>;

// One row fills one page.
const CHUNK_BYTES = 4000;
const TEXT_ROW = -2;
const STARTS_ROW = -1;

/**
 * The postings of some sessions, in the order of their words, never changed once written. A batch is a table of its
 * own because dropping a table wipes whole pages, while deleting rows can leave copies of them in a page's gaps.
 */
export class Batch {
  #lexicon: Lexicon | undefined;
  #select: Statement<Buffer> | undefined;

  constructor(
    private readonly connection: Connection,
    readonly id: number,
    /** With those that have changed or gone since. */
    readonly sessionCount: number,
    readonly wordCount: number,
  ) {}

  get lexicon(): Lexicon {
    if (!this.#lexicon) {
      const [text, starts] = this.#rows(TEXT_ROW, STARTS_ROW);
      // The copy is aligned.
      this.#lexicon = new Lexicon(text.toString(), new Uint32Array(new Uint8Array(starts).buffer));
    }
    return this.#lexicon;
  }

  /** The postings of the lexicon's words from `first` up to but without `end`. */
  postings(first: number, end: number): Uint8Array {
    const from = this.lexicon.postingsStart(first);
    const length = this.lexicon.postingsStart(end) - from;
    if (length === 0) return new Uint8Array();
    const chunks = this.#rows(Math.floor(from / CHUNK_BYTES), Math.floor((from + length - 1) / CHUNK_BYTES));
    const { buffer, byteOffset } = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    return new Uint8Array(buffer, byteOffset + (from % CHUNK_BYTES), length);
  }

  write(content: BatchContent): void {
    const words = [...content.keys()].sort();
    const lists = words.map((word) => (content.get(word) as VarintWriter).bytes);
    const starts = new Uint32Array(words.length * 2 + 2);
    for (const [index, word] of words.entries()) {
      starts[index * 2 + 2] = starts[index * 2] + word.length;
      starts[index * 2 + 3] = starts[index * 2 + 1] + lists[index].length;
    }
    this.connection.exec(`CREATE TABLE batch_${this.id} (id INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT`);
    const insert = this.connection.prepare(`INSERT INTO batch_${this.id} VALUES (?, ?)`);
    insert.run(TEXT_ROW, Buffer.from(words.join("")));
    insert.run(STARTS_ROW, Buffer.from(starts.buffer));
    const postings = Buffer.concat(lists);
    for (let from = 0; from < postings.length; from += CHUNK_BYTES) {
      insert.run(from / CHUNK_BYTES, postings.subarray(from, from + CHUNK_BYTES));
    }
  }

  drop(): void {
    this.connection.exec(`DROP TABLE batch_${this.id}`);
  }

  #rows(first: number, last: number): Buffer[] {
    return readingIndex(() => {
      this.#select ??= this.connection
        .prepare<unknown[], Buffer>(`SELECT data FROM batch_${this.id} WHERE id BETWEEN ? AND ?`)
        .pluck();
      const rows = this.#select.all(first, last);
      return rows.length === last - first + 1 ? rows : undefined;
    });
  }
}
