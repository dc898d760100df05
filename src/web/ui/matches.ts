export interface Range {
  start: number;
  end: number;
}

/** Drops case and accents one character at a time, so that a place in the result is the same place in `text`. */
function fold(text: string): string {
  return text
    .replace(/(?!\p{ASCII})[\p{sc=Latin}\p{sc=Greek}]/gu, (letter) =>
      letter.length === 1 ? letter.normalize("NFD")[0] : letter,
    )
    .toLowerCase()
    .replace(/ς/g, "σ")
    .replace(/’/g, "'");
}

// Scripts without spaces have no word edges to respect.
const WORD_PART = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]`;

export type Matcher = (text: string) => Range[];

/** Finds where any of `terms` stands in a text, in order and without overlaps. */
export function matcherOf(terms: string[], { wholeWords = false } = {}): Matcher {
  const isEdge = new RegExp(WORD_PART, "u");
  const guard = (letter: string | undefined, look: string): string =>
    wholeWords && isEdge.test(letter ?? "") ? `(?${look}${WORD_PART})` : "";
  const patterns = terms
    .filter(Boolean)
    .toSorted((one, other) => other.length - one.length)
    .map((term) => fold(term.normalize()))
    .map((term) => guard(term[0], "<!") + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + guard(term.at(-1), "!"));
  if (patterns.length === 0) return () => [];
  const pattern = new RegExp(patterns.join("|"), "gu");
  return (text) =>
    Array.from(fold(text).matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}
