import { letterSet } from "../storage/lexicon.ts";
import type { Term } from "../text/query.ts";
import { isUnspaced } from "../text/words.ts";
import type { Finder, FormWeights } from "./finder.ts";

const MIN_CHARS = 4;
const TWO_SLIPS_FROM_CHARS = 8;
/** More unknown words than this are no slips of the finger. */
const MAX_CORRECTIONS = 4;

/** The query with each word that the scope lacks replaced by the nearest that it has, if that changes anything. */
export function correctQuery(finder: Finder, query: string, terms: Term[], weights: FormWeights): string | undefined {
  const unknown = terms.filter(
    (term) => !term.quoted && !term.excluded && finder.term(term, weights).slots.length === 0,
  );
  if (unknown.length > MAX_CORRECTIONS) return undefined;
  let corrected = query;
  for (const { words, start, end } of unknown.toReversed()) {
    const replacement = words.some(isUnspaced)
      ? spaced(query.slice(start, end))
      : words.length === 1 && nearestWord(finder, words[0]);
    if (replacement) corrected = corrected.slice(0, start) + replacement + corrected.slice(end);
  }
  return corrected === query ? undefined : corrected;
}

/** Several words typed without spaces were looked for as one phrase. */
function spaced(text: string): string {
  const pieces = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  return pieces.flatMap((piece) => (piece.isWordLike ? piece.segment : [])).join(" ");
}

function nearestWord(finder: Finder, word: string): string | undefined {
  // A number or an id that is nearly right is wrong.
  if (word.length < MIN_CHARS || !/^\p{L}+$/u.test(word)) return undefined;
  const candidates = candidatesFor(finder, word, word.length >= TWO_SLIPS_FROM_CHARS ? 2 : 1);
  const withSlips = (slips: number): string[] =>
    [...candidates.keys()].filter((text) => candidates.get(text) === slips);
  // People seldom miss the first letter, and looking for that takes the whole lexicon.
  for (const texts of [withSlips(1), withOtherStart(word), withSlips(2)]) {
    const [best] = texts
      .filter((text) => finder.batches.some((batch) => batch.lexiconFor(text).indexOf(text) !== undefined))
      .map((text) => ({ text, sessionCount: finder.word(text).slots.length }))
      .filter(({ sessionCount }) => sessionCount > 0)
      .sort((a, b) => b.sessionCount - a.sessionCount || (a.text < b.text ? -1 : 1));
    if (best) return best.text;
  }
  return undefined;
}

function withOtherStart(word: string): string[] {
  const rest = word.slice(1);
  const guesses = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((letter) => [letter + rest, letter + word]);
  return [rest, word[1] + word[0] + word.slice(2), ...guesses].filter((guess) => guess[0] !== word[0]);
}

/** The words with the same first letter that are near enough, with their distances. */
function candidatesFor({ batches }: Finder, word: string, mostSlips: number): Map<string, number> {
  const candidates = new Map<string, number>();
  const letters = letterSet(word);
  for (const batch of batches) {
    const lexicon = batch.lexiconFor(word);
    const { first, end } = lexicon.withPrefix(word[0]);
    for (let index = first; index < end; index++) {
      if (Math.abs(lexicon.wordLength(index) - word.length) > mostSlips) continue;
      const otherLetters = lexicon.letters(index);
      if (hasMoreBits(otherLetters & ~letters, mostSlips) || hasMoreBits(letters & ~otherLetters, mostSlips)) continue;
      const other = lexicon.word(index);
      if (!candidates.has(other)) candidates.set(other, editDistance(word, other));
    }
  }
  return new Map([...candidates].filter(([, distance]) => distance <= mostSlips));
}

function hasMoreBits(set: number, count: number): boolean {
  return count === 0 ? set !== 0 : hasMoreBits(set & (set - 1), count - 1);
}

/** Counts added, dropped and wrong letters, and swapped neighbours. */
function editDistance(a: string, b: string): number {
  let twoUp: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], twoUp[j - 2] + 1);
    }
    [twoUp, above] = [above, row];
  }
  return above[b.length];
}
