/** One bit for each letter in the text, shared between letters beyond the Latin ones. */
export function letterSet(text: string, start = 0, end = text.length): number {
  let set = 0;
  for (let index = start; index < end; index++) set |= 1 << text.charCodeAt(index);
  return set;
}

/** Words of a batch in order, as one string: an array of that many strings would take five times the memory. */
export class Lexicon {
  readonly size: number;

  /** `starts` holds two numbers for each word, and for the end: its place in `text` and in the postings. */
  constructor(
    private readonly text: string,
    private readonly starts: Uint32Array,
  ) {
    this.size = starts.length / 2 - 1;
  }

  word(index: number): string {
    return this.text.slice(this.starts[index * 2], this.starts[index * 2 + 2]);
  }

  wordLength(index: number): number {
    return this.starts[index * 2 + 2] - this.starts[index * 2];
  }

  /** See `letterSet`. It spares making a string of each word that a spelling check passes over. */
  letters(index: number): number {
    return letterSet(this.text, this.starts[index * 2], this.starts[index * 2 + 2]);
  }

  postingsStart(index: number): number {
    return this.starts[index * 2 + 1];
  }

  indexOf(word: string): number | undefined {
    const index = this.#firstFrom(word);
    return index < this.size && this.word(index) === word ? index : undefined;
  }

  /** The words that begin so, up to but without `end`. */
  withPrefix(prefix: string): { first: number; end: number } {
    return { first: this.#firstFrom(prefix), end: this.#firstFrom(`${prefix}\uFFFF`) };
  }

  #firstFrom(word: string): number {
    let low = 0;
    for (let high = this.size; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.word(middle) < word) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
