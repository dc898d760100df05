import { onTestFinished } from "vitest";
import type { Viewer } from "../../src/contract/access.ts";
import { searchOperations } from "../../src/contract/operations/search.ts";
import { SearchEngine, type Step } from "../../src/library/search/engine.ts";
import { indexKey, indexPath } from "../../src/library/search/index-file.ts";
import { databaseKey, databasePath } from "../../src/store/store.ts";
import { type Seed, scratchStore, seedSession } from "../support/library.ts";

function finish<Result>(step: () => Step<Result>): Result {
  for (;;) {
    const outcome = step();
    if (outcome.done) return outcome.result;
  }
}

/** The search thread's engine on a scratch library, run in the test's own thread. */
export function scratchEngine() {
  const store = scratchStore();
  const files = {
    libraryPath: databasePath(store.folder),
    libraryKey: databaseKey(store.masterKey),
    indexPath: indexPath(store.folder),
    indexKey: indexKey(store.masterKey),
  };
  let engine = new SearchEngine(files);
  onTestFinished(() => {
    engine.close();
    store.dispose();
  });
  const search = (query: string, more = {}, viewer: Viewer = "owner") =>
    finish(() => engine.sessions({ viewer, query: searchOperations.search_sessions.input.parse({ query, ...more }) }));
  return {
    store,
    files,
    search,
    /** A session in which Anna says each of the texts. */
    say: (texts: string | string[], seed: Seed = {}) =>
      seedSession(store, { lines: [texts].flat().map((text) => ["Anna", text]), ...seed }),
    titles: (...args: Parameters<typeof search>) => search(...args).sessions.map(({ title }) => title),
    passages: (query: string, more = {}, viewer: Viewer = "owner") =>
      finish(() =>
        engine.passages({ viewer, query: searchOperations.search_passages.input.parse({ query, ...more }) }),
      ),
    settle: () => finish(() => engine.settle()),
    check: () => finish(() => engine.check()),
    /** Closes the engine, lets `meddle` at the files, and opens it again. */
    reopen(meddle = () => {}) {
      engine.close();
      meddle();
      engine = new SearchEngine(files);
    },
  };
}
