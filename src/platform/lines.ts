import type { Readable, Writable } from "node:stream";
import type { Line } from "../contract/mcp/wire.ts";

const NEWLINE = 0x0a;
const EDGE_BYTES = 200;

/** Reads a stream one line at a time, no faster than lines are asked for, and keeps little more than `maxBytes`. */
export class LineReader {
  #unread: Buffer = Buffer.alloc(0);
  #hasEnded = false;
  #wake: (() => void) | undefined;

  constructor(
    private readonly stream: Readable,
    public maxBytes: number,
  ) {
    const end = (): void => {
      this.#hasEnded = true;
      this.#wake?.();
    };
    // Events, because a stream's own iterator costs more than the rest of passing a line on.
    stream.on("end", end).on("close", end).on("error", end);
    stream.on("data", (chunk: Buffer) => {
      if (this.#unread.length > 0) stream.pause();
      this.#unread = this.#unread.length > 0 ? Buffer.concat([this.#unread, chunk]) : chunk;
      this.#wake?.();
    });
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
    if (this.#hasEnded) return false;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (this.stream.isPaused()) this.stream.resume();
    });
    return this.#unread.length > 0;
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
