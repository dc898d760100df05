import { ENGLISH, type Language, languages } from "./languages.ts";
import { parseQuery, type Term } from "./query.ts";
import { isUnspaced } from "./words.ts";

export interface Clue extends Term {
  /** Below 1 for a word that probably only frames the question. */
  emphasis: number;
  /** Its case does not speak against it. */
  mayBeName: boolean;
}

/** People ask about a conversation with these words, and seldom use them in the part that they ask about. */
const ASKING_STEMS = new Set(
  `say said tell told talk discuss mention summarize summarise summary describe explain think thought opinion view
   regarding concerning meeting group team decide decision conclude conclusion recommend suggest propose agree
   disagree debate comment present`
    .split(/\s+/)
    .map(ENGLISH.stem),
);
const FRAME_EMPHASIS = 0.25;

/** The terms of a question, or of keywords, without the words that say nothing of its subject. */
export function parseQuestion(question: string): Clue[] {
  const terms = parseQuery(question).flatMap(inPieces);
  const language = languageOf(terms);
  const emphasisOf = ({ words: [word, ...more], quoted, prefix, excluded }: Term, capitalised: boolean): number => {
    if (more.length > 0 || quoted || prefix || excluded) return 1;
    // Will and May are people too.
    if (!language.functionWords.has(word) || capitalised)
      return ASKING_STEMS.has(ENGLISH.stem(word)) ? FRAME_EMPHASIS : 1;
    // Other languages' lists also hold some long words with a meaning.
    return language !== ENGLISH && word.length > 4 ? FRAME_EMPHASIS : 0;
  };
  // A question in capitals throughout, or in title case, tells nothing by them.
  const usesLowerCase = terms.some(({ start }) => /\p{Ll}/u.test(question[start]));
  const clues = terms.map((term) => {
    const capitalised =
      usesLowerCase && term.start > 0 && term.words[0] !== "i" && /\p{Lu}/u.test(question[term.start]);
    const mayBeName = !/\p{Ll}/u.test(question[term.start]) || question === question.toLowerCase();
    return { ...term, mayBeName, emphasis: emphasisOf(term, capitalised) };
  });
  const telling = clues.filter(({ emphasis }) => emphasis > 0);
  return telling.some(({ excluded }) => !excluded) ? telling : clues.map((clue) => ({ ...clue, emphasis: 1 }));
}

/** One word is no proof: "war budget" is not German. */
function languageOf(terms: Term[]): Language {
  const evidence = ({ functionWords }: Language): number =>
    terms.filter(({ words }) => functionWords.has(words[0])).length;
  return languages.reduce((best, other) => (evidence(other) > Math.max(1, evidence(best)) ? other : best), ENGLISH);
}

/** Parts a hyphenated word. A question without spaces is taken two characters at a time, which needs no dictionary. */
function inPieces(term: Term): Term[] {
  const { words } = term;
  const isNumberOrCode = words.some((word) => /\d/.test(word)) && !words.some(isUnspaced);
  if (term.quoted || term.excluded || isNumberOrCode) return [term];
  return words.flatMap((word, index) => {
    const [before, after] = [words[index - 1], words[index + 1]].map(
      (other) => isUnspaced(word) && isUnspaced(other ?? ""),
    );
    if (after) return { ...term, words: [word, words[index + 1]], prefix: false };
    return before ? [] : { ...term, words: [word], prefix: term.prefix && index === words.length - 1 };
  });
}
