import { stemmer as danishStem } from "@orama/stemmers/danish";
import { stemmer as dutchStem } from "@orama/stemmers/dutch";
import { stemmer as finnishStem } from "@orama/stemmers/finnish";
import { stemmer as frenchStem } from "@orama/stemmers/french";
import { stemmer as germanStem } from "@orama/stemmers/german";
import { stemmer as italianStem } from "@orama/stemmers/italian";
import { stemmer as norwegianStem } from "@orama/stemmers/norwegian";
import { stemmer as portugueseStem } from "@orama/stemmers/portuguese";
import { stemmer as russianStem } from "@orama/stemmers/russian";
import { stemmer as spanishStem } from "@orama/stemmers/spanish";
import { stemmer as swedishStem } from "@orama/stemmers/swedish";
import { stopwords as danish } from "@orama/stopwords/danish";
import { stopwords as dutch } from "@orama/stopwords/dutch";
import { stopwords as english } from "@orama/stopwords/english";
import { stopwords as finnish } from "@orama/stopwords/finnish";
import { stopwords as french } from "@orama/stopwords/french";
import { stopwords as german } from "@orama/stopwords/german";
import { stopwords as italian } from "@orama/stopwords/italian";
import { stopwords as norwegian } from "@orama/stopwords/norwegian";
import { stopwords as portuguese } from "@orama/stopwords/portuguese";
import { stopwords as russian } from "@orama/stopwords/russian";
import { stopwords as spanish } from "@orama/stopwords/spanish";
import { stopwords as swedish } from "@orama/stopwords/swedish";
import { stem as englishStem } from "porter2";
import { fold } from "./words.ts";

/** One bit for each of `languages`. */
export type LanguageSet = number;

export interface Language {
  code: string;
  bit: LanguageSet;
  functionWords: Set<string>;
  /** Takes a folded word. */
  stem(word: string): string;
}

const withoutEnding = (ending: RegExp, stem: string): string => (stem.length > 3 ? stem.replace(ending, "") : stem);

// Snowball expects accents, which folding has removed, so some endings get theirs back or are cut here.
// A language's place in this list is stored in the index.
const definitions: [code: string, functionWords: string[], stem: Language["stem"]][] = [
  ["en", [...english, "a"], englishStem],
  ["sv", swedish, (word) => withoutEnding(/(?<=...)ets?$/, swedishStem(word))],
  ["de", german, germanStem],
  ["fr", french, (word) => withoutEnding(/e+$/, frenchStem(word))],
  ["es", spanish, (word) => withoutEnding(/[aeio]+$/, spanishStem(word.replace(/cion$/, "ción").replace(/z$/, "ces")))],
  ["it", italian, italianStem],
  ["pt", portuguese, (word) => withoutEnding(/a$/, portugueseStem(word.replace(/oes$/, "ao")))],
  ["nl", dutch, dutchStem],
  ["da", danish, danishStem],
  ["no", norwegian, norwegianStem],
  ["fi", finnish, (word) => withoutEnding(/k?s$/, finnishStem(word))],
  ["ru", russian, russianStem],
];

export const languages: Language[] = definitions.map(([code, functionWords, stem], index) => ({
  code,
  bit: 1 << index,
  functionWords: new Set(functionWords.map(fold)),
  stem,
}));

export const ENGLISH: Language = languages[0];
export const ALL_LANGUAGES: LanguageSet = (1 << languages.length) - 1;

/** The function words that only one language has. */
const telltales = new Map(
  languages.flatMap((language) =>
    [...language.functionWords]
      .filter((word) => word.length > 1 && languages.every((it) => it === language || !it.functionWords.has(word)))
      .map((word) => [word, language] as const),
  ),
);

// English speech reaches a third of this through "um", "also" and the like.
const SECOND_LANGUAGE_SHARE = 0.2;

/**
 * Whose inflections apply to a session: under German rules "car" would find "care". English always applies, because
 * meetings in every language borrow from it.
 */
export function detectLanguages(wordCounts: Iterable<[string, number]>, statedCode: string | null): LanguageSet {
  const evidence = new Map<Language, number>();
  for (const [word, count] of wordCounts) {
    const language = telltales.get(word);
    if (language) evidence.set(language, (evidence.get(language) ?? 0) + count);
  }
  const least = Math.max(...evidence.values()) * SECOND_LANGUAGE_SHARE;
  const found = languages.filter((it) => it.code === statedCode || (evidence.get(it) ?? Number.NaN) >= least);
  return found.length === 0 ? ALL_LANGUAGES : found.reduce((set, { bit }) => set | bit, ENGLISH.bit);
}

const withoutInflection = (word: string): string =>
  word
    .replace(/(?<=..)s$/, "")
    .replace(/(?<=..)(ing|ed)$/, "")
    .replace(/y$/, "i")
    .replace(/e+$/, "")
    .replace(/(.)\1$/, "$1")
    .replace(/(?<=..)s$/, "");

/** For two words with one stem. English stems also join "experiment" to "experience", which is no inflection. */
export function isInflection(language: Language, word: string, other: string): boolean {
  return language !== ENGLISH || withoutInflection(word) === withoutInflection(other);
}
