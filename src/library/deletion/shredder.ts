import { setImmediate as yieldThread } from "node:timers/promises";
import { ProductError } from "../../contract/errors.ts";
import { explain } from "../../platform/failures.ts";
import { destroyAudio, sweepAudio } from "../../store/audio/tracks.ts";
import type { Remnants } from "../../store/pages/remnants.ts";
import type { Store } from "../../store/store.ts";
import type { Turns } from "../jobs/turns.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { announce, type SessionRef, updateSession } from "../sessions.ts";

const SEGMENTS_PER_STEP = 500;
const SLICE_MS = 10;

export interface Doomed {
  sessions?: SessionRef[];
  audioOf?: SessionRef[];
}

/**
 * Destroys sessions and audio. One commit hides them and destroys their keys. The rest is done in short steps, and
 * is taken up again after a crash.
 */
export class Shredder {
  constructor(
    private readonly parts: {
      store: Store;
      search: SearchIndex;
      remnants: Remnants;
      turns: Turns;
      closing: AbortSignal;
    },
  ) {}

  /** Finishes what the last run left: imports that were cut short, and deletions. */
  async resume(): Promise<void> {
    const { store, turns } = this.parts;
    const hidden = store
      .sql<SessionRef>("SELECT key, id FROM sessions WHERE state = 'importing' AND state != 'complete'")
      .all();
    if (hidden.length > 0) this.#commit({ sessions: hidden });
    await turns.take(() => this.#finish(hidden));
  }

  /** Resolves when nothing of them is left. With no argument, that goes for whatever was deleted elsewhere. */
  async destroy(doomed: Doomed = {}): Promise<void> {
    this.#commit(doomed);
    await this.parts.turns
      .takeFirst(() => this.#finish(doomed.sessions ?? []))
      .catch((error) => {
        const { code, message } = explain(error);
        throw new ProductError(
          code,
          `It is deleted, but traces may remain until the next deletion or start. ${message}`,
        );
      });
  }

  #commit({ sessions = [], audioOf = [] }: Doomed): void {
    const { store } = this.parts;
    store.transaction(() => {
      store.sql("INSERT INTO unwiped_deletions DEFAULT VALUES").run();
      for (const session of sessions) updateSession(store, session, { state: "importing", contentHash: null });
      for (const session of [...sessions, ...audioOf]) destroyAudio(store, session);
      // Nothing is left to transcribe.
      const complete = store.sql(
        "UPDATE sessions SET state = 'complete' WHERE key = ? AND state IN ('recording', 'transcribing')",
      );
      for (const { key } of audioOf) complete.run(key);
    });
    for (const session of audioOf) announce(store, "session", session);
  }

  async #finish(sessions: SessionRef[]): Promise<void> {
    const { store, search, remnants, closing } = this.parts;
    await this.#removeRows(sessions);
    const last = store.sql<number | null>("SELECT max(key) FROM unwiped_deletions").pluck().get();
    if (last === null) return;
    await sweepAudio(store);
    await search.settle();
    await remnants.wipe(closing);
    store.sql("DELETE FROM unwiped_deletions WHERE key <= ?").run(last);
  }

  async #removeRows(sessions: SessionRef[]): Promise<void> {
    const { store, closing } = this.parts;
    const removeSome = store.sql(`DELETE FROM segments WHERE session_key = ? LIMIT ${SEGMENTS_PER_STEP}`);
    for (let next = 0; next < sessions.length; await yieldThread()) {
      closing.throwIfAborted();
      const untilMs = performance.now() + SLICE_MS;
      store.transaction(() => {
        store.sql("INSERT INTO unwiped_deletions DEFAULT VALUES").run();
        do {
          if (removeSome.run(sessions[next].key).changes === SEGMENTS_PER_STEP) continue;
          store.sql("DELETE FROM sessions WHERE key = ?").run(sessions[next++].key);
        } while (next < sessions.length && performance.now() < untilMs);
      });
    }
  }
}
