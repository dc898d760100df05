import { setTimeout as sleep } from "node:timers/promises";
import { ProductError } from "../../contract/errors.ts";
import type { Database } from "../database.ts";

const RETRY_MS = 10;
const DEADLINE_MS = 40_000;

function tryToEmpty({ connection }: Database): boolean {
  const timeoutMs = connection.pragma("busy_timeout", { simple: true });
  // SQLite would wait for readers by blocking this thread.
  connection.pragma("busy_timeout = 0");
  try {
    return connection.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
  } finally {
    connection.pragma(`busy_timeout = ${timeoutMs}`);
  }
}

/** Runs `work` at a moment when the write-ahead log is empty, so that the file alone is the whole database. */
export async function withEmptyLog<Result>(database: Database, work: () => Result): Promise<Result> {
  for (const deadlineMs = performance.now() + DEADLINE_MS; !tryToEmpty(database); await sleep(RETRY_MS)) {
    if (performance.now() > deadlineMs) {
      throw new ProductError(
        "library_unavailable",
        "Another program keeps reading the library. Close it and try again.",
      );
    }
  }
  return work();
}
