import { randomUUID } from "node:crypto";
import { localIso } from "../contract/dates.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import { logBug } from "../platform/log.ts";
import type { Store } from "../store/store.ts";

const FLUSH_DELAY_MS = 200;
const REPEAT_MS = 60_000;

export interface Act {
  client: { id: string; name: string };
  tool: string;
  sessionId?: string;
}

type Entry = Act & { atMs: number; kind: "read" | "refused" | "change"; operationId?: string };
type Activity = OutputOf<"get_activity">["activity"][number];
type Fact = OutputOf<"get_audit">["facts"][number];
type Page = { limit: number; offset: number };

interface ActivityRecord {
  at_ms: number;
  client_id: string;
  client_name: string;
  tool: string;
  session_id: string | null;
  operation_id: string | null;
  title: string | null;
  outcome: Activity["outcome"] | "change";
}

/** The durable facts about mutations, and the owner's log of which client touched which session. */
export class Audit {
  readonly #running = new Set<string>();
  readonly #recentlyNoted = new Set<string>();
  #notedSinceMs = 0;
  #waiting: Entry[] = [];
  #flushTimer: NodeJS.Timeout | undefined;

  constructor(private readonly store: Store) {}

  /** Stores `started`, or throws. `finish` stores the outcome and the session that the work turned out to touch. */
  begin(tool: string, act?: Act): (outcome: "succeeded" | "failed", sessionId?: string) => void {
    const operationId = randomUUID();
    this.flush();
    const entryKey = this.store.transaction(() => {
      this.#addFact({ operationId, tool, outcome: "started" });
      return act && this.#addEntry({ ...act, atMs: Date.now(), kind: "change", operationId });
    });
    this.#running.add(operationId);
    return (outcome, sessionId) => {
      this.#running.delete(operationId);
      this.#tolerantly(() => {
        this.#addFact({ operationId, tool, outcome });
        if (entryKey && sessionId)
          this.store.sql("UPDATE activity SET session_id = ? WHERE key = ?").run(sessionId, entryKey);
      });
    };
  }

  /** Written a moment later and in batches, so that a read does not wait for the disk. */
  note(kind: "read" | "refused", act: Act): void {
    const atMs = Date.now();
    if (Math.abs(atMs - this.#notedSinceMs) > REPEAT_MS) {
      this.#recentlyNoted.clear();
      this.#notedSinceMs = atMs;
    }
    const identity = [kind, act.client.id, act.tool, act.sessionId].join();
    if (this.#recentlyNoted.has(identity)) return;
    this.#recentlyNoted.add(identity);
    this.#waiting.push({ ...act, atMs, kind });
    this.#flushTimer ??= setTimeout(() => this.flush(), FLUSH_DELAY_MS);
  }

  flush(): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    const entries = this.#waiting;
    this.#waiting = [];
    if (entries.length === 0) return;
    this.#tolerantly(() => {
      for (const entry of entries) this.#addEntry(entry);
    });
  }

  facts({ limit, offset }: Page): OutputOf<"get_audit"> {
    const newest = this.store
      .sql<Fact>("SELECT operation_id AS operationId, tool, outcome FROM audit ORDER BY key DESC LIMIT ? OFFSET ?")
      .all(limit + 1, offset);
    const facts = newest.slice(0, limit).reverse();
    const ended = this.store.sql("SELECT 1 FROM audit WHERE operation_id = ? AND outcome != 'started'");
    const unknownOperationIds = facts
      .map((fact) => fact.operationId)
      .filter((id) => !this.#running.has(id) && !ended.get(id));
    return { hasMore: newest.length > limit, facts, unknownOperationIds };
  }

  activity({ limit, offset, clientId, sessionId }: InputOf<"get_activity"> & Page): OutputOf<"get_activity"> {
    this.flush();
    const records = this.store
      .sql<ActivityRecord>(
        `SELECT a.*, s.title, coalesce(f.outcome, a.kind) AS outcome FROM activity a
         LEFT JOIN sessions s ON s.id = a.session_id
         LEFT JOIN audit f ON f.operation_id = a.operation_id AND f.outcome != 'started'
         WHERE (@clientId IS NULL OR a.client_id = @clientId) AND (@sessionId IS NULL OR a.session_id = @sessionId)
         ORDER BY a.key DESC LIMIT @limit OFFSET @offset`,
      )
      .all({ clientId: clientId ?? null, sessionId: sessionId ?? null, limit: limit + 1, offset });
    const unfinished = (operationId: string | null): Activity["outcome"] =>
      this.#running.has(operationId ?? "") ? "running" : "unknown";
    const activity = records.slice(0, limit).map((record) => ({
      at: localIso(record.at_ms),
      clientId: record.client_id,
      client: record.client_name,
      tool: record.tool,
      sessionId: record.session_id ?? undefined,
      title: record.title ?? undefined,
      outcome: record.outcome === "change" ? unfinished(record.operation_id) : record.outcome,
    }));
    return { hasMore: records.length > limit, activity };
  }

  #addFact({ operationId, tool, outcome }: Fact): void {
    this.store.sql("INSERT INTO audit (operation_id, tool, outcome) VALUES (?, ?, ?)").run(operationId, tool, outcome);
  }

  #addEntry({ atMs, client, tool, sessionId, kind, operationId }: Entry): number | bigint {
    return this.store
      .sql(
        "INSERT INTO activity (at_ms, client_id, client_name, tool, session_id, kind, operation_id) VALUES (?, ?, ?, ?, ?, ?, ?)",
      )
      .run(atMs, client.id, client.name, tool, sessionId ?? null, kind, operationId ?? null).lastInsertRowid;
  }

  /** For writes after the fact: the work is done, and failing its call now would misreport it. */
  #tolerantly(write: () => void): void {
    try {
      this.store.transaction(write);
      this.store.events.emit({ type: "changed", topic: "activity" });
    } catch (error) {
      logBug(error);
    }
  }
}
