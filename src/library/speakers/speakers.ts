import type { Core } from "../../platform/core.ts";
import type { Speech } from "../../speech/speech.ts";
import type { Store } from "../../store/store.ts";

export class Speakers {
  constructor(readonly parts: { core: Core; store: Store; speech: Speech }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}
