import type { Speakers } from "../library/speakers/speakers.ts";
import type { Core } from "../platform/core.ts";
import type { Speech } from "../speech/speech.ts";
import type { Store } from "../store/store.ts";

export class Recorder {
  constructor(readonly parts: { core: Core; store: Store; speech: Speech; speakers: Speakers }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}
