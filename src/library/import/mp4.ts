import { buffer } from "node:stream/consumers";
import { refuse } from "../../formats/transcript.ts";
import type { Incoming } from "./incoming.ts";

const MAX_INDEX_BYTES = 256 * 2 ** 20;
const MAX_LEADING_BOXES = 100;
/** The way from the index down to each track's table of offsets. */
const NESTING = ["moov", "trak", "mdia", "minf", "stbl"];

interface Box {
  type: string;
  from: number;
  to: number;
}

async function findIndex(file: Pick<Incoming, "sizeBytes" | "read">): Promise<{ media: Box; index: Box } | undefined> {
  let media: Box | undefined;
  for (let from = 0, seen = 0; from + 16 <= file.sizeBytes && seen < MAX_LEADING_BOXES; seen++) {
    const header = await buffer(file.read(from, from + 16));
    const size = header.readUInt32BE(0) === 1 ? Number(header.readBigUInt64BE(8)) : header.readUInt32BE(0);
    const box = { type: header.toString("latin1", 4, 8), from, to: from + size };
    if (size < 8 || box.to > file.sizeBytes) break;
    if (box.type === "moov") return media && size <= MAX_INDEX_BYTES ? { media, index: box } : undefined;
    if (box.type === "mdat") media ??= box;
    from = box.to;
  }
  return undefined;
}

function shiftOffsets(boxes: Buffer, shift: (offset: number) => number, depth = 0): void {
  for (let from = 0, size = 0; from + 8 <= boxes.length; from += size) {
    size = Math.max(8, boxes.readUInt32BE(from));
    const type = boxes.toString("latin1", from + 4, from + 8);
    const body = boxes.subarray(from + 8, from + size);
    if (type === NESTING[depth]) shiftOffsets(body, shift, depth + 1);
    for (let at = 8; type === "co64" && at + 8 <= body.length; at += 8) {
      body.writeBigUInt64BE(BigInt(shift(Number(body.readBigUInt64BE(at) % 2n ** 53n))), at);
    }
    for (let at = 8; type === "stco" && at + 4 <= body.length; at += 4) {
      const offset = shift(body.readUInt32BE(at));
      if (offset >= 2 ** 32) refuse("This video cannot be read as an upload. Use `parrotscribe import` for it.");
      body.writeUInt32BE(offset, at);
    }
  }
}

/** Most MP4 and QuickTime files end with their index, which a decoder that reads a stream needs first. */
export async function* withIndexFirst(file: Pick<Incoming, "sizeBytes" | "read">): AsyncGenerator<Uint8Array> {
  const found = await findIndex(file);
  if (!found) return yield* file.read();
  const { media, index } = found;
  const moved = await buffer(file.read(index.from, index.to));
  shiftOffsets(moved, (offset) => (offset < index.from ? offset + moved.length : offset));
  yield* file.read(0, media.from);
  yield moved;
  yield* file.read(media.from, index.from);
  yield* file.read(index.to);
}
