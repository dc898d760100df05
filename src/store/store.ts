import { join } from "node:path";
import type { Events } from "../platform/events.ts";
import { Database } from "./database.ts";
import { migrate } from "./migrations.ts";
import { deriveKey } from "./seal.ts";

export const databasePath = (folder: string): string => join(folder, "library.db");
export const databaseKey = (masterKey: Uint8Array): Buffer => deriveKey(masterKey, "database");

/** The open library. Only the main thread writes to it, in short transactions; workers read. */
export class Store extends Database {
  constructor(
    readonly folder: string,
    readonly masterKey: Buffer,
    readonly events: Events,
  ) {
    super(databasePath(folder), databaseKey(masterKey));
    try {
      migrate(this);
    } catch (error) {
      this.close();
      throw error;
    }
  }
}
