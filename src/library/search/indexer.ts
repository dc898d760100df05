import type { Progress } from "../../contract/progress.ts";
import { isDamage } from "../../platform/failures.ts";
import type { Database } from "../../store/database.ts";
import { sessionByKey } from "../sessions.ts";
import { readSessionText, type SessionText } from "./session-text.ts";
import type { Batch } from "./storage/batch.ts";
import { BatchBuilder } from "./storage/batch-builder.ts";
import type { InvertedIndex } from "./storage/inverted-index.ts";

/** Larger batches mean fewer reads for a query, and more to rewrite for a deletion. This is 500 hours of speech. */
const FULL_BATCH_WORDS = 3_000_000;
/** Smaller batches merge when this many have sizes within the same factor. */
const MERGE_FACTOR = 4;

/** Keeps the index equal to the library, in steps short enough to answer other requests between them. */
export class Indexer {
  /** The library's last change that has been noticed. */
  revision = 0;
  /** Sessions whose text could not be read, for the main thread to mark. */
  readonly damagedKeys = new Set<number>();
  /** The stamp of each session that the index has wrong. */
  readonly #behind = new Map<number, number>();
  #doneCount = 0;

  constructor(
    private readonly library: Database,
    private readonly index: InvertedIndex,
  ) {
    // This removes what a restored library has never heard of.
    for (const key of index.sessions.keys()) this.#behind.set(key, Number.NaN);
  }

  /** Takes in up to one batch of changes. Tells how far it has come, unless nothing is left. */
  catchUp(): Progress | undefined {
    this.#noticeChanges();
    if (this.#behind.size === 0) return undefined;
    const builder = new BatchBuilder();
    const removedKeys: number[] = [];
    for (const [key, stamp] of this.#behind) {
      if (builder.wordCount >= FULL_BATCH_WORDS) break;
      this.damagedKeys.delete(key);
      const text = this.#read(key);
      if (text) builder.add(key, stamp, text);
      else if (this.index.sessions.has(key)) removedKeys.push(key);
      this.#behind.delete(key);
      this.#doneCount++;
    }
    if (builder.sessions.length + removedKeys.length > 0) this.index.update(builder, removedKeys);
    const done = this.#doneCount;
    if (this.#behind.size > 0) return { label: "Indexing", done, total: done + this.#behind.size, unit: "items" };
    this.#doneCount = 0;
    return undefined;
  }

  /** Wipes one batch's outdated words, or merges small batches. Gives false when there was nothing to do. */
  tidy(): boolean {
    const [outdated] = this.index.outdatedBatches();
    const batches = outdated ? [outdated] : mergeable(this.index.batches);
    if (batches) this.index.merge(batches);
    return batches !== undefined;
  }

  #noticeChanges(): void {
    const select = `SELECT json_group_array(json_array(revision, session_key, stamp))
                    FROM search_changes WHERE revision > ?`;
    const changes: number[][] = JSON.parse(this.library.sql<string>(select).pluck().get(this.revision) as string);
    for (const [revision, key, stamp] of changes) {
      if (this.index.sessions.get(key)?.stamp === stamp) this.#behind.delete(key);
      else this.#behind.set(key, stamp);
      this.revision = Math.max(this.revision, revision);
    }
  }

  /** Text newer than the stamp does no harm: its own stamp follows. */
  #read(key: number): SessionText | undefined {
    const read = (): SessionText | undefined => {
      const session = sessionByKey(this.library, key);
      if (!session || session.state === "importing" || session.damaged) return undefined;
      return readSessionText(this.library, session);
    };
    try {
      return this.library.connection.transaction(read).deferred();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.damagedKeys.add(key);
      return undefined;
    }
  }
}

function mergeable(batches: Batch[]): Batch[] | undefined {
  const tierOf = (batch: Batch): number => Math.floor(Math.log(batch.wordCount) / Math.log(MERGE_FACTOR));
  const small = batches.filter((batch) => batch.wordCount < FULL_BATCH_WORDS).sort((a, b) => a.wordCount - b.wordCount);
  const tiers = small.map((batch) => small.filter((other) => tierOf(other) === tierOf(batch)));
  let wordCount = 0;
  return tiers
    .find((tier) => tier.length >= MERGE_FACTOR)
    ?.filter((batch) => {
      wordCount += batch.wordCount;
      return wordCount - batch.wordCount < FULL_BATCH_WORDS;
    });
}
