import { existsSync, readFileSync } from "node:fs";
import { PAGE_BYTES, SealedPage } from "../../src/store/pages/page-cipher.ts";

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** Every byte of a database and its log, free pages included, as someone with the key would read them. */
export function plainPages(path: string, key: Uint8Array): Buffer {
  const file = readFileSync(path);
  const log = existsSync(`${path}-wal`) ? readFileSync(`${path}-wal`) : Buffer.alloc(0);
  const open = (bytes: Buffer, at: number, number: number) =>
    new SealedPage(bytes.subarray(at, at + PAGE_BYTES), number, key).open();
  const pages: Buffer[] = [];
  for (let at = 0; at < file.length; at += PAGE_BYTES) pages.push(open(file, at, at / PAGE_BYTES + 1));
  for (let at = LOG_HEADER_BYTES; at < log.length; at += FRAME_HEADER_BYTES + PAGE_BYTES) {
    pages.push(open(log, at + FRAME_HEADER_BYTES, log.readUInt32BE(at)));
  }
  return Buffer.concat(pages);
}
