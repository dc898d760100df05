export interface Range {
  start: number;
  end: number;
}

/** Drops case and accents one character at a time, so that a place in the result is the same place in `text`. */
function fold(text: string): string {
  return text
    .replace(/[\p{sc=Latin}\p{sc=Greek}]/gu, (letter) => (letter.length === 1 ? letter.normalize("NFD")[0] : letter))
    .toLowerCase()
    .replace(/ς/g, "σ")
    .replace(/’/g, "'");
}

/** Where any of `terms` stands in `text`, in order and without overlaps. */
export function findMatches(text: string, terms: string[]): Range[] {
  const patterns = terms
    .filter(Boolean)
    .toSorted((one, other) => other.length - one.length)
    .map((term) => fold(term.normalize()).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (patterns.length === 0) return [];
  const found = fold(text).matchAll(new RegExp(patterns.join("|"), "g"));
  return Array.from(found, (match) => ({ start: match.index, end: match.index + match[0].length }));
}
