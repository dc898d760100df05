import { closeSync, openSync, rmSync } from "node:fs";
import type { Core } from "../platform/core.ts";
import type { PageFile } from "../store/pages/page-file.ts";
import { Remnants } from "../store/pages/remnants.ts";
import { databaseKey, databasePath, type Store } from "../store/store.ts";
import { Shredder } from "./deletion/shredder.ts";
import { Importer } from "./import/importer.ts";
import { spoolFolder } from "./import/spool.ts";
import { LibraryTurns } from "./jobs/library-turns.ts";
import { RetentionKeeper } from "./retention/retention.ts";
import type { SearchIndex } from "./search/search-index.ts";

/** What brings sessions into the open library, and what destroys them. */
export class Keeper {
  readonly turns = new LibraryTurns();
  readonly pages: PageFile;
  readonly shredder: Shredder;
  readonly importer: Importer;
  readonly retention: RetentionKeeper;
  readonly #closing = new AbortController();

  constructor({ core, store, search }: { core: Core; store: Store; search: SearchIndex }) {
    this.pages = { descriptor: openSync(databasePath(store.folder), "r+"), key: databaseKey(store.masterKey) };
    const remnants = new Remnants(store, this.pages, (work) => search.whileIdle(work));
    this.shredder = new Shredder({ store, search, remnants, turns: this.turns, closing: this.#closing.signal });
    this.importer = new Importer({ store, shredder: this.shredder });
    this.retention = new RetentionKeeper({ core, store, shredder: this.shredder });
    rmSync(spoolFolder(store.folder), { recursive: true, force: true });
  }

  async start(): Promise<void> {
    await Promise.all([this.shredder.resume(), this.retention.start()]);
  }

  async close(): Promise<void> {
    this.retention.close();
    this.#closing.abort();
    await Promise.all([this.turns.close(), this.importer.close()]);
    closeSync(this.pages.descriptor);
  }
}
