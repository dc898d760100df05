import { fsyncSync } from "node:fs";
import { setImmediate as yieldThread } from "node:timers/promises";
import type { Progress } from "../../contract/progress.ts";
import { PAGE_BYTES, SealedPage } from "./page-cipher.ts";
import { PAGES_PER_READ, type PageFile, pageCount, pagesIn, readPages, writePage } from "./page-file.ts";

/** Trying a page takes up to a second, and this many failures are not stray bits. */
const MAX_FAILED_TRIES = 8;

/** Tries each bit in turn. The page's 128-bit tag matches only when it is exactly as it was written. */
function withBitRestored(bytes: Buffer, number: number, key: Uint8Array): SealedPage | undefined {
  for (let bit = 0; bit < PAGE_BYTES * 8; bit++) {
    bytes[bit >> 3] ^= 1 << (bit & 7);
    const page = new SealedPage(bytes, number, key);
    if (page.isAuthentic) return page;
    bytes[bit >> 3] ^= 1 << (bit & 7);
  }
  return undefined;
}

/** Checks every page of a file that nothing else is writing, and puts right those with one flipped bit. */
export async function mendPages(
  file: PageFile,
  { signal, onProgress }: { signal: AbortSignal; onProgress(progress: Progress): void },
): Promise<{ mendedPages: number; damagedPages: number }> {
  let [mendedPages, damagedPages] = [0, 0];
  const count = pageCount(file);
  for (let first = 1; first <= count; first += PAGES_PER_READ) {
    await yieldThread();
    signal.throwIfAborted();
    onProgress({ label: "Checking the library", done: first * PAGE_BYTES, total: count * PAGE_BYTES, unit: "bytes" });
    for (const [number, bytes] of pagesIn(readPages(file, first, PAGES_PER_READ), first)) {
      if (new SealedPage(bytes, number, file.key).isAuthentic) continue;
      const mended = damagedPages < MAX_FAILED_TRIES ? withBitRestored(bytes, number, file.key) : undefined;
      if (mended) writePage(file, mended);
      if (mended) mendedPages++;
      else damagedPages++;
    }
  }
  if (mendedPages > 0) fsyncSync(file.descriptor);
  return { mendedPages, damagedPages };
}
