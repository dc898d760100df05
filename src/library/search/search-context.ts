import { isDamage } from "../../platform/failures.ts";
import type { Database } from "../../store/database.ts";
import { type Session, sessionByKey } from "../sessions.ts";
import type { SessionFilters } from "../visibility.ts";
import type { Finder } from "./ranking/finder.ts";
import type { InvertedIndex } from "./storage/inverted-index.ts";

/** What one search works with. */
export interface SearchContext {
  /** Stays as it is for the length of the search. */
  library: Database;
  index: InvertedIndex;
  /** For the sessions that the viewer may see and that pass the filters. */
  finder(filters: SessionFilters): Finder;
}

/** Ends a search, which is then made again without that session: damage spoils the rest of a transaction. */
export class SessionDamage extends Error {
  constructor(readonly sessionKey: number) {
    super();
  }
}

export function readingSession<Result>(library: Database, key: number, read: (session: Session) => Result): Result {
  try {
    return read(sessionByKey(library, key) as Session);
  } catch (error) {
    throw isDamage(error) ? new SessionDamage(key) : error;
  }
}
