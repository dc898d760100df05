import { readMeetings } from "../search/qmsum.ts";
import { seededRandom } from "./meeting.ts";

const SEGMENTS_PER_HOUR = 500;
const MEAN_SEGMENT_WORDS = 12;
/** The real meetings have about 9,000 different words. Years of them have names and jargon without end. */
const REAL_WORDS = 9000;
const ALL_WORDS = 400_000;
const RARE_WORD_SHARE = 0.03;
const JARGON_SHARE = 0.02;
const JARGON_WORDS = 25;
const FIRST_NAMES = "Anna Ben Chloe David Elif Farid Greta Hugo Ines Jonas Keiko Liam Maya Noah Olga Priya".split(" ");
const PEOPLE = 300;

export interface MadeUpMeeting {
  title: string;
  lines: [speaker: string, text: string][];
}

/** A different pronounceable word for each rank, longer for the rarer ones. */
export function madeUpWord(rank: number): string {
  const [onsets, rimes] = ["b c d f g h j k l m n p r s t v w z br ch st tr pl", "a e i o u an el ir on us ar"].map(
    (list) => list.split(" "),
  );
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor(rest / onsets.length / rimes.length)) {
    word += onsets[rest % onsets.length] + rimes[Math.floor(rest / onsets.length) % rimes.length];
  }
  return `${word}${"xmdtk"[rank % 5]}`;
}

const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

/**
 * Makes one-hour meetings of 6,000 words. They wander through real meetings, hopping at a shared word, so common words
 * and phrases keep their frequencies. Made-up words continue Zipf's law into the tail, and each meeting repeats some.
 */
export function meetingMaker(): (seed: number) => MadeUpMeeting {
  const source = readMeetings().flatMap(({ turns }) =>
    turns.flatMap(({ text }) => text.replace(/ '/g, "'").match(/[A-Za-z]+(?:'[a-z]+)?/g) ?? []),
  );
  const places = new Map<string, number[]>();
  for (const [place, word] of source.entries()) {
    if (!places.has(word)) places.set(word, []);
    places.get(word)?.push(place);
  }
  const elsewhere = source.map((word) => places.get(word) as number[]);
  const tail = Array.from({ length: ALL_WORDS }, (_, rank) => madeUpWord(rank));

  return (seed) => {
    const random = seededRandom(seed);
    const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
    const rareWord = (): string => tail[Math.floor(REAL_WORDS * (ALL_WORDS / REAL_WORDS) ** random())];
    const jargon = Array.from({ length: JARGON_WORDS }, rareWord);
    const speakers = Array.from({ length: 2 + Math.floor(random() * 5) }, () => {
      const person = Math.floor(PEOPLE ** random());
      return `${FIRST_NAMES[person % FIRST_NAMES.length]} ${capitalised(tail[ALL_WORDS - person])}`;
    });
    let place = Math.floor(random() * source.length);
    const nextWord = (): string => {
      const roll = random();
      if (roll < RARE_WORD_SHARE) return rareWord();
      if (roll < RARE_WORD_SHARE + JARGON_SHARE) return pick(jargon);
      place = ((roll < 0.35 ? pick(elsewhere[place]) : place) + 1) % source.length;
      return source[place];
    };
    const sentence = (): string =>
      Array.from({ length: 1 + Math.floor(random() * (MEAN_SEGMENT_WORDS * 2 - 1)) }, nextWord).join(" ");
    return {
      title: `${capitalised(jargon[0])} ${pick(["review", "planning", "sync", "interview", "workshop"])} ${seed}`,
      lines: Array.from({ length: SEGMENTS_PER_HOUR }, () => [pick(speakers), `${capitalised(sentence())}.`]),
    };
  };
}
