/** The newest samples of a stream, by their place in it. */
export class SampleRing {
  /** How many samples the stream has had. */
  end = 0;
  readonly #samples: Int16Array;

  constructor(capacity: number) {
    this.#samples = new Int16Array(capacity);
  }

  get start(): number {
    return Math.max(0, this.end - this.#samples.length);
  }

  append(samples: Int16Array): void {
    for (let done = 0; done < samples.length; ) {
      const at = this.end % this.#samples.length;
      const part = samples.subarray(done, done + this.#samples.length - at);
      this.#samples.set(part, at);
      this.end += part.length;
      done += part.length;
    }
  }

  /** A copy, with silence for whatever lies outside what is kept. */
  slice(from: number, to: number): Int16Array {
    const copy = new Int16Array(to - from);
    const last = Math.min(to, this.end);
    for (let place = Math.max(from, this.start); place < last; ) {
      const at = place % this.#samples.length;
      const part = this.#samples.subarray(at, at + last - place);
      copy.set(part, place - from);
      place += part.length;
    }
    return copy;
  }
}
