import type { Passage, PassageQuery, PassageResults } from "../../contract/operations/search.ts";
import { isDamage } from "../../platform/failures.ts";
import { type Session, sessionByKey } from "../sessions.ts";
import { PASSAGE_FORMS, rankPassages, type Spot } from "./ranking/passage-ranking.ts";
import { readPassage } from "./ranking/passage-text.ts";
import { correctQuery } from "./ranking/spelling.ts";
import type { SearchContext } from "./search-context.ts";
import { parseQuery } from "./text/query.ts";
import { parseQuestion } from "./text/question.ts";

export function searchPassages(context: SearchContext, { query, limit, sessionId }: PassageQuery): PassageResults {
  const finder = context.finder({ sessionId });
  const rank = (question: string): Spot[] => rankPassages(finder, parseQuestion(question), limit + 1);
  let spots = rank(query);
  // A question often has a right word that nobody said, so only one that finds nothing is corrected.
  const correction =
    spots.length > 0 ? undefined : correctQuery(context.finder({}), query, parseQuery(query), PASSAGE_FORMS);
  if (correction) spots = rank(correction);

  const shown = spots.slice(0, limit);
  const passages = shown.flatMap((spot) => read(context, finder.scope.sessions[spot.slot].sessionKey, spot, shown));
  return { hasMore: spots.length > limit, correctedQuery: spots.length > 0 ? correction : undefined, passages };
}

function read({ library, index, noteDamaged }: SearchContext, key: number, spot: Spot, all: Spot[]): Passage[] {
  // Neighbours meet halfway, so that no word is sent twice.
  const borders = all
    .filter((other) => other.slot === spot.slot && other !== spot)
    .map((other) => (other.position + spot.position) / 2);
  const bounds = {
    from: Math.max(0, ...borders.filter((border) => border < spot.position)),
    to: Math.min(...borders.filter((border) => border > spot.position)),
  };
  try {
    const { id, title } = sessionByKey(library, key) as Session;
    const passage = readPassage(library, key, index.layoutOf(key), spot.position, bounds);
    return passage ? [{ sessionId: id, title, ...passage }] : [];
  } catch (error) {
    if (!isDamage(error)) throw error;
    noteDamaged(key);
    return [];
  }
}
