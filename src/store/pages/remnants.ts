import { closeSync, existsSync, fsync, fsyncSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as yieldThread } from "node:timers/promises";
import { promisify } from "node:util";
import { flushFolder } from "../../platform/json-file.ts";
import type { Database } from "../database.ts";
import { withEmptyLog } from "./empty-log.ts";
import { CONTENT_BYTES, PAGE_BYTES, SealedPage } from "./page-cipher.ts";
import { PAGES_PER_READ, type PageFile, pageCount, pagesIn, readPage, readPages, writePage } from "./page-file.ts";

const PAGES_PER_WRITE = 128;
const HEADER_BYTES: Record<number, number | undefined> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** Past this, the page number that starts an overflow page could pass for a b-tree page's type. That is 128 GiB. */
const MAX_PAGES = 2 ** 25;
const ENTRY_BYTES = 4 + PAGE_BYTES;
const ZEROS = Buffer.alloc(CONTENT_BYTES);

const journalOf = (databasePath: string): string => `${databasePath}-wipe`;

/** The unused middle of a b-tree page, if something is left in it. */
function dirtyGap(page: SealedPage): { from: number; to: number } | undefined {
  if (!page.canOpen) return undefined;
  const start = page.number === 1 ? 100 : 0;
  const header = page.open(start, start + 8);
  const from = start + (HEADER_BYTES[header[0]] ?? PAGE_BYTES) + 2 * header.readUInt16BE(3);
  const to = header.readUInt16BE(5);
  if (from >= to || to > CONTENT_BYTES) return undefined;
  const gap = page.open(from, to);
  // Old cell pointers say nothing, and most pages have some.
  let skipped = 0;
  while (skipped + 1 < gap.length && gap[skipped] > 0 && gap[skipped] < PAGE_BYTES / 256) skipped += 2;
  return gap.subarray(skipped).equals(ZEROS.subarray(0, gap.length - skipped)) ? undefined : { from, to };
}

/**
 * `secure_delete` zeroes a row where it lies, but not the copies left behind when SQLite moved it between pages
 * earlier, and no SQL reaches those. This zeroes the unused middle of every page, which changes no page's meaning.
 */
export class Remnants {
  /** Part of each page's random nonce when it was last seen clean. */
  readonly #clean: number[] = [];
  readonly #journal: string;

  /**
   * `database` must be the only connection that writes. No lock of SQLite's keeps other threads from reading a page
   * that is half replaced, and they would take it for damage, so `withoutReaders` must hold them off.
   */
  constructor(
    private readonly database: Database,
    private readonly file: PageFile,
    private readonly withoutReaders: (work: () => Promise<void>) => Promise<void>,
  ) {
    this.#journal = journalOf(database.connection.name);
  }

  /** When it resolves, nothing deleted before the call is in the file or its log. One call at a time. */
  async wipe(signal?: AbortSignal): Promise<void> {
    const count = await withEmptyLog(this.database, () => pageCount(this.file));
    if (count >= MAX_PAGES) return;
    const dirty: number[] = [];
    for (let first = 1; first <= count; first += PAGES_PER_READ) {
      signal?.throwIfAborted();
      for (const [number, bytes] of pagesIn(readPages(this.file, first, PAGES_PER_READ), first)) {
        const nonce = bytes.readUIntLE(CONTENT_BYTES, 6);
        if (this.#clean[number] === nonce) continue;
        const isDirty = dirtyGap(new SealedPage(bytes, number, this.file.key)) !== undefined;
        this.#clean[number] = isDirty ? -1 : nonce;
        if (isDirty) dirty.push(number);
      }
      await yieldThread();
    }
    while (dirty.length > 0) {
      signal?.throwIfAborted();
      const numbers = dirty.splice(0, PAGES_PER_WRITE);
      await this.withoutReaders(() => withEmptyLog(this.database, () => this.#rewrite(numbers)));
      await promisify(fsync)(this.file.descriptor);
      rmSync(this.#journal);
    }
  }

  /** Runs in one go, so that SQLite writes nothing between our reading a page and replacing it. */
  #rewrite(numbers: number[]): void {
    const pages = numbers.flatMap((number) => {
      const page = readPage(this.file, number);
      // A new tag on a damaged page would hide the damage.
      const gap = page?.isAuthentic && dirtyGap(page);
      return gap ? page.with(page.open().fill(0, gap.from, gap.to)) : [];
    });
    const entries = Buffer.alloc(pages.length * ENTRY_BYTES);
    for (const [index, { number, bytes }] of pages.entries()) {
      bytes.copy(entries, entries.writeUInt32BE(number, index * ENTRY_BYTES));
    }
    // A power cut may tear a page, so its new form is safe elsewhere first.
    writeFileSync(this.#journal, entries, { flush: true });
    flushFolder(dirname(this.#journal));
    for (const page of pages) writePage(this.file, page);
    // SQLite would write its cached copies back.
    this.database.connection.pragma("shrink_memory");
  }
}

/** Puts back the pages that a power cut tore during a wipe. Call it before SQLite opens the file, which may need them. */
export function mendTornPages(path: string, key: Uint8Array): void {
  if (!existsSync(journalOf(path))) return;
  const entries = readFileSync(journalOf(path));
  const file = { descriptor: openSync(path, "r+"), key };
  try {
    for (let at = 0; at + ENTRY_BYTES <= entries.length; at += ENTRY_BYTES) {
      const saved = new SealedPage(entries.subarray(at + 4, at + ENTRY_BYTES), entries.readUInt32BE(at), key);
      if (saved.isAuthentic && readPage(file, saved.number)?.isAuthentic === false) writePage(file, saved);
    }
    fsyncSync(file.descriptor);
  } finally {
    closeSync(file.descriptor);
  }
  rmSync(journalOf(path));
}
