// Any change to what this file makes of a text needs a new INDEX_FORMAT.

const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
// U+02BC is an apostrophe that Unicode counts as a letter.
const ANY_LETTER = String.raw`[[\p{L}\p{N}]--[\u02BC]]`;
const UNSPACED = `[${ANY_LETTER}&&[${UNSPACED_SCRIPTS.map((script) => `\\p{scx=${script}}`).join("")}]]`;
const LETTER = `[${ANY_LETTER}--${UNSPACED}]`;
const INVISIBLE = String.raw`\u00AD\u200C\u200D\u2060`;

/** Scripts that run words together, or join particles to them, are cut into characters and searched as phrases. */
const WORD = new RegExp(
  [
    // "don't" stays whole, or it would be found as Don. So do C++ and C#.
    String.raw`${LETTER}[${LETTER}\p{M}${INVISIBLE}]*(?:(?:(?<=[nN])['’\u02BC][tT]|\+\+|#)(?!${LETTER}))?`,
    // A Korean syllable in its decomposed form, as in the names of files from a Mac.
    String.raw`[\u1100-\u115F][\u1160-\u11A7][\u11A8-\u11FF]?`,
    String.raw`${UNSPACED}[\p{M}\uFF9E\uFF9F]*`,
    String.raw`\p{Emoji_Presentation}`,
  ].join("|"),
  "gv",
);
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "v");
const IGNORED = new RegExp(
  String.raw`(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+|(?<=е)\u0308|[${INVISIBLE}'’\u02BC\p{VS}]`,
  "gv",
);
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", œ: "oe", æ: "ae", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const MAX_WORD_CHARS = 64;

/** The form in which a word is indexed: without case, accents or typographic variants. */
export function fold(word: string): string {
  if (/^\w*$/.test(word)) return word.slice(0, MAX_WORD_CHARS).toLowerCase();
  const plain = word
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter])
    .normalize();
  return [...plain].slice(0, MAX_WORD_CHARS).join("");
}

/** A text's words as they are written. */
export function writtenWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

export interface Span {
  start: number;
  end: number;
}

/** Where each of `writtenWords` stands. */
export function wordSpans(text: string): Span[] {
  return Array.from(text.matchAll(WORD), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

/** Marks where a speaker with this word in their name talks. No text yields such a word. */
export function voiceWord(nameWord: string): string {
  return `@${nameWord}`;
}
