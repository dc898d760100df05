import type { FileHandle } from "node:fs/promises";

/** Bytes that can be read from any place, such as an upload that is kept encrypted. */
export interface ByteSource {
  sizeBytes: number;
  /** Gives fewer than `length` bytes only at the end. */
  read(position: number, length: number): Promise<Uint8Array>;
}

const PIECE_BYTES = 256 * 1024;

export function fileBytes(file: FileHandle, sizeBytes: number): ByteSource {
  return {
    sizeBytes,
    async read(position, length) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(length), position });
      return buffer.subarray(0, bytesRead);
    },
  };
}

export async function readBuffer(source: ByteSource, position: number, length: number): Promise<Buffer> {
  const available = Math.min(length, source.sizeBytes - position);
  return available > 0 ? Buffer.from(await source.read(position, available)) : Buffer.alloc(0);
}

export async function* readRange(
  source: ByteSource,
  from: number,
  to: number,
  pieceBytes = PIECE_BYTES,
): AsyncGenerator<Buffer> {
  for (let position = from; position < to; position += pieceBytes) {
    yield await readBuffer(source, position, Math.min(pieceBytes, to - position));
  }
}
