import type { Readable, Writable } from "node:stream";
import type { Line } from "../contract/mcp/wire.ts";

const NEWLINE = 0x0a;
const EDGE_BYTES = 200;

/** Reads a stream one line at a time, no faster than lines are asked for, and never holds more than `maxBytes`. */
export class LineReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #unread: Buffer = Buffer.alloc(0);

  constructor(
    private readonly stream: Readable,
    public maxBytes: number,
  ) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** More has arrived than was asked for. */
  get isBehind(): boolean {
    return this.#unread.length > 0 || this.stream.readableLength > 0;
  }

  /** Gives `undefined` once the stream has ended or failed. */
  async next(): Promise<Line | undefined> {
    let parts: Buffer[] = [];
    let bytes = 0;
    let head: string | undefined;
    for (let end = -1; end < 0; ) {
      if (this.#unread.length === 0 && !(await this.#fill())) {
        if (bytes === 0) return undefined;
        break;
      }
      end = this.#unread.indexOf(NEWLINE);
      const part = end < 0 ? this.#unread : this.#unread.subarray(0, end);
      this.#unread = this.#unread.subarray(part.length + 1);
      parts.push(part);
      bytes += part.length;
      if (bytes <= this.maxBytes) continue;
      const kept = Buffer.concat(parts);
      head ??= kept.toString("utf8", 0, EDGE_BYTES);
      parts = [kept.subarray(-EDGE_BYTES)];
    }
    const text = (parts.length === 1 ? parts[0] : Buffer.concat(parts)).toString();
    return head === undefined ? text : { head, tail: text };
  }

  async #fill(): Promise<boolean> {
    const chunk = await this.#chunks.next().catch(() => undefined);
    if (!chunk || chunk.done) return false;
    this.#unread = chunk.value;
    return true;
  }
}

/** Resolves when a full stream takes writes again, or has closed. */
export function drained(stream: Writable): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off("drain", done).off("close", done);
      resolve();
    };
    stream.on("drain", done).on("close", done);
  });
}
