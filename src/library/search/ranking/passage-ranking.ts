import type { Evidence } from "./evidence.ts";
import { PassageScorer, type Places } from "./passage-scores.ts";
import type { Scope } from "./scope.ts";

/** In positions: anchors closer than this would give much the same passage. */
const OVERLAP = 192;
/** Up to this far from a chosen passage, another one adds less. */
const CROWDING = { positions: 720, penalty: 0.3 };
const SAME_SESSION_PENALTY = 0.03;

/** Where a passage is anchored. */
export interface Spot {
  slot: number;
  position: number;
  score: number;
}

/** The best spots in these sessions. A session is looked into only if its counts allow a place among them. */
export function rankPassages(scope: Scope, slots: number[], evidence: Evidence, count: number): Spot[] {
  const scorer = new PassageScorer(evidence, scope.sessions);
  const candidates = slots
    .map((slot) => ({ slot, ceiling: scorer.roughCeiling(slot) }))
    .sort((a, b) => b.ceiling - a.ceiling);
  let best: Spot[] = [];
  for (const { slot, ceiling } of candidates) {
    const least = best[count - 1]?.score ?? 0;
    if (ceiling <= least) break;
    if (scorer.closeCeiling(slot) <= least) continue;
    const spots = spreadSpots(slot, scorer.score(slot), least, count);
    if (spots.length > 0) best = [...best, ...spots].sort((a, b) => b.score - a.score).slice(0, count);
  }
  return best;
}

/** Takes the best places one by one. Each rules out those that it overlaps, and makes its neighbours worth less. */
function spreadSpots(slot: number, { anchors, scores }: Places, least: number, count: number): Spot[] {
  const spots: Spot[] = [];
  while (spots.length < count && anchors.length > 0) {
    let top = 0;
    for (let index = 1; index < scores.length; index++) if (scores[index] > scores[top]) top = index;
    if (scores[top] <= least) break;
    spots.push({ slot, position: anchors[top], score: scores[top] });
    for (let index = 0; index < scores.length; index++) {
      const distance = Math.abs(anchors[index] - anchors[top]);
      const closeness = Math.max(0, (CROWDING.positions - distance) / (CROWDING.positions - OVERLAP));
      scores[index] *= distance < OVERLAP ? 0 : (1 - CROWDING.penalty * closeness) * (1 - SAME_SESSION_PENALTY);
    }
  }
  return spots;
}
