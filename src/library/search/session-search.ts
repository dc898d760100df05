import { limits } from "../../contract/limits.ts";
import type { SessionHit, SessionQuery, SessionResults } from "../../contract/operations/search.ts";
import { isDamage } from "../../platform/failures.ts";
import { readableRow } from "../session-rows.ts";
import { bestExcerpt } from "./ranking/excerpt.ts";
import { findHits, type Hits, orderHits, SESSION_FORMS } from "./ranking/session-ranking.ts";
import { correctQuery } from "./ranking/spelling.ts";
import type { SearchContext } from "./search-context.ts";
import { parseQuery } from "./text/query.ts";

export function searchSessions(context: SearchContext, request: SessionQuery): SessionResults {
  const { query, limit, offset, sort, ...filters } = request;
  const finder = context.finder(filters);
  const { scope } = finder;
  const terms = parseQuery(query);
  let hits = findHits(finder, terms);
  // A word is not misspelt just because the filters leave it out.
  const correction = hits.slots.length > 0 ? undefined : correctQuery(context.finder({}), query, terms, SESSION_FORMS);
  if (correction) hits = findHits(finder, parseQuery(correction));

  const page = orderHits(scope, hits, sort, offset + Math.min(limit, limits.sessionsPerPage)).slice(offset);
  const rows = page.map((slot) => readHit(context, scope.sessions[slot].sessionKey, hits, slot));
  const sessions = rows.filter((row) => typeof row === "object");
  return {
    totalCount: hits.slots.length - (rows.length - sessions.length),
    hasMore: offset + page.length < hits.slots.length,
    unavailableSessionCount: scope.unavailableCount + rows.filter((row) => row === "damaged").length,
    correctedQuery: hits.slots.length > 0 ? correction : undefined,
    sessions,
  };
}

function readHit(context: SearchContext, key: number, { wanted }: Hits, slot: number): SessionHit | "damaged" {
  const { library, index } = context;
  try {
    const row = readableRow(library, key);
    if (row) return { ...row, ...bestExcerpt(library, key, index.layoutOf(key), wanted, slot) };
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  context.noteDamaged(key);
  return "damaged";
}
