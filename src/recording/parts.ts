import type { Speakers } from "../library/speakers/speakers.ts";
import type { Core } from "../platform/core.ts";
import type { Speech } from "../speech/speech.ts";
import type { Store } from "../store/store.ts";

export interface Parts {
  core: Core;
  store: Store;
  speech: Speech;
  speakers: Speakers;
}

export function announceStatus({ core }: Parts): void {
  core.events.emit({ type: "changed", topic: "status" });
}
