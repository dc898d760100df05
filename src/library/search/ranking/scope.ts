import type { Database } from "../../../store/database.ts";
import type { Condition } from "../../visibility.ts";
import type { IndexedSession, InvertedIndex } from "../storage/inverted-index.ts";

/** The sessions that one search looks at. Every statistic comes from these alone, so no ranking betrays another. */
export class Scope {
  /** Newest first. A session's place in this list is its slot. */
  readonly sessions: IndexedSession[] = [];
  /** By session key; -1 outside the scope. */
  readonly slots: Int32Array;
  readonly unavailableCount: number = 0;
  readonly wordCount: number = 0;
  readonly languages: number = 0;
  readonly batchIds = new Set<number>();

  constructor(library: Database, index: InvertedIndex, { sql, params }: Condition, unreadableKeys: Set<number>) {
    // A damaged session's key comes negated.
    const keys: number[] = JSON.parse(
      library
        .sql<string>(
          `SELECT json_group_array(iif(s.damaged, -s.key, s.key) ORDER BY s.started_at_ms DESC, s.key DESC)
           FROM sessions s WHERE ${sql}`,
        )
        .pluck()
        .get(...params) as string,
    );
    this.slots = new Int32Array(keys.reduce((most, key) => Math.max(most, key), 0) + 1).fill(-1);
    for (const key of keys) {
      const session = index.sessions.get(key);
      if (key < 0 || unreadableKeys.has(key)) this.unavailableCount++;
      else if (session) {
        this.slots[key] = this.sessions.push(session) - 1;
        this.wordCount += session.length;
        this.languages |= session.languages;
        this.batchIds.add(session.batchId);
      }
    }
  }
}
