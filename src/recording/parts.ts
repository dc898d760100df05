import type { Session } from "../library/sessions.ts";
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

/** A recording whose speech is not all stored yet. */
export interface Unfinished {
  readonly session: Session;
  readonly backlogMs: number;
  /** Why it is held up. */
  readonly problem: string | undefined;
  /** Tries at once if it is held up. Resolves when all its speech is stored, and rejects when this attempt fails. */
  finish(): Promise<void>;
}

export function announceStatus({ core }: Parts): void {
  core.events.emit({ type: "changed", topic: "status" });
}
