import { VarintReader, type VarintWriter, varintBytes } from "./varints.ts";

// A word's postings are one entry for each session that holds it: the session's key, the number of positions, their
// length in bytes, and the steps between them. Entries stand alone, so lists merge by joining and need no order.

export function writeEntry(postings: VarintWriter, sessionKey: number, positions: number[]): void {
  let stepBytes = 0;
  for (let index = 0; index < positions.length; index++) stepBytes += varintBytes(stepTo(positions, index));
  postings.write(sessionKey);
  postings.write(positions.length);
  postings.write(stepBytes);
  for (let index = 0; index < positions.length; index++) postings.write(stepTo(positions, index));
}

const stepTo = (positions: number[], index: number): number => positions[index] - (index ? positions[index - 1] : 0);

/** Walks entries without decoding their positions. */
export class EntryCursor extends VarintReader {
  sessionKey = 0;
  count = 0;
  start = 0;
  end: number;

  constructor(
    bytes: Uint8Array,
    start: number,
    private readonly limit: number,
  ) {
    super(bytes, start);
    this.end = start;
  }

  /** Leaves `at` on the entry's first step. */
  next(): boolean {
    if (this.end >= this.limit) return false;
    this.start = this.at = this.end;
    this.sessionKey = this.read();
    this.count = this.read();
    const stepBytes = this.read();
    this.end = this.at + stepBytes;
    return true;
  }
}

/** Decodes an entry's steps into `target`, from `offset` on. This loop is most of a phrase's cost. */
export function readPositions(
  bytes: Uint8Array,
  start: number,
  count: number,
  target: Int32Array,
  offset: number,
): void {
  for (let index = offset, at = start, position = 0; index < offset + count; index++) {
    let byte = bytes[at++];
    position += byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++];
      position += (byte & 127) << shift;
    }
    target[index] = position;
  }
}
