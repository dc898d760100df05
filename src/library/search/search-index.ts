import type { Viewer } from "../../contract/access.ts";
import { ProductError } from "../../contract/errors.ts";
import type { PassageQuery, PassageResults, SessionQuery, SessionResults } from "../../contract/operations/search.ts";
import type { OnProgress, Progress } from "../../contract/progress.ts";
import { logBug } from "../../platform/log.ts";
import { databaseKey, databasePath, type Store } from "../../store/store.ts";
import { sessionByKey, updateSession } from "../sessions.ts";
import type { IndexReport } from "./engine.ts";
import { indexKey, indexPath } from "./index-file.ts";
import { SearchThread } from "./search-thread.ts";
import type { InputOf, Method, ResultOf } from "./thread-messages.ts";

/** Lets a burst of changes, and the app's own start, pass before the index follows. */
const FOLLOW_DELAY_MS = 2000;
/** Hosts give up on a call after about a minute. */
const CLIENT_WAIT_MS = 40_000;
const MAX_WAITING_SEARCHES = 256;

export interface Searcher {
  /** Read when the search runs, which may be well after the call. */
  readonly viewer: Viewer;
  readonly signal?: AbortSignal;
  readonly onProgress?: OnProgress;
}

/** The library's search. Each search first takes in every change made before it, so none is stale or partial. */
export class SearchIndex {
  readonly #store: Store;
  readonly #thread: SearchThread;
  #followTimer: NodeJS.Timeout | undefined;
  #unsubscribe: (() => void) | undefined;
  #waitingSearches = 0;
  #hasNews = false;
  #closed = false;

  constructor({ store }: { store: Store }) {
    this.#store = store;
    this.#thread = new SearchThread({
      libraryPath: databasePath(store.folder),
      libraryKey: databaseKey(store.masterKey),
      indexPath: indexPath(store.folder),
      indexKey: indexKey(store.masterKey),
    });
  }

  async start(): Promise<void> {
    // Live speech is left for the next search or the recording's end, so a segment costs nothing here.
    this.#unsubscribe = this.#store.events.subscribe((event) => event.type === "session" && this.#follow());
    this.#follow();
  }

  sessions(searcher: Searcher, query: SessionQuery): Promise<SessionResults> {
    return this.#search("sessions", searcher, () => ({ viewer: searcher.viewer, query }));
  }

  passages(searcher: Searcher, query: PassageQuery): Promise<PassageResults> {
    return this.#search("passages", searcher, () => ({ viewer: searcher.viewer, query }));
  }

  /** Resolves when the index holds every change, and deleted words are gone from its file and its log. */
  settle(onProgress?: OnProgress): Promise<void> {
    return this.#run("settle", () => undefined, onProgress);
  }

  async rebuild(onProgress?: OnProgress): Promise<void> {
    await this.#run("discard", () => undefined);
    await this.settle(onProgress);
  }

  /** Reads the whole index. A damaged one is discarded, and made again in the background. */
  async check(): Promise<IndexReport> {
    const report = await this.#run("check", () => undefined);
    if (!report.sound) this.#follow();
    return report;
  }

  /** Runs `work` while the thread reads nothing. It must not wait for a search or for `settle`. */
  whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#thread.turns.take(work);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unsubscribe?.();
    clearTimeout(this.#followTimer);
    await this.#thread.stop();
  }

  #follow(): void {
    this.#hasNews = true;
    if (this.#closed || this.#followTimer) return;
    this.#followTimer = setTimeout(async () => {
      this.#hasNews = false;
      await this.settle().catch((error) => this.#closed || logBug(error));
      this.#followTimer = undefined;
      if (this.#hasNews) this.#follow();
    }, FOLLOW_DELAY_MS).unref();
  }

  async #search<Name extends Method>(
    method: Name,
    searcher: Searcher,
    input: () => InputOf<Name>,
  ): Promise<ResultOf<Name>> {
    if (this.#waitingSearches >= MAX_WAITING_SEARCHES) {
      throw new ProductError("rate_limited", "Too many searches are waiting. Try again in a few seconds.", 5);
    }
    const deadlineMs = performance.now() + CLIENT_WAIT_MS;
    const wanted = (): InputOf<Name> => {
      searcher.signal?.throwIfAborted();
      return input();
    };
    const whileBehind = (progress: Progress): void => {
      this.#follow();
      searcher.onProgress?.(progress);
      if (searcher.viewer === "owner" || performance.now() < deadlineMs) return;
      // The counts include hidden sessions.
      throw new ProductError("library_unavailable", "The search index is being built. Try again in 30 seconds.", 30);
    };
    this.#waitingSearches++;
    try {
      return await this.#run(method, wanted, whileBehind);
    } finally {
      this.#waitingSearches--;
    }
  }

  async #run<Name extends Method>(
    method: Name,
    input: () => InputOf<Name>,
    onProgress?: OnProgress,
  ): Promise<ResultOf<Name>> {
    for (;;) {
      const reply = await this.#thread.ask(() => {
        if (this.#closed) throw new ProductError("library_unavailable", "The library was closed. Try again.");
        return { method, input: input() };
      });
      if ("refusal" in reply) throw ProductError.from(reply.refusal);
      if ("failure" in reply) throw Object.assign(new Error(), reply.failure);
      for (const key of reply.damagedKeys) this.#markDamaged(key);
      if (reply.step.done) return reply.step.result as ResultOf<Name>;
      if (reply.step.progress) onProgress?.(reply.step.progress);
    }
  }

  #markDamaged(key: number): void {
    try {
      const session = sessionByKey(this.#store, key);
      if (session && !session.damaged) updateSession(this.#store, session, { damaged: 1 });
    } catch (error) {
      // The thread still counts it as unavailable.
      logBug(error);
    }
  }
}
