import { VOICE_STEP } from "../storage/batch-builder.ts";
import type { IndexedSession } from "../storage/inverted-index.ts";
import type { Evidence } from "./evidence.ts";
import type { Matches } from "./matches.ts";
import { PASSAGE_WORDS } from "./passage-text.ts";

interface Reach {
  before: number;
  after: number;
}

/** A passage is anchored at a mention. It reaches further on than back, as a subject is named and then discussed. */
const NEAR: Reach = { before: 40, after: 120 };
/** A mention within a long discussion of its subject is worth more than a passing one. */
const AROUND: Reach = { before: 760, after: 840 };
const AROUND_WEIGHT = 2.5;
/** The counts that give half the score. */
const HALF_AT = { near: 1, around: 8, voice: 2 };
const VOICE_WEIGHT = 2.5;
/** What a session loses when the people in the question do not speak in it. */
const ABSENCE_PENALTY = 0.4;
/** A meeting's opening names many subjects and settles none. */
const OPENING = { positions: 460, penalty: 0.4 };

const saturated = (count: number, halfAt: number): number => count / (count + halfAt);
const frequency = (near: number, around: number): number =>
  saturated(near, HALF_AT.near) + AROUND_WEIGHT * saturated(around, HALF_AT.around);

export interface Places {
  anchors: Int32Array;
  scores: Float64Array;
}

/** Scores the places at which a passage could be anchored. */
export class PassageScorer {
  constructor(
    private readonly evidence: Evidence,
    private readonly sessions: IndexedSession[],
  ) {}

  /** No place in the session scores more: it would have to hold every occurrence. Reads no positions. */
  roughCeiling(slot: number): number {
    return this.#ceiling(slot, ({ counts }) => frequency(counts[slot], counts[slot]));
  }

  /** Nor more than this, for which every term's densest stretch would have to be at that place. */
  closeCeiling(slot: number): number {
    return this.#ceiling(slot, (matches) =>
      frequency(mostWithin(NEAR, matches.load(slot)), mostWithin(AROUND, matches)),
    );
  }

  score(slot: number): Places {
    const { speechStart } = this.sessions[slot];
    const spoken = (matches: Matches): Int32Array => {
      const { positions, size } = matches.load(slot);
      let first = 0;
      while (first < size && positions[first] < speechStart) first++;
      return positions.subarray(first, size);
    };
    const terms = this.evidence.terms.filter(({ matches }) => matches.load(slot).size > 0);
    const voices = this.evidence.voices.filter(({ counts }) => counts[slot] > 0);
    const mentions = terms.map(({ matches }) => spoken(matches));
    const turns = voices.map(spoken);
    const anchors = thinned(this.evidence.onlyAboutPeople ? [...mentions, ...turns] : mentions);

    const { length } = anchors;
    const scores = new Float64Array(length).fill(this.#titleScore(slot));
    const covered = new Float64Array(length);
    const [near, around] = [new Int32Array(length), new Int32Array(length)];
    for (const [term, { weight, coverage }] of terms.entries()) {
      countWithin(NEAR, anchors, mentions[term], near);
      countWithin(AROUND, anchors, mentions[term], around);
      for (let index = 0; index < length; index++) {
        scores[index] += weight * frequency(near[index], around[index]);
        if (near[index] > 0) covered[index] += coverage;
      }
    }
    for (const [voice, matches] of voices.entries()) {
      const weight = this.#voiceWeight(matches, slot);
      countWithin(NEAR, anchors, turns[voice], near);
      for (let index = 0; index < length; index++) scores[index] += weight * saturated(near[index], HALF_AT.voice);
    }
    const castFactor = this.#castFactor(slot);
    for (let index = 0; index < length; index++) {
      const opening = Math.max(0, 1 - (anchors[index] - speechStart) / OPENING.positions);
      scores[index] *= (1 + covered[index]) * castFactor * (1 - OPENING.penalty * opening);
    }
    for (const matches of this.evidence.excluded) {
      countWithin({ before: PASSAGE_WORDS, after: PASSAGE_WORDS }, anchors, spoken(matches), near);
      for (let index = 0; index < length; index++) if (near[index] > 0) scores[index] = 0;
    }
    return { anchors, scores };
  }

  #ceiling(slot: number, mostFrequency: (matches: Matches) => number): number {
    let sum = this.#titleScore(slot);
    let covered = 0;
    for (const { matches, weight, coverage } of this.evidence.terms) {
      if (matches.counts[slot] === 0) continue;
      sum += weight * mostFrequency(matches);
      covered += coverage;
    }
    for (const voice of this.evidence.voices) sum += this.#voiceWeight(voice, slot);
    return sum * (1 + covered) * this.#castFactor(slot);
  }

  #titleScore(slot: number): number {
    let score = 0;
    for (const { matches, weight, coverage } of this.evidence.terms) {
      if (coverage > 0 && matches.counts[slot] > 0 && matches.firsts[slot] < this.sessions[slot].titleEnd)
        score += weight;
    }
    return score;
  }

  /** It tells little that someone speaks in a passage, if they speak throughout. */
  #voiceWeight({ counts }: Matches, slot: number): number {
    if (counts[slot] === 0) return 0;
    const share = Math.min(1, (counts[slot] * VOICE_STEP) / this.sessions[slot].length);
    return (VOICE_WEIGHT * Math.log(0.1 + 1 / share)) / Math.sqrt(this.evidence.voices.length);
  }

  #castFactor(slot: number): number {
    const { voices } = this.evidence;
    let factor = 1;
    for (const { counts } of voices) if (counts[slot] === 0) factor -= ABSENCE_PENALTY / voices.length;
    return factor;
  }
}

function mostWithin({ before, after }: Reach, { positions, size }: Matches): number {
  let most = 0;
  for (let last = 0; last < size; last++) if (positions[last] - positions[last - most] <= before + after) most++;
  return most;
}

function countWithin({ before, after }: Reach, anchors: Int32Array, positions: Int32Array, counts: Int32Array): void {
  for (let index = 0, first = 0, end = 0; index < anchors.length; index++) {
    while (end < positions.length && positions[end] <= anchors[index] + after) end++;
    while (first < end && positions[first] < anchors[index] - before) first++;
    counts[index] = end - first;
  }
}

/** All the positions in order, but only one where they crowd. */
function thinned(lists: Int32Array[]): Int32Array {
  const all = new Int32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let count = 0;
  for (const list of lists) {
    all.set(list, count);
    count += list.length;
  }
  count = 0;
  for (const position of all.sort()) {
    if (count === 0 || position - all[count - 1] >= VOICE_STEP) all[count++] = position;
  }
  return all.subarray(0, count);
}
