import type { ProductError } from "../contract/errors.ts";
import { explain } from "../platform/failures.ts";
import { Bell } from "./bell.ts";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 120_000;

/** Work that is tried until it succeeds or is cancelled, because giving up would lose part of a meeting. */
export class Persistence {
  /** Why the last attempt failed, until one gets somewhere. */
  problem: ProductError | undefined;
  /** Never rejects. */
  readonly ended: Promise<void>;
  readonly #hurry = new Bell();
  #pauseMs = FIRST_PAUSE_MS;
  #attempt: Promise<void> | undefined;
  #isDone = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    this.ended = this.#persist().catch(() => {});
  }

  /** Joins the attempt under way, or else makes one now. */
  attempt(): Promise<void> {
    if (this.#isDone) return Promise.resolve();
    this.#attempt ??= this.#try().finally(() => {
      this.#attempt = undefined;
    });
    this.#hurry.ring();
    return this.#attempt;
  }

  noteProgress(): void {
    if (!this.problem) return;
    this.problem = undefined;
    this.#pauseMs = FIRST_PAUSE_MS;
    this.onChange();
  }

  async #try(): Promise<void> {
    try {
      this.signal.throwIfAborted();
      await this.work();
      this.#isDone = true;
      this.noteProgress();
    } catch (error) {
      this.signal.throwIfAborted();
      this.problem = explain(error);
      this.onChange();
      throw this.problem;
    }
  }

  async #persist(): Promise<void> {
    for (;;) {
      await this.attempt().catch(() => {});
      if (this.#isDone) return;
      await this.#hurry.wait(this.signal, this.#pauseMs);
      this.#pauseMs = Math.min(LONGEST_PAUSE_MS, 2 * this.#pauseMs);
    }
  }
}
