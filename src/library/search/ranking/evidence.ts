import type { Clue } from "../text/question.ts";
import { voiceWord } from "../text/words.ts";
import type { Finder, FormWeights } from "./finder.ts";
import { type Matches, PairMatches } from "./matches.ts";
import type { Scope } from "./scope.ts";
import { rarity, SESSION_FORMS, type WeightedMatches } from "./session-ranking.ts";

export const PASSAGE_FORMS: FormWeights = { inflection: 1, relative: 1 };
const PASSAGE_POSITIONS = 160;
/** Of a longer question, only the first clues are looked up, and only the rarest of those count. */
const MAX_CLUES = 100;
const MAX_TERMS = 24;
/** Someone asked about is more often the speaker than spoken of. */
const MENTION_SHARE = 0.3;
/** A question tends to name its subject first, and the circumstances after. */
const LATE_PENALTY = 0.5;
const PAIR_SHARE = 0.5;
/** "Financial" is a hint of "finance", and a German compound of its first part. */
const LOOKALIKE = { chars: 5, share: 0.4 };

/** What speaks for a passage, and against it. */
export interface Evidence {
  /** `coverage` is the term's share of the question's subject: 0 for a mere hint. */
  terms: (WeightedMatches & { coverage: number })[];
  /** Where the people named in the question talk, for each word of their names. */
  voices: Matches[];
  /** As in "What did Anna say?", which anything that she said answers. */
  onlyAboutPeople: boolean;
  excluded: Matches[];
}

/** With `widely`, for a search in one session where the question's own words are scarce, lookalikes count too. */
export function gatherEvidence(finder: Finder, clues: Clue[], widely: boolean): Evidence {
  const { scope } = finder;
  const wanted = clues.filter(({ excluded }) => !excluded).slice(0, MAX_CLUES);
  const voices = voicesOf(finder, wanted);
  const subjectWeights = new Map<Matches, number>();
  const hintWeights = new Map<Matches, number>();
  for (const [index, clue] of wanted.entries()) {
    const matches = finder.term(clue, PASSAGE_FORMS);
    const weight = passageRarity(scope, matches) * clue.emphasis * (1 - (LATE_PENALTY * index) / wanted.length);
    if (voices[index]) hintWeights.set(matches, weight * MENTION_SHARE);
    else subjectWeights.set(matches, weight);
    const [word, ...more] = clue.words;
    if (widely && !voices[index] && !clue.quoted && more.length === 0 && word.length >= LOOKALIKE.chars) {
      const lookalikes = finder.prefix(word.slice(0, LOOKALIKE.chars));
      hintWeights.set(lookalikes, LOOKALIKE.share * Math.min(weight, passageRarity(scope, lookalikes)));
    }
  }
  const subjects = heaviest(subjectWeights);
  const pairs = subjects.slice(1).map((after, index) => ({
    matches: new PairMatches(scope, subjects[index].matches, after.matches),
    weight: PAIR_SHARE * Math.min(subjects[index].weight, after.weight),
  }));
  return {
    terms: [
      ...subjects.map((subject) => ({ ...subject, coverage: 1 / subjects.length })),
      ...[...heaviest(hintWeights), ...pairs].map((hint) => ({ ...hint, coverage: 0 })),
    ],
    voices: [...new Set(voices.filter((voice) => voice !== undefined))],
    onlyAboutPeople: wanted.every(({ emphasis }, index) => voices[index] || emphasis < 1),
    excluded: clues.filter(({ excluded }) => excluded).map((clue) => finder.term(clue, SESSION_FORMS)),
  };
}

/** For each clue that names a speaker, where they talk. A Product Owner does not make a name of "product" alone. */
function voicesOf(finder: Finder, clues: Clue[]): (Matches | undefined)[] {
  const voices = clues.map(({ words }) => finder.word(voiceWord(words[0])));
  return voices.map((voice, index) => {
    const isName = (slot: number): unknown =>
      clues[index].mayBeName || voices[index - 1]?.counts[slot] || voices[index + 1]?.counts[slot];
    return clues[index].words.length === 1 && voice.slots.some(isName) ? voice : undefined;
  });
}

/** Rarity among stretches of a passage's length, reckoned from each session's count without reading positions. */
function passageRarity({ sessions, wordCount }: Scope, matches: Matches): number {
  let holders = 0;
  for (const slot of matches.slots) {
    const stretches = sessions[slot].length / PASSAGE_POSITIONS + 1;
    holders += stretches * (1 - Math.exp(-matches.counts[slot] / stretches));
  }
  return rarity(holders, wordCount / PASSAGE_POSITIONS + sessions.length);
}

/** In the question's order. */
function heaviest(weights: Map<Matches, number>): WeightedMatches[] {
  const found = [...weights].flatMap(([matches, weight]) => (matches.slots.length > 0 ? { matches, weight } : []));
  const kept = found.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  return found.filter((item) => kept.includes(item));
}
