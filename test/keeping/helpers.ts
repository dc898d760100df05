import { closeSync, existsSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { indexKey, indexPath } from "../../src/library/search/index-file.ts";
import { openGuard, readKeyFile } from "../../src/store/key-file.ts";
import { PAGE_BYTES, SealedPage } from "../../src/store/pages/page-cipher.ts";
import { databaseKey, databasePath } from "../../src/store/store.ts";
import { PASSPHRASE, type TestApp } from "../support/app.ts";

/** A transcript in which every line holds `word`, in lines of many lengths. */
export function transcriptWith(word: string, lineCount = 40): string {
  const line = (index: number) =>
    `[${Math.floor(index / 60)}:${String(index % 60).padStart(2, "0")}] ${index % 2 ? "Bo" : `Ana ${word.toUpperCase()}`}: ${`We said ${word} here. `.repeat(1 + ((index * 7919) % 23))}`;
  return `Meeting on ${word}\n\n${Array.from({ length: lineCount }, (_, index) => line(index)).join("\n")}\n`;
}

export function put(app: TestApp, name: string, content: string | Uint8Array): string {
  const path = join(app.scratch, "files", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export async function importWord(app: TestApp, word: string, lineCount?: number): Promise<string> {
  const { sessions } = await app.owner.call("import_files", {
    paths: [put(app, `${word}.txt`, transcriptWith(word, lineCount))],
  });
  return sessions[0].sessionId;
}

export const masterKeyOf = (app: TestApp): Promise<Buffer> =>
  openGuard(readKeyFile(app.home.library)?.guard as never, PASSPHRASE);

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** Every byte that someone with the key could read: all pages of both databases, used or not, and all their logs hold. */
export function everythingDecrypted({ home: { library } }: TestApp, masterKey: Buffer): Buffer {
  const plain: Buffer[] = [];
  for (const [path, key] of [
    [databasePath(library), databaseKey(masterKey)],
    [indexPath(library), indexKey(masterKey)],
  ] as const) {
    const [file, log] = [path, `${path}-wal`].map((name) => (existsSync(name) ? readFileSync(name) : Buffer.alloc(0)));
    for (let at = 0; at + PAGE_BYTES <= file.length; at += PAGE_BYTES) {
      plain.push(new SealedPage(file.subarray(at, at + PAGE_BYTES), at / PAGE_BYTES + 1, key).open());
    }
    for (
      let at = LOG_HEADER_BYTES + FRAME_HEADER_BYTES;
      at + PAGE_BYTES <= log.length;
      at += FRAME_HEADER_BYTES + PAGE_BYTES
    ) {
      plain.push(
        new SealedPage(log.subarray(at, at + PAGE_BYTES), log.readUInt32BE(at - FRAME_HEADER_BYTES), key).open(),
      );
    }
  }
  return Buffer.concat(plain);
}

export const holdsWord = (bytes: Buffer, word: string): boolean =>
  bytes.includes(word) || bytes.includes(word.toUpperCase());

export function flipBit(path: string, offset: number): void {
  const file = openSync(path, "r+");
  const byte = Buffer.alloc(1);
  readSync(file, byte, 0, 1, offset);
  writeSync(file, Buffer.from([byte[0] ^ 0x10]), 0, 1, offset);
  closeSync(file);
}

export function destroyPage(path: string, number: number): void {
  const file = openSync(path, "r+");
  writeSync(file, Buffer.alloc(PAGE_BYTES), 0, PAGE_BYTES, (number - 1) * PAGE_BYTES);
  closeSync(file);
}

/** All that the owner can see of a library. */
export async function contentsOf(app: TestApp) {
  const { sessions } = await app.owner.call("list_sessions", { limit: 200 });
  return Promise.all(
    sessions.map(async ({ sessionId }) => ({
      ...(await app.owner.call("get_session", { sessionId })),
      segments: (await app.owner.call("get_segments", { sessionId })).segments,
    })),
  );
}
