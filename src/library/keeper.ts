import type { Core } from "../platform/core.ts";
import type { Store } from "../store/store.ts";
import type { SearchIndex } from "./search/search-index.ts";

export class Keeper {
  constructor(readonly parts: { core: Core; store: Store; search: SearchIndex }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}
