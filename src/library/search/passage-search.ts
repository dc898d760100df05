import type { Passage, PassageQuery, PassageResults } from "../../contract/operations/search.ts";
import { findSession } from "../sessions.ts";
import { gatherEvidence, PASSAGE_FORMS } from "./ranking/evidence.ts";
import { rankPassages, type Spot } from "./ranking/passage-ranking.ts";
import { LOOK_BACK, readPassage } from "./ranking/passage-text.ts";
import { correctQuery } from "./ranking/spelling.ts";
import { readingSession, type SearchContext } from "./search-context.ts";
import { parseQuery } from "./text/query.ts";
import { parseQuestion } from "./text/question.ts";

export function searchPassages(context: SearchContext, { query, limit, sessionId }: PassageQuery): PassageResults {
  // Even for one session, the whole library tells better which words are rare.
  const finder = context.finder({});
  const { scope } = finder;
  const only = sessionId === undefined ? undefined : findSession(context.library, "owner", sessionId)?.key;
  const slots = [...scope.sessions.keys()].filter(
    (slot) => sessionId === undefined || scope.sessions[slot].sessionKey === only,
  );
  const rank = (question: string): Spot[] =>
    rankPassages(scope, slots, gatherEvidence(finder, parseQuestion(question), sessionId !== undefined), limit + 1);
  let spots = rank(query);
  // A question often has a right word that nobody said, so only one that finds nothing is corrected.
  const correction = spots.length > 0 ? undefined : correctQuery(finder, query, parseQuery(query), PASSAGE_FORMS);
  if (correction) spots = rank(correction);

  const shown = spots.slice(0, limit);
  const passages = shown.flatMap((spot) => read(context, scope.sessions[spot.slot].sessionKey, spot, shown));
  return { hasMore: spots.length > limit, correctedQuery: spots.length > 0 ? correction : undefined, passages };
}

function read({ library, index }: SearchContext, key: number, spot: Spot, all: Spot[]): Passage[] {
  // Neighbours stop at a border, so that no word is sent twice.
  const borders = all
    .filter((other) => other.slot === spot.slot && other !== spot)
    .map(({ position }) => Math.min(position, spot.position) + Math.abs(position - spot.position) / (1 + LOOK_BACK));
  const bounds = {
    from: Math.max(0, ...borders.filter((border) => border < spot.position)),
    to: Math.min(...borders.filter((border) => border > spot.position)),
  };
  return readingSession(library, key, ({ id, title }) => {
    const passage = readPassage(library, key, index.layoutOf(key), spot.position, bounds);
    return passage ? [{ sessionId: id, title, ...passage }] : [];
  });
}
