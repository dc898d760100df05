import type { AppEvent } from "../contract/events.ts";
import { logBug } from "./log.ts";

/** Tells every part of the app what happened. Listeners run at once, and one that throws harms no other. */
export class Events {
  readonly #listeners = new Set<(event: AppEvent) => void>();

  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: AppEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: AppEvent): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(event);
      } catch (error) {
        logBug(error);
      }
    }
  }
}
