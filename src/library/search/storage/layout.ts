import { VarintReader, VarintWriter } from "./varints.ts";

/**
 * Maps a session's word positions to its lines: first its details (title, id, tags, speakers, comments), then a line
 * for each segment number. One unused position follows each line, so that no phrase spans two.
 */
export class Layout {
  private constructor(
    readonly detailCount: number,
    /** Each line's first position, and then the end. */
    private readonly starts: number[],
  ) {}

  static encode(detailCount: number, lineLengths: number[]): Uint8Array {
    const writer = new VarintWriter();
    writer.write(detailCount);
    for (const length of lineLengths) writer.write(length);
    return writer.bytes;
  }

  static decode(bytes: Uint8Array): Layout {
    const reader = new VarintReader(bytes);
    const detailCount = reader.read();
    const starts = [0];
    while (reader.at < bytes.length) starts.push(starts[starts.length - 1] + reader.read() + 1);
    return new Layout(detailCount, starts);
  }

  lineAt(position: number): number {
    let low = 0;
    for (let high = this.starts.length - 2; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if (this.starts[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  startOf(line: number): number {
    return this.starts[line];
  }

  /** Below 1 for a line of the details. */
  segmentOf(line: number): number {
    return line - this.detailCount + 1;
  }

  lineOf(segment: number): number {
    return segment + this.detailCount - 1;
  }
}
