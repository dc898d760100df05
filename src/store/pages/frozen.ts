import { Database } from "../database.ts";
import { withEmptyLog } from "./empty-log.ts";

/**
 * Keeps the database's file as it is for the length of `use`, which starts at that same moment. Writes go on, into
 * the log: SQLite moves nothing from there to the file while a reader that began with an empty log is open.
 */
export async function whileFrozen<Result>(
  database: Database,
  key: Uint8Array,
  use: () => Promise<Result>,
): Promise<Result> {
  return withEmptyLog(database, async () => {
    const reader = new Database(database.connection.name, key, { readonly: true });
    try {
      reader.connection.exec("BEGIN; PRAGMA schema_version");
      return await use();
    } finally {
      reader.close();
    }
  });
}
