import { fstatSync, readSync, writeSync } from "node:fs";
import { PAGE_BYTES, SealedPage } from "./page-cipher.ts";

/** SQLite keeps its locks in the page at 1 GiB, and never writes it. */
const LOCK_PAGE = 2 ** 30 / PAGE_BYTES + 1;
export const PAGES_PER_READ = 256;

/**
 * A database file below SQLite. It is plain data, so a thread can be given it. Closing any descriptor of a file
 * drops all of a process's locks on that file, so one descriptor is kept for as long as the database is open.
 */
export interface PageFile {
  descriptor: number;
  key: Uint8Array;
}

export const pageCount = (file: PageFile): number => Math.floor(fstatSync(file.descriptor).size / PAGE_BYTES);

export function readPages(file: PageFile, first: number, count: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(count * PAGE_BYTES);
  return bytes.subarray(0, readSync(file.descriptor, bytes, 0, bytes.length, (first - 1) * PAGE_BYTES));
}

export function* pagesIn(bytes: Buffer, first: number): Generator<[number: number, bytes: Buffer]> {
  for (let index = 0; index < Math.floor(bytes.length / PAGE_BYTES); index++) {
    if (first + index !== LOCK_PAGE)
      yield [first + index, bytes.subarray(index * PAGE_BYTES, (index + 1) * PAGE_BYTES)];
  }
}

export function readPage(file: PageFile, number: number): SealedPage | undefined {
  const bytes = readPages(file, number, 1);
  return bytes.length === PAGE_BYTES ? new SealedPage(bytes, number, file.key) : undefined;
}

export function writePage(file: PageFile, page: SealedPage): void {
  writeSync(file.descriptor, page.bytes, 0, PAGE_BYTES, (page.number - 1) * PAGE_BYTES);
}
