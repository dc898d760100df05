import type { Store } from "../../store/store.ts";

export class SearchIndex {
  constructor(readonly parts: { store: Store }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}
