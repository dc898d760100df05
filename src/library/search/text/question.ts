import { detectLanguages, ENGLISH, languages } from "./languages.ts";
import { parseQuery, type Term } from "./query.ts";
import { isUnspaced } from "./words.ts";

export interface Clue extends Term {
  /** Below 1 for a word that probably only frames the question. */
  emphasis: number;
}

/** People ask what was said with these, and seldom say them in saying it. */
const ASKING_WORDS = new Set(
  `say says said saying tell told talk talked talking discuss discussed discussing discussion discussions mention
   mentioned summarize summarise summary think thought opinion opinions view views regarding concerning meeting`.split(
    /\s+/,
  ),
);
const FRAME_EMPHASIS = 0.2;

/** The terms of a question, or of keywords, without the words that say nothing of its subject. */
export function parseQuestion(question: string): Clue[] {
  const terms = parseQuery(question).flatMap(inPieces);
  const counts = terms.map(({ words }): [string, number] => [words[0], 1]);
  const spoken = detectLanguages(counts, null);
  const emphasisOf = ({ words: [word, ...more], quoted, prefix, excluded, start }: Term): number => {
    if (more.length > 0 || quoted || prefix || excluded) return 1;
    // Will and May are people too.
    const isName = start > 0 && word !== "i" && /\p{Lu}/u.test(question[start]);
    if (ENGLISH.functionWords.has(word)) return isName ? 1 : 0;
    // The other languages' lists also hold some words with a meaning.
    const isFrame = languages.some(({ bit, functionWords }) => bit & spoken && functionWords.has(word));
    return (isFrame && !isName) || ASKING_WORDS.has(word) ? FRAME_EMPHASIS : 1;
  };
  const clues = terms.map((term) => ({ ...term, emphasis: emphasisOf(term) }));
  const telling = clues.filter(({ emphasis }) => emphasis > 0);
  return telling.some(({ excluded }) => !excluded) ? telling : clues.map((clue) => ({ ...clue, emphasis: 1 }));
}

/** A question without spaces is looked for two characters at a time, which needs no dictionary. */
function inPieces(term: Term): Term[] {
  const { words } = term;
  if (term.quoted || term.excluded || words.length < 2 || (/\d/.test(words.join("")) && !words.some(isUnspaced)))
    return [term];
  return words.flatMap((word, index) => {
    const [before, after] = [words[index - 1], words[index + 1]].map((other) => other && isUnspaced(other));
    const piece = { ...term, prefix: false };
    if (isUnspaced(word) && after) return { ...piece, words: [word, words[index + 1]] };
    if (isUnspaced(word) && before) return [];
    return { ...piece, words: [word], prefix: term.prefix && index === words.length - 1 };
  });
}
