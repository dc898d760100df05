import type { Batch } from "../storage/batch.ts";
import type { Lexicon } from "../storage/lexicon.ts";
import { EntryCursor, readPositions } from "../storage/postings.ts";
import type { LanguageSet } from "../text/languages.ts";
import { Matches } from "./matches.ts";
import type { Scope } from "./scope.ts";

/** Words that follow one another in a batch's lexicon, and stand for a word of the query. */
export interface Run {
  batch: Batch;
  lexicon: Lexicon;
  first: number;
  end: number;
  weight: number;
  /** They count only in sessions in one of these. */
  languages: LanguageSet;
}

// An entry is noted as its run, the place of its steps, their count, and the note of the session's entry before it.
const NOTE_SIZE = 4;
const MIN_ENTRY_BYTES = 4;
/** Up to here, sorting by insertion beats the call to the built-in sort. */
const SHORT_LIST = 100;

/** A word in all its forms, or all the words with a prefix. Positions are decoded only when they are asked for. */
export class WordMatches extends Matches {
  readonly #postings: Uint8Array[];
  readonly #notes: Int32Array;
  readonly #lastNotes: Int32Array;
  #notesEnd = NOTE_SIZE;

  constructor(scope: Scope, runs: Run[]) {
    super(scope);
    this.#postings = runs.map(({ batch, lexicon, first, end }) => batch.postings(lexicon, first, end));
    const mostEntries = runs.reduce(
      (sum, { batch, first, end }, index) =>
        sum + Math.min(batch.sessionCount * (end - first), Math.floor(this.#postings[index].length / MIN_ENTRY_BYTES)),
      0,
    );
    this.#notes = new Int32Array((mostEntries + 1) * NOTE_SIZE);
    this.#lastNotes = new Int32Array(scope.sessions.length);
    for (const [index, run] of runs.entries()) this.#noteEntries(scope, run, index);
  }

  protected fill(slot: number): number {
    const notes = this.#notes;
    const last = this.#lastNotes[slot];
    let size = 0;
    for (let at = last; at > 0; at = notes[at + 3]) size += notes[at + 2];
    const positions = this.reserve(size);
    for (let at = last, end = size; at > 0; at = notes[at + 3]) {
      end -= notes[at + 2];
      readPositions(this.#postings[notes[at]], notes[at + 1], notes[at + 2], positions, end);
    }
    if (notes[last + 3] > 0) sortStart(positions, size);
    return size;
  }

  #noteEntries({ slots, sessions }: Scope, { batch, weight, languages }: Run, runIndex: number): void {
    const notes = this.#notes;
    const entry = new EntryCursor(this.#postings[runIndex], 0, this.#postings[runIndex].length);
    while (entry.next()) {
      const slot = entry.sessionKey < slots.length ? slots[entry.sessionKey] : -1;
      if (slot < 0 || sessions[slot].batchId !== batch.id || (sessions[slot].languages & languages) === 0) continue;
      const at = this.#notesEnd;
      notes[at] = runIndex;
      notes[at + 1] = entry.at;
      notes[at + 2] = entry.count;
      notes[at + 3] = this.#lastNotes[slot];
      this.#lastNotes[slot] = at;
      this.#notesEnd += NOTE_SIZE;
      this.note(slot, entry.count * weight, entry.read());
    }
  }
}

function sortStart(numbers: Int32Array, size: number): void {
  if (size > SHORT_LIST) {
    numbers.subarray(0, size).sort();
    return;
  }
  for (let index = 1; index < size; index++) {
    const number = numbers[index];
    let place = index;
    for (; place > 0 && numbers[place - 1] > number; place--) numbers[place] = numbers[place - 1];
    numbers[place] = number;
  }
}
