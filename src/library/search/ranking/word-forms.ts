import type { Batch } from "../storage/batch.ts";
import { ENGLISH, isInflection, type Language, type LanguageSet, languages } from "../text/languages.ts";

/** A word in the index that has the stem of a word in the query. */
export interface Form {
  word: string;
  /** The languages in which it is an inflection, and those in which it is only of the same family. */
  inflectionIn: LanguageSet;
  relativeIn: LanguageSet;
}

const LONGEST_ENDING = 8;
const MAX_CACHED_STEMS = 20_000;
const stems = new Map<string, string>();

function stemOf(language: Language, word: string): string {
  const key = language.code + word;
  let stem = stems.get(key);
  if (stem === undefined) {
    if (stems.size >= MAX_CACHED_STEMS) stems.clear();
    stem = language.stem(word);
    stems.set(key, stem);
  }
  return stem;
}

/** The index holds words as they were said, so that phrases and prefixes are exact. Their forms are found here. */
export function otherForms(batches: Batch[], word: string, among: LanguageSet): Form[] {
  if (word.length < 3 || !/^\p{L}+$/u.test(word)) return [];
  const forms = new Map<string, Form>();
  for (const language of languages) {
    const isPlain = (text: string): boolean => language === ENGLISH && language.functionWords.has(text);
    if ((language.bit & among) === 0 || isPlain(word)) continue;
    const stem = stemOf(language, word);
    for (const other of wordsNear(batches, stem)) {
      if (other === word || isPlain(other) || stemOf(language, other) !== stem) continue;
      const form = forms.get(other) ?? { word: other, inflectionIn: 0, relativeIn: 0 };
      form[isInflection(language, word, other) ? "inflectionIn" : "relativeIn"] |= language.bit;
      forms.set(other, form);
    }
  }
  // The order in which weights are added must not depend on how the batches happen to be merged.
  return [...forms.values()].sort((a, b) => (a.word < b.word ? -1 : 1));
}

/** Stemming may change a stem's last letter, as in hoping and hope, city and citi, journaux and journal. */
function wordsNear(batches: Batch[], stem: string): Set<string> {
  const prefix = stem.length > 2 ? stem.replace(/[ceilyz]$/, "") : stem;
  const words = new Set<string>();
  for (const lexicon of batches.map((batch) => batch.lexiconFor(prefix))) {
    const { first, end } = lexicon.withPrefix(prefix);
    // After two letters, a long ending is another word.
    const longest = stem.length + (prefix.length > 2 ? LONGEST_ENDING : 4);
    for (let index = first; index < end; index++) {
      if (lexicon.wordLength(index) <= longest) words.add(lexicon.word(index));
    }
  }
  return words;
}
