import { VOICE_STEP } from "../storage/batch-builder.ts";
import type { Clue } from "../text/question.ts";
import { voiceWord } from "../text/words.ts";
import type { Finder, FormWeights } from "./finder.ts";
import type { Matches } from "./matches.ts";
import { rarity, sessionFrequency } from "./session-ranking.ts";

export const PASSAGE_FORMS: FormWeights = { inflection: 1, relative: 1 };
export const T = {
  half: 5,
  k: 1.2,
  wide: 25,
  kw: 3,
  wideW: 0.5,
  pairW: 0.4,
  pairD: 3,
  voiceW: 1,
  voiceK: 2,
  sessW: 0.5,
  sessVoice: 0.5,
  nameW: 0.3,
  gap: 12,
  crowd: 0,
  crowdD: 40,
  sameS: 0,
  idfP: 1,
  local: 0,
  tri: 0,
};

export interface Spot {
  slot: number;
  position: number;
  score: number;
}

export function rankPassages(finder: Finder, clues: Clue[], count: number): Spot[] {
  const { scope } = finder;
  const span = T.half * 2 * VOICE_STEP;
  const windows = scope.wordCount / span + 1;
  const weigh = (matches: Matches): number => {
    let held = 0;
    for (const slot of matches.slots) {
      const w = scope.sessions[slot].length / span + 1;
      held += w * (1 - Math.exp(-matches.counts[slot] / w));
    }
    return rarity(held, windows) ** T.idfP;
  };
  const terms = clues
    .filter((c) => !c.excluded)
    .map((clue) => {
      const matches = finder.term(clue, PASSAGE_FORMS);
      const voice = finder.word(voiceWord(clue.words[0]));
      return {
        matches,
        voice,
        weight: weigh(matches) * clue.emphasis,
        sw: rarity(matches.slots.length, scope.sessions.length) * clue.emphasis,
        vw: rarity(voice.slots.length, scope.sessions.length),
      };
    })
    .filter((t, i, all) => all.findIndex((o) => o.matches === t.matches) === i);
  const spots: Spot[] = [];
  for (const [slot, session] of scope.sessions.entries()) {
    const cells = Math.ceil(session.length / VOICE_STEP);
    const scores = new Float64Array(cells);
    const add = (positions: ArrayLike<number> & Iterable<number>, weight: number, k: number, wideW: number): void => {
      const sums = new Float64Array(cells + 1);
      for (const p of positions) if (p >= session.speechStart) sums[Math.floor(p / VOICE_STEP) + 1]++;
      for (let c = 0; c < cells; c++) sums[c + 1] += sums[c];
      const within = (c: number, h: number): number => sums[Math.min(cells, c + h)] - sums[Math.max(0, c - h)];
      for (let c = 0; c < cells; c++) {
        const n = within(c, T.half) * (1 - T.tri) + within(c, T.half >> 1) * T.tri * 2,
          w = within(c, T.wide);
        scores[c] += weight * (n / (n + k) + (wideW * w) / (w + T.kw));
      }
    };
    let prior = 0;
    const named = terms.filter((t) => t.voice.counts[slot] > 0);
    let previous: (typeof terms)[number] | undefined;
    for (const term of terms) {
      const { matches, voice } = term;
      const isName = voice.counts[slot] > 0;
      if (isName) {
        prior += T.sessVoice * term.vw;
        const share = voice.counts[slot] / cells;
        add(
          voice.positionsIn(slot),
          (T.voiceW * Math.log(1 / Math.min(1, share))) / Math.sqrt(named.length),
          T.voiceK,
          0,
        );
      }
      if (matches.counts[slot] === 0) {
        previous = undefined;
        continue;
      }
      const w = session.length / span + 1;
      const local = rarity(w * (1 - Math.exp(-matches.counts[slot] / w)), w);
      const weight = (term.weight * (1 - T.local) + T.local * Math.min(local, term.weight)) * (isName ? T.nameW : 1);
      prior += T.sessW * term.sw * sessionFrequency(scope, slot, matches.counts[slot]);
      const positions = matches.positionsIn(slot);
      add(positions, weight, T.k, T.wideW);
      if (previous && !isName) {
        const before = previous.matches.positionsIn(slot);
        const pairs = [...positions].filter((p) => before.some((q) => Math.abs(p - q) <= T.pairD));
        add(pairs, T.pairW * Math.min(previous.weight, weight), T.k, T.wideW);
      }
      previous = isName ? undefined : term;
    }
    for (let n = 0; n < count; n++) {
      let best = 0;
      for (let c = 0; c < cells; c++) if (scores[c] > scores[best]) best = c;
      if (scores[best] <= 0) break;
      let last = best;
      while (scores[last + 1] === scores[best]) last++;
      spots.push({
        slot,
        position: ((best + last) / 2) * VOICE_STEP,
        score: (scores[best] + prior) * (1 - T.sameS) ** n,
      });
      best = (best + last) >> 1;
      for (let c = 0; c < cells; c++) {
        const d = Math.abs(c - best);
        if (d < T.gap) scores[c] = 0;
        else if (d < T.crowdD) scores[c] *= 1 - T.crowd;
      }
    }
  }
  return spots.sort((a, b) => b.score - a.score).slice(0, count);
}
