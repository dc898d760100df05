/** Reads a stream's start as often as needed, and then hands the stream on from any place in that start. */
export class ByteReader {
  readonly #stream: AsyncIterator<Uint8Array>;
  #head = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Uint8Array>) {
    this.#stream = stream[Symbol.asyncIterator]();
  }

  /** Shorter than `length` only at the stream's end. */
  async peek(position: number, length: number): Promise<Buffer> {
    const parts: Uint8Array[] = [this.#head];
    for (let size = this.#head.length; size < position + length; ) {
      const { done, value } = await this.#stream.next();
      if (done) break;
      parts.push(value);
      size += value.length;
    }
    if (parts.length > 1) this.#head = Buffer.concat(parts);
    return this.#head.subarray(position, position + length);
  }

  async *from(position: number): AsyncGenerator<Uint8Array> {
    yield this.#head.subarray(position);
    yield* { [Symbol.asyncIterator]: () => this.#stream };
  }
}
