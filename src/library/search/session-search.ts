import { limits } from "../../contract/limits.ts";
import type { SessionQuery, SessionResults } from "../../contract/operations/search.ts";
import { sessionRow } from "../session-rows.ts";
import { bestExcerpt } from "./ranking/excerpt.ts";
import { findHits, orderHits, SESSION_FORMS } from "./ranking/session-ranking.ts";
import { correctQuery } from "./ranking/spelling.ts";
import { readingSession, type SearchContext } from "./search-context.ts";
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
  const { library, index } = context;
  return {
    totalCount: hits.slots.length,
    hasMore: offset + page.length < hits.slots.length,
    unavailableSessionCount: scope.unavailableCount,
    correctedQuery: hits.slots.length > 0 ? correction : undefined,
    sessions: page.map((slot) =>
      readingSession(library, scope.sessions[slot].sessionKey, (session) => ({
        ...sessionRow(library, session),
        ...bestExcerpt(library, session, index.layoutOf(session.key), hits.wanted, slot),
      })),
    ),
  };
}
