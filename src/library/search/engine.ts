import { statSync } from "node:fs";
import type { Viewer } from "../../contract/access.ts";
import { ProductError } from "../../contract/errors.ts";
import type { PassageQuery, PassageResults, SessionQuery, SessionResults } from "../../contract/operations/search.ts";
import type { Progress } from "../../contract/progress.ts";
import { Database } from "../../store/database.ts";
import { type Condition, visibleTo } from "../visibility.ts";
import { Indexer } from "./indexer.ts";
import { searchPassages } from "./passage-search.ts";
import { Finder } from "./ranking/finder.ts";
import { Scope } from "./ranking/scope.ts";
import { type SearchContext, SessionDamage } from "./search-context.ts";
import { searchSessions } from "./session-search.ts";
import { IndexDamage } from "./storage/damage.ts";
import { InvertedIndex, removeIndex } from "./storage/inverted-index.ts";

export interface EngineFiles {
  libraryPath: string;
  libraryKey: Uint8Array;
  indexPath: string;
  indexKey: Uint8Array;
}

export interface IndexReport {
  /** False when the index was damaged. It is being made again. */
  sound: boolean;
  sessionCount: number;
  sizeBytes: number;
}

/** A request does a bounded amount of work. Until it is done, it is to be sent again. */
export type Step<Result> = { done: true; result: Result } | { done: false; progress?: Progress };

const MAX_CACHED_SCOPES = 8;
const MAX_DISCARDS_IN_A_ROW = 3;

/** Everything that the search thread does. It alone writes the index, and it only reads the library. */
export class SearchEngine {
  readonly #library: Database;
  #open: { index: InvertedIndex; indexer: Indexer } | undefined;
  readonly #scopes = new Map<string, Scope>();
  #scopesRevision = 0;
  #discardsInARow = 0;

  constructor(private readonly files: EngineFiles) {
    this.#library = new Database(files.libraryPath, files.libraryKey, { readonly: true });
    this.#library.connection.pragma("cache_size = -4000");
  }

  sessions({ viewer, query }: { viewer: Viewer; query: SessionQuery }): Step<SessionResults> {
    return this.#search(viewer, (context) => searchSessions(context, query));
  }

  passages({ viewer, query }: { viewer: Viewer; query: PassageQuery }): Step<PassageResults> {
    return this.#search(viewer, (context) => searchPassages(context, query));
  }

  /** Done when the index holds every change, and nothing of what was changed or deleted. */
  settle(): Step<void> {
    return this.#using((index, indexer) => {
      const progress = indexer.catchUp();
      if (progress || indexer.tidy()) {
        this.#scopes.clear();
        return { done: false, progress };
      }
      if (index.emptyLog()) return { done: true, result: undefined };
      throw new ProductError("library_unavailable", "Another program is holding the index. Close it and try again.");
    });
  }

  check(): Step<IndexReport> {
    const step = this.#using<number>((index) => {
      index.verify();
      return { done: true, result: index.sessions.size };
    });
    const sizeBytes = statSync(this.files.indexPath, { throwIfNoEntry: false })?.size ?? 0;
    return { done: true, result: { sound: step.done, sessionCount: step.done ? step.result : 0, sizeBytes } };
  }

  discard(): Step<void> {
    this.#closeIndex();
    removeIndex(this.files.indexPath);
    return { done: true, result: undefined };
  }

  /** The sessions found unreadable, until the library has them marked. */
  get damagedKeys(): number[] {
    return [...(this.#open?.indexer.damagedKeys ?? [])];
  }

  close(): void {
    this.#closeIndex();
    this.#library.close();
  }

  #search<Result>(viewer: Viewer, search: (context: SearchContext) => Result): Step<Result> {
    const library = this.#library;
    return this.#using((index, indexer) => {
      const progress = indexer.catchUp();
      if (progress) return { done: false, progress };
      const finders = new Map<Scope, Finder>();
      const context: SearchContext = {
        library,
        index,
        finder: (filters) => {
          const scope = this.#scope(index, indexer, visibleTo(viewer, filters));
          const finder = finders.get(scope) ?? new Finder(index, scope);
          finders.set(scope, finder);
          return finder;
        },
      };
      return { done: true, result: index.reading(() => library.connection.transaction(search).deferred(context)) };
    });
  }

  #scope(index: InvertedIndex, indexer: Indexer, condition: Condition): Scope {
    // The library's own revision, which may have moved on from the indexer's: a session just hidden stays hidden.
    const revision = this.#library.sql<number>("SELECT max(revision) FROM search_changes").pluck().get() as number;
    const key = JSON.stringify([condition, indexer.revision]);
    if (revision !== this.#scopesRevision || this.#scopes.size > MAX_CACHED_SCOPES) this.#scopes.clear();
    this.#scopesRevision = revision;
    const scope = this.#scopes.get(key) ?? new Scope(this.#library, index, condition, indexer.damagedKeys);
    this.#scopes.set(key, scope);
    return scope;
  }

  #using<Result>(work: (index: InvertedIndex, indexer: Indexer) => Step<Result>): Step<Result> {
    try {
      if (!this.#open) {
        const index = new InvertedIndex(this.files.indexPath, this.files.indexKey);
        this.#open = { index, indexer: new Indexer(this.#library, index) };
      }
      const step = work(this.#open.index, this.#open.indexer);
      if (step.done) this.#discardsInARow = 0;
      return step;
    } catch (error) {
      if (error instanceof SessionDamage) {
        this.#open?.indexer.damagedKeys.add(error.sessionKey);
        this.#scopes.clear();
        return { done: false };
      }
      if (error instanceof IndexDamage) {
        this.discard();
        if (++this.#discardsInARow < MAX_DISCARDS_IN_A_ROW) return { done: false };
        throw new ProductError("library_unavailable", "The search index keeps getting damaged. Check the disk.");
      }
      if (!(error instanceof ProductError)) this.#closeIndex();
      throw error;
    }
  }

  #closeIndex(): void {
    this.#open?.index.close();
    this.#open = undefined;
    this.#scopes.clear();
  }
}
