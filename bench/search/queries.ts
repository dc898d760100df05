import { ENGLISH } from "../../src/library/search/text/languages.ts";
import { madeUpWord, meetingMaker } from "../support/made-up-speech.ts";
import { seededRandom, shuffled } from "../support/meeting.ts";
import { readMeetings } from "./qmsum.ts";

export interface Query {
  text: string;
  /** What ripgrep looks for. It counts the lines with any of them, which is less work than any search here asks. */
  patterns: string[];
}

const isContent = (word: string): boolean => word.length > 3 && !ENGLISH.functionWords.has(word.toLowerCase());
const anyOf = (words: string[]): Query => ({ text: words.join(" "), patterns: words });
const phrase = (text: string): Query => ({ text: `"${text}"`, patterns: [text] });

/** Words drawn from the transcripts themselves, so a word is asked for as often as it is said. None is used twice. */
export function drawQueries(seed: number, count: number, sessionCount: number): Record<string, Query[]> {
  const random = seededRandom(seed);
  const make = meetingMaker();
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const used = new Set<string>();
  const draw = (length: number, suits: (words: string[]) => boolean): string[] => {
    const { lines } = make(1 + Math.floor(random() * sessionCount));
    for (;;) {
      const line = pick(lines)[1].toLowerCase().slice(0, -1).split(" ");
      const start = Math.floor(random() * line.length);
      const words = line.slice(start, start + length);
      const isPlain = words.length === length && !words.join("").includes("'");
      if (!isPlain || !suits(words) || used.has(words.join())) continue;
      used.add(words.join());
      return words;
    }
  };
  const some = (query: (index: number) => Query): Query[] => Array.from({ length: count }, (_, index) => query(index));
  const questions = shuffled(
    readMeetings().flatMap((meeting) => meeting.questions),
    random,
  );
  return {
    Word: some(() => anyOf(draw(1, ([word]) => isContent(word)))),
    "Two words": some(() =>
      anyOf(draw(6, (words) => isContent(words[0]) && isContent(words[5])).filter((_, index) => index % 5 === 0)),
    ),
    Phrase: some((index) => phrase(draw(2 + (index % 2), (words) => words.some(isContent)).join(" "))),
    Passages: some((index) => {
      const { text } = questions[index];
      return { text, patterns: (text.match(/\w+/g) ?? []).filter(isContent) };
    }),
  };
}

/** What costs an index most: the commonest words, short prefixes, and misspellings, which ripgrep just fails to find. */
export const hardQueries: Query[] = [
  anyOf(["the"]),
  anyOf("the and of to a in that is".split(" ")),
  phrase("of the"),
  phrase("i think that we should"),
  phrase("the the the"),
  { text: "-the", patterns: ["the"] },
  { text: "s*", patterns: [String.raw`s\w*`] },
  { text: "th* a*", patterns: [String.raw`th\w*`, String.raw`a\w*`] },
  { text: "pre*", patterns: [String.raw`pre\w*`] },
  anyOf(["batery"]),
  anyOf(["speach", "recogniton"]),
  anyOf([`${madeUpWord(123_456).slice(0, -2)}qq`]),
];
