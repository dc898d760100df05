import { rmSync } from "node:fs";
import { setImmediate as yieldThread } from "node:timers/promises";
import { ProductError } from "../../contract/errors.ts";
import { explain } from "../../platform/failures.ts";
import { logBug } from "../../platform/log.ts";
import { destroyAudio, sweepAudio, tracksOf } from "../../store/audio/tracks.ts";
import type { Remnants } from "../../store/pages/remnants.ts";
import type { Store } from "../../store/store.ts";
import type { LibraryTurns } from "../jobs/library-turns.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { announce, type SessionRef, updateSession } from "../sessions.ts";

const SEGMENTS_PER_STEP = 500;
const SESSIONS_PER_COMMIT = 50;
const SLICE_MS = 10;
const WIPE_DELAY_MS = 10_000;

export interface Doomed {
  sessions?: SessionRef[];
  audioOf?: SessionRef[];
}

/**
 * Destroys sessions and audio. One commit hides them and destroys their keys. The rest is done in short steps, and
 * is taken up again after a crash.
 */
export class Shredder {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: {
      store: Store;
      search: SearchIndex;
      remnants: Remnants;
      turns: LibraryTurns;
      closing: AbortSignal;
    },
  ) {}

  /** Finishes what the last run left: imports that were cut short, and deletions. */
  async resume(): Promise<void> {
    const { store, turns } = this.parts;
    // The second condition lets SQLite use the index of unfinished sessions.
    const hidden = store
      .sql<SessionRef>("SELECT key, id FROM sessions WHERE state = 'importing' AND state != 'complete'")
      .all();
    if (hidden.length > 0) this.#commit({ sessions: hidden });
    await turns.take(() => this.#finish(hidden));
  }

  /** Resolves when nothing of them is left. With no argument, that goes for whatever was deleted elsewhere. */
  async destroy({ sessions = [], audioOf = [] }: Doomed = {}): Promise<void> {
    const committed: SessionRef[] = [];
    try {
      for (let from = 0; from === 0 || from < Math.max(sessions.length, audioOf.length); from += SESSIONS_PER_COMMIT) {
        if (from > 0) await yieldThread();
        const [some, someAudio] = [sessions, audioOf].map((all) => all.slice(from, from + SESSIONS_PER_COMMIT));
        this.#commitMakingRoom({ sessions: some, audioOf: someAudio });
        committed.push(...some);
      }
    } catch (error) {
      if (committed.length > 0) this.parts.turns.take(() => this.#finish(committed)).catch(logBug);
      throw error;
    }
    await this.parts.turns
      .takeFirst(() => this.#finish(committed))
      .catch((error) => {
        const { code, message } = explain(error);
        throw new ProductError(code, `It is deleted, but traces may remain until parrotscribe next starts. ${message}`);
      });
  }

  /** For text that was replaced, where the owner should not have to wait: the traces go in the background. */
  wipeSoon(): void {
    const { turns, closing } = this.parts;
    this.#mark();
    clearTimeout(this.#timer);
    const wipe = (): unknown => turns.take(() => this.#finish([])).catch((error) => closing.aborted || logBug(error));
    this.#timer = setTimeout(wipe, WIPE_DELAY_MS).unref();
  }

  /** A full disk is a reason to delete, and has no room even for the commit until the audio's files are gone. */
  #commitMakingRoom(doomed: Required<Doomed>): void {
    try {
      this.#commit(doomed);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "SQLITE_FULL") throw error;
      const tracks = [...doomed.sessions, ...doomed.audioOf].flatMap((session) => tracksOf(this.parts.store, session));
      for (const { path } of tracks) rmSync(path, { force: true });
      this.#commit(doomed);
    }
  }

  #commit({ sessions = [], audioOf = [] }: Doomed): void {
    const { store } = this.parts;
    store.transaction(() => {
      this.#mark();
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
    const last = store.sql<number | null>("SELECT max(key) FROM unwiped_deletions").pluck().get();
    if (last === null && sessions.length === 0) return;
    // Files go first, to free the space that the rest needs.
    await sweepAudio(store);
    const mark = await this.#removeRows(sessions);
    await search.settle(() => closing.throwIfAborted());
    await remnants.wipe(closing);
    store.sql("DELETE FROM unwiped_deletions WHERE key <= ? OR key = ?").run(last, mark ?? null);
  }

  /** Returns the mark that it made, since an earlier turn may have cleared the one made with the commit. */
  async #removeRows(sessions: SessionRef[]): Promise<number | undefined> {
    const { store, closing } = this.parts;
    let mark: number | undefined;
    const removeSome = store.sql(`DELETE FROM segments WHERE session_key = ? LIMIT ${SEGMENTS_PER_STEP}`);
    for (let next = 0; next < sessions.length; await yieldThread()) {
      closing.throwIfAborted();
      const untilMs = performance.now() + SLICE_MS;
      store.transaction(() => {
        mark ??= this.#mark();
        do {
          if (removeSome.run(sessions[next].key).changes === SEGMENTS_PER_STEP) continue;
          store.sql("DELETE FROM sessions WHERE key = ?").run(sessions[next++].key);
        } while (next < sessions.length && performance.now() < untilMs);
      });
    }
    return mark;
  }

  #mark(): number {
    return Number(this.parts.store.sql("INSERT INTO unwiped_deletions DEFAULT VALUES").run().lastInsertRowid);
  }
}
