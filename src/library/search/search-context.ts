import type { Database } from "../../store/database.ts";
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
  noteDamaged(sessionKey: number): void;
}
