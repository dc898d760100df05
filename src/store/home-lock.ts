import Sqlite from "better-sqlite3-multiple-ciphers";
import { ProductError } from "../contract/errors.ts";
import type { Home } from "../platform/home.ts";

/**
 * Claims the home for this process, and returns the release. SQLite's file lock is the operating system's own,
 * so it ends with the process however that dies, and no clock or process id can make it look stale.
 */
export function lockHome(home: Home): () => void {
  const lock = new Sqlite(home.lockFile, { timeout: 300 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== "SQLITE_BUSY") throw error;
    throw new ProductError(
      "not_permitted",
      `parrotscribe is already running for ${home.root}. Use that one, stop it with \`parrotscribe quit\`, or set another PARROTSCRIBE_HOME.`,
    );
  }
  return () => lock.close();
}
