import type { Batch } from "../storage/batch.ts";
import { EntryCursor, readPositions } from "../storage/postings.ts";
import { VarintReader } from "../storage/varints.ts";
import type { LanguageSet } from "../text/languages.ts";
import type { Scope } from "./scope.ts";

/** Where one term of a query occurs in a scope. */
export abstract class Matches {
  /** The sessions that hold it. */
  readonly slots: number[] = [];
  /** By slot: occurrences, weighted by how close their form is to the query's. */
  readonly counts: Float32Array;
  /** By slot: the first occurrence. */
  readonly firsts: Int32Array;
  /** How many words one occurrence covers. */
  abstract readonly length: number;
  #buffer = new Int32Array(64);

  constructor(scope: Scope) {
    this.counts = new Float32Array(scope.sessions.length);
    this.firsts = new Int32Array(scope.sessions.length);
  }

  /** In order. The array is overwritten by the next call. */
  abstract positionsIn(slot: number): Int32Array;

  protected note(slot: number, count: number, first: number): void {
    if (this.counts[slot] === 0) {
      this.slots.push(slot);
      this.firsts[slot] = first;
    } else if (first < this.firsts[slot]) this.firsts[slot] = first;
    this.counts[slot] += count;
  }

  protected buffer(length: number): Int32Array {
    if (length > this.#buffer.length) this.#buffer = new Int32Array(length * 2);
    return this.#buffer;
  }
}

/** Words that follow one another in a batch's lexicon, and stand for a word of the query. */
export interface Run {
  batch: Batch;
  first: number;
  end: number;
  weight: number;
  /** They count only in sessions in one of these. */
  languages: LanguageSet;
}

// An entry is noted as its run, the place of its steps, their count, and the session's entry before it.
const NOTE_SIZE = 4;
const MIN_ENTRY_BYTES = 4;

export class WordMatches extends Matches {
  readonly length = 1;
  readonly #postings: Uint8Array[];
  readonly #notes: Int32Array;
  readonly #lastNotes: Int32Array;

  constructor(scope: Scope, runs: Run[]) {
    super(scope);
    this.#postings = runs.map(({ batch, first, end }) => batch.postings(first, end));
    const mostEntries = runs.reduce(
      (sum, { batch, first, end }, index) =>
        sum + Math.min(batch.sessionCount * (end - first), Math.floor(this.#postings[index].length / MIN_ENTRY_BYTES)),
      0,
    );
    const notes = new Int32Array((mostEntries + 1) * NOTE_SIZE);
    const lastNotes = new Int32Array(scope.sessions.length);
    let at = NOTE_SIZE;
    for (const [index, { batch, weight, languages }] of runs.entries()) {
      const entry = new EntryCursor(this.#postings[index], 0, this.#postings[index].length);
      while (entry.next()) {
        const slot = entry.sessionKey < scope.slots.length ? scope.slots[entry.sessionKey] : -1;
        if (slot < 0) continue;
        const session = scope.sessions[slot];
        if (session.batchId !== batch.id || (session.languages & languages) === 0) continue;
        notes[at] = index;
        notes[at + 1] = entry.at;
        notes[at + 2] = entry.count;
        notes[at + 3] = lastNotes[slot];
        lastNotes[slot] = at;
        at += NOTE_SIZE;
        this.note(slot, entry.count * weight, entry.read());
      }
    }
    this.#notes = notes;
    this.#lastNotes = lastNotes;
  }

  positionsIn(slot: number): Int32Array {
    const notes = this.#notes;
    const last = this.#lastNotes[slot];
    let total = 0;
    for (let at = last; at > 0; at = notes[at + 3]) total += notes[at + 2];
    const positions = this.buffer(total).subarray(0, total);
    for (let at = last, filled = 0; at > 0; filled += notes[at + 2], at = notes[at + 3]) {
      readPositions(new VarintReader(this.#postings[notes[at]], notes[at + 1]), notes[at + 2], positions, filled);
    }
    return notes[last + 3] > 0 ? positions.sort() : positions;
  }
}

export class PhraseMatches extends Matches {
  readonly length: number;
  /** Rarest first, so that most sessions are ruled out early. */
  readonly #words: { matches: Matches; offset: number }[];

  constructor(scope: Scope, words: Matches[]) {
    super(scope);
    this.length = words.length;
    this.#words = words
      .map((matches, offset) => ({ matches, offset }))
      .sort((a, b) => a.matches.slots.length - b.matches.slots.length);
    for (const slot of this.#words[0].matches.slots) {
      if (!words.every(({ counts }) => counts[slot] > 0)) continue;
      const starts = this.positionsIn(slot);
      if (starts.length > 0) this.note(slot, starts.length, starts[0]);
    }
  }

  positionsIn(slot: number): Int32Array {
    const [rarest] = this.#words;
    const anchors = rarest.matches.positionsIn(slot);
    const starts = this.buffer(anchors.length);
    let count = anchors.length;
    for (let index = 0; index < count; index++) starts[index] = anchors[index] - rarest.offset;
    for (let word = 1; word < this.#words.length && count > 0; word++) {
      const { matches, offset } = this.#words[word];
      count = keepFollowed(starts, count, matches.positionsIn(slot), offset);
    }
    return starts.subarray(0, count);
  }
}

/** Keeps the starts that have one of `positions` at that offset, and gives their number. */
function keepFollowed(starts: Int32Array, count: number, positions: Int32Array, offset: number): number {
  let kept = 0;
  for (let index = 0, other = 0; index < count && other < positions.length; ) {
    const distance = positions[other] - offset - starts[index];
    if (distance === 0) starts[kept++] = starts[index];
    if (distance <= 0) other++;
    if (distance >= 0) index++;
  }
  return kept;
}

const PAIR_DISTANCE = 3;

/** Where two terms stand side by side, in either order. Its counts are only the most that there could be. */
export class PairMatches extends Matches {
  readonly length = 1;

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

  positionsIn(slot: number): Int32Array {
    const [a, b] = [this.one.positionsIn(slot), this.other.positionsIn(slot)];
    const pairs = this.buffer(a.length);
    let count = 0;
    for (let i = 0, j = 0; i < a.length && j < b.length; ) {
      if (Math.abs(a[i] - b[j]) <= PAIR_DISTANCE) {
        pairs[count++] = a[i++];
        j++;
      } else if (a[i] < b[j]) i++;
      else j++;
    }
    return pairs.subarray(0, count);
  }
}
