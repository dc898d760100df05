import type { Scope } from "./scope.ts";

/** Where one term of a query occurs in a scope. */
export abstract class Matches {
  /** The sessions that hold it. */
  readonly slots: number[] = [];
  /** By slot: occurrences, weighted by how close their form is to the query's. */
  readonly counts: Float32Array;
  /** Their sum. */
  total = 0;
  /** By slot: the first occurrence. */
  readonly firsts: Int32Array;
  /** The loaded session's occurrences, in order, are the first `size` of these. A query loads thousands of sessions. */
  positions = new Int32Array(64);
  size = 0;
  #loadedSlot = -1;

  constructor(
    scope: Scope,
    /** How many words one occurrence covers. */
    readonly length = 1,
  ) {
    this.counts = new Float32Array(scope.sessions.length);
    this.firsts = new Int32Array(scope.sessions.length);
  }

  load(slot: number): this {
    if (slot !== this.#loadedSlot) this.size = this.fill(slot);
    this.#loadedSlot = slot;
    return this;
  }

  /** Writes the session's occurrences to `positions`, and gives their number. */
  protected abstract fill(slot: number): number;

  protected note(slot: number, count: number, first: number): void {
    if (this.counts[slot] === 0) {
      this.slots.push(slot);
      this.firsts[slot] = first;
    } else if (first < this.firsts[slot]) this.firsts[slot] = first;
    this.counts[slot] += count;
    this.total += count;
  }

  protected reserve(size: number): Int32Array {
    if (size > this.positions.length) this.positions = new Int32Array(size * 2);
    return this.positions;
  }
}

export class PhraseMatches extends Matches {
  /** Rarest first, so that most sessions are ruled out early. */
  readonly #words: { matches: Matches; offset: number }[];

  constructor(scope: Scope, words: Matches[]) {
    super(scope, words.length);
    this.#words = words
      .map((matches, offset) => ({ matches, offset }))
      .sort((a, b) => a.matches.total - b.matches.total);
    let slots = this.#words[0].matches.slots;
    for (const { counts } of new Set(words)) slots = slots.filter((slot) => counts[slot] > 0);
    for (const slot of slots) if (this.load(slot).size > 0) this.note(slot, this.size, this.positions[0]);
  }

  protected fill(slot: number): number {
    const rarest = this.#words[0];
    let { size } = rarest.matches.load(slot);
    const starts = this.reserve(size);
    for (let index = 0; index < size; index++) starts[index] = rarest.matches.positions[index] - rarest.offset;
    for (let word = 1; word < this.#words.length && size > 0; word++) {
      const { matches, offset } = this.#words[word];
      size = keepFollowed(starts, size, matches.load(slot), offset);
    }
    return size;
  }
}

/** Keeps the starts that have the word at that offset, and gives their number. */
function keepFollowed(starts: Int32Array, count: number, { positions, size }: Matches, offset: number): number {
  let kept = 0;
  for (let index = 0, other = 0; index < count; index++) {
    const wanted = starts[index] + offset;
    while (other < size && positions[other] < wanted) other++;
    if (other < size && positions[other] === wanted) starts[kept++] = starts[index];
  }
  return kept;
}

const PAIR_DISTANCE = 3;

/** Where two terms stand side by side, in either order. Its counts are only the most that there could be. */
export class PairMatches extends Matches {
  constructor(
    scope: Scope,
    private readonly one: Matches,
    private readonly other: Matches,
  ) {
    super(scope);
    for (const slot of one.slots) {
      if (other.counts[slot] > 0) this.note(slot, Math.min(one.counts[slot], other.counts[slot]), one.firsts[slot]);
    }
  }

  protected fill(slot: number): number {
    const a = this.one.load(slot);
    const b = this.other.load(slot);
    const pairs = this.reserve(a.size);
    let size = 0;
    for (let i = 0, j = 0; i < a.size && j < b.size; ) {
      const distance = b.positions[j] - a.positions[i];
      if (Math.abs(distance) <= PAIR_DISTANCE) pairs[size++] = a.positions[i];
      if (distance >= -PAIR_DISTANCE) i++;
      if (distance <= PAIR_DISTANCE) j++;
    }
    return size;
  }
}
