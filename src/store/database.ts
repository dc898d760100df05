import Sqlite from "better-sqlite3-multiple-ciphers";

export type Connection = Sqlite.Database;
export type Statement<Row> = Sqlite.Statement<unknown[], Row>;

/** One connection to an encrypted database. Each thread opens its own. */
export class Database {
  readonly connection: Connection;
  readonly #statements = new Map<string, Statement<unknown>>();

  constructor(path: string, key: Uint8Array, options: { readonly?: boolean } = {}) {
    this.connection = new Sqlite(path, options);
    try {
      this.connection.pragma("cipher = 'chacha20'");
      this.connection.pragma(`key = 'raw:${Buffer.from(key).toString("hex")}'`);
      // SQLite's temporary files are not encrypted.
      this.connection.pragma("temp_store = MEMORY");
      // SQLite's own lower() knows only ASCII.
      this.connection.function("fold_case", { deterministic: true }, (text) => String(text).toLowerCase());
      if (options.readonly) return;
      for (const setting of [
        "journal_mode = WAL",
        "synchronous = FULL",
        "fullfsync = ON",
        "secure_delete = ON",
        "foreign_keys = ON",
      ]) {
        this.connection.pragma(setting);
      }
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  /** A prepared statement, kept for the next call. Values go in parameters, so the set of texts stays small. */
  sql<Row = unknown>(text: string): Statement<Row> {
    let statement = this.#statements.get(text);
    if (!statement) {
      statement = this.connection.prepare(text);
      this.#statements.set(text, statement);
    }
    return statement as Statement<Row>;
  }

  transaction<Result>(work: () => Result): Result {
    return this.connection.transaction(work).immediate();
  }

  close(): void {
    this.connection.close();
  }
}
