import type { Store } from "../store/store.ts";

/** The owner's names and jargon. They live in the library because the settings file is not encrypted. */
export function readVocabulary(store: Store): string[] {
  return store.sql<string>("SELECT term FROM vocabulary ORDER BY key").pluck().all();
}

export function writeVocabulary(store: Store, terms: string[]): void {
  store.transaction(() => {
    store.sql("DELETE FROM vocabulary").run();
    for (const term of new Set(terms)) store.sql("INSERT INTO vocabulary (term) VALUES (?)").run(term);
  });
  store.events.emit({ type: "changed", topic: "settings" });
}
