import { peakOf, type Source } from "../contract/audio.ts";
import type { Events } from "../platform/events.ts";

export const LEVELS_EVERY_MS = 100;

/** Gathers each source's peak between two `levels` events. */
export class LevelMeter {
  #levels: Partial<Record<Source, number>> = {};

  constructor(private readonly events: Events) {}

  add(source: Source, samples: Int16Array): void {
    this.#levels[source] = Math.max(this.#levels[source] ?? 0, peakOf(samples));
  }

  send(): void {
    if (Object.keys(this.#levels).length > 0) this.events.emit({ type: "levels", levels: this.#levels });
    this.#levels = {};
  }
}
