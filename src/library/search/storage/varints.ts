/** Writes whole numbers in seven bits a byte, lowest first. */
export class VarintWriter {
  #bytes = new Uint8Array(32);
  length = 0;

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  write(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.#bytes[this.length++] = rest | 128;
    this.#bytes[this.length++] = rest;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    this.#reserve(end - start);
    // Most copies are a few bytes, for which a view costs more than a loop.
    for (let at = start; at < end; at++) this.#bytes[this.length++] = source[at];
  }

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array((this.length + count) * 2);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }
}

export function varintBytes(value: number): number {
  return value < 128 ? 1 : Math.ceil((32 - Math.clz32(value)) / 7);
}

export class VarintReader {
  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  read(): number {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
    }
    return value;
  }
}
