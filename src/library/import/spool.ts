import { createCipheriv, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { refuse } from "../../formats/transcript.ts";
import { newKey } from "../../store/seal.ts";
import type { Job } from "../jobs/job.ts";
import type { Incoming } from "./incoming.ts";

const MAX_UPLOAD_GB = 32;
const BLOCK_BYTES = 16;

export const spoolFolder = (libraryFolder: string): string => join(libraryFolder, "uploads");

/** Counter mode can start at any block, which reading an MP4 needs. */
function cipherAt(key: Buffer, offset: number): ReturnType<typeof createCipheriv> {
  const counter = Buffer.alloc(BLOCK_BYTES);
  counter.writeUIntBE(Math.floor(offset / BLOCK_BYTES), BLOCK_BYTES - 6, 6);
  const cipher = createCipheriv("aes-256-ctr", key, counter);
  cipher.update(Buffer.alloc(offset % BLOCK_BYTES));
  return cipher;
}

/** Keeps an upload on disk for the length of `use`, under a key that exists only in memory. */
export async function withSpool<Result>(
  libraryFolder: string,
  body: AsyncIterable<Uint8Array>,
  { signal, onProgress }: Job,
  use: (spool: Pick<Incoming, "sizeBytes" | "read">) => Promise<Result>,
): Promise<Result> {
  const key = newKey();
  const path = join(spoolFolder(libraryFolder), randomUUID());
  let sizeBytes = 0;
  async function* sealed(): AsyncGenerator<Buffer> {
    const cipher = cipherAt(key, 0);
    for await (const chunk of body) {
      sizeBytes += chunk.length;
      if (sizeBytes > MAX_UPLOAD_GB * 2 ** 30)
        refuse(`An upload may have ${MAX_UPLOAD_GB} GB. Use \`parrotscribe import\` for this file.`);
      onProgress({ label: "Receiving", done: sizeBytes, unit: "bytes" });
      yield cipher.update(chunk);
    }
  }
  async function* read(from = 0, to = sizeBytes): AsyncGenerator<Buffer> {
    if (to <= from) return;
    const cipher = cipherAt(key, from);
    for await (const chunk of createReadStream(path, { start: from, end: to - 1 })) yield cipher.update(chunk);
  }

  await mkdir(spoolFolder(libraryFolder), { recursive: true });
  try {
    await pipeline(sealed, createWriteStream(path), { signal });
    return await use({ sizeBytes, read });
  } finally {
    await rm(path, { force: true });
  }
}
