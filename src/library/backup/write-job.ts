import { createReadStream, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { flushFolder } from "../../platform/json-file.ts";
import type { KeyFile } from "../../store/key-file.ts";
import { PAGE_BYTES, SealedPage } from "../../store/pages/page-cipher.ts";
import { PAGES_PER_READ, type PageFile, pageCount, pagesIn, readPages } from "../../store/pages/page-file.ts";
import { databasePath } from "../../store/store.ts";
import { saveFile } from "../export/destinations.ts";
import type { Job } from "../jobs/job.ts";
import { encodeBackup, type Frame, frameKinds, MAX_FRAME_BYTES } from "./backup-file.ts";

export interface BackupOrder {
  path: string;
  overwrite: boolean;
  folder: string;
  masterKey: Uint8Array;
  keys: KeyFile;
  /** Frozen until the job ends. */
  pages: PageFile;
  audio: { file: string; isFinished: boolean }[];
}

export async function writeBackup(
  order: BackupOrder,
  { signal, onProgress }: Job,
): Promise<{ sizeBytes: number; isSound: boolean }> {
  const { path, folder, pages } = order;
  const audio = order.audio.map((track) => ({
    ...track,
    size: statSync(join(folder, track.file), { throwIfNoEntry: false })?.size,
  }));
  const total = audio.reduce((sum, { size = 0 }) => sum + size, pageCount(pages) * PAGE_BYTES);
  let isSound = audio.every(({ size, isFinished }) => size !== undefined || !isFinished);
  let done = 0;

  const named = (file: string): Frame => ({ kind: frameKinds.name, payload: Buffer.from(file.replaceAll(sep, "/")) });
  const data = (payload: Buffer): Frame => {
    done += payload.length;
    onProgress({ label: "Backing up", done, total, unit: "bytes" });
    return { kind: frameKinds.data, payload };
  };
  async function* frames(): AsyncGenerator<Frame> {
    yield named(basename(databasePath(folder)));
    for (let first = 1; first <= pageCount(pages); first += PAGES_PER_READ) {
      const chunk = readPages(pages, first, PAGES_PER_READ);
      for (const [number, bytes] of pagesIn(chunk, first))
        isSound &&= new SealedPage(bytes, number, pages.key).isAuthentic;
      yield data(chunk);
    }
    // A track that is being recorded is copied as far as it has come, and reads as one that a crash ended.
    for (const { file, size, isFinished } of audio) {
      if (!size) continue;
      yield named(file);
      try {
        for await (const chunk of createReadStream(join(folder, file), {
          end: size - 1,
          highWaterMark: Math.min(size, MAX_FRAME_BYTES),
        }))
          yield data(chunk);
      } catch {
        // One unreadable recording must not cost the owner the backup of all the others.
        isSound &&= !isFinished;
      }
    }
    yield { kind: frameKinds.end, payload: Buffer.alloc(0) };
  }

  await saveFile(path, encodeBackup(order.masterKey, order.keys, frames()), {
    overwrite: order.overwrite,
    signal,
    flush: true,
  });
  flushFolder(dirname(path));
  return { sizeBytes: statSync(path).size, isSound };
}
