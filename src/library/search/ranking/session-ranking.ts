import type { SortOrder } from "../../../contract/operations/search.ts";
import type { Term } from "../text/query.ts";
import type { Finder, FormWeights } from "./finder.ts";
import type { Matches } from "./matches.ts";
import type { Scope } from "./scope.ts";

export const SESSION_FORMS: FormWeights = { inflection: 0.5, relative: 0 };

// BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_SHARE = 0.75;
/** A word in the title outweighs any number of them in the transcript. */
const TITLE_WEIGHT = 1.5;
/** So many of the best sessions are looked into for terms that stand close together. */
const CLOSER_LOOK = 100;
const NEAR_WORDS = 8;

export interface WeightedMatches {
  matches: Matches;
  weight: number;
}

export interface Hits {
  slots: number[];
  /** The terms that they hold. */
  wanted: WeightedMatches[];
}

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** From 0 to 1: each further occurrence adds less, and less in a long session. */
function sessionFrequency({ sessions, wordCount }: Scope, slot: number, count: number): number {
  const relativeLength = (sessions[slot].length * sessions.length) / wordCount;
  return count / (count + SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * relativeLength));
}

/** The sessions that hold every wanted term and no excluded one, newest first. */
export function findHits(finder: Finder, terms: Term[]): Hits {
  const { sessions } = finder.scope;
  let slots = terms.length > 0 ? sessions.map((_, slot) => slot) : [];
  const wanted = new Set<Matches>();
  for (const term of terms) {
    if (slots.length === 0) break;
    const matches = finder.term(term, SESSION_FORMS);
    slots = slots.filter((slot) => matches.counts[slot] > 0 !== term.excluded);
    if (!term.excluded) wanted.add(matches);
  }
  return {
    slots,
    wanted: [...wanted].map((matches) => ({ matches, weight: rarity(matches.slots.length, sessions.length) })),
  };
}

/** The first `count` hits in order. Ties go to the newer session, and no order depends on `count`: pages are stable. */
export function orderHits(scope: Scope, { slots, wanted }: Hits, sort: SortOrder, count: number): number[] {
  if (sort !== "relevance") return (sort === "newest" ? slots : slots.toReversed()).slice(0, count);
  const scores = new Float64Array(scope.sessions.length);
  for (const { matches, weight } of wanted) {
    for (const slot of slots) {
      const inTitle = matches.firsts[slot] < scope.sessions[slot].titleEnd;
      scores[slot] += weight * (sessionFrequency(scope, slot, matches.counts[slot]) + (inTitle ? TITLE_WEIGHT : 0));
    }
  }
  const byScore = (a: number, b: number): number => scores[b] - scores[a] || a - b;
  const best = contenders(slots, scores, Math.max(count, CLOSER_LOOK)).sort(byScore);
  for (const slot of best.slice(0, CLOSER_LOOK)) scores[slot] += closeness(wanted, slot);
  return best.sort(byScore).slice(0, count);
}

/** The best `count` of the slots, or a few more, without sorting them all. */
function contenders(slots: number[], scores: Float64Array, count: number): number[] {
  let kept: number[] = [];
  let least = Number.NEGATIVE_INFINITY;
  for (const slot of slots) {
    // Slots rise, so a later one loses a tie.
    if (scores[slot] <= least || kept.push(slot) < count * 2) continue;
    kept = kept.sort((a, b) => scores[b] - scores[a] || a - b).slice(0, count);
    least = scores[kept[count - 1]];
  }
  return kept;
}

/** Rewards neighbours in the query for being neighbours in the session. */
function closeness(wanted: WeightedMatches[], slot: number): number {
  let score = 0;
  for (let index = 1; index < wanted.length; index++) {
    const [a, b] = [wanted[index - 1], wanted[index]];
    const distance = leastDistance(a.matches.load(slot), b.matches.load(slot));
    score += (Math.min(a.weight, b.weight) * NEAR_WORDS) / (NEAR_WORDS + distance);
  }
  return score;
}

function leastDistance(a: Matches, b: Matches): number {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0, j = 0; i < a.size && j < b.size; ) {
    const distance = b.positions[j] - a.positions[i];
    least = Math.min(least, Math.abs(distance));
    if (distance > 0) i++;
    else j++;
  }
  return least;
}
