import { ProductError } from "../../contract/errors.ts";
import { Turns } from "../../platform/turns.ts";

/**
 * Work on the library's files, one piece at a time. A backup or a check holds a view of the past, which would keep
 * deleted words alive, so it gives way to a deletion and starts again afterwards.
 */
export class LibraryTurns extends Turns {
  #isClosed = false;
  readonly #givingWay = new Set<AbortController>();

  override take<Result>(work: () => Promise<Result>): Promise<Result> {
    return super.take(() => {
      if (this.#isClosed) throw new ProductError("not_running", "The library has closed. Try again once it is open.");
      return work();
    });
  }

  takeFirst<Result>(work: () => Promise<Result>): Promise<Result> {
    for (const attempt of this.#givingWay) attempt.abort();
    return this.take(work);
  }

  async takeGivingWay<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    for (;;) {
      signal.throwIfAborted();
      const attempt = new AbortController();
      const abort = (): void => attempt.abort();
      signal.addEventListener("abort", abort);
      this.#givingWay.add(attempt);
      try {
        return await this.take(() => {
          attempt.signal.throwIfAborted();
          return work(attempt.signal);
        });
      } catch (error) {
        if (!attempt.signal.aborted || this.#isClosed) throw error;
      } finally {
        this.#givingWay.delete(attempt);
        signal.removeEventListener("abort", abort);
      }
    }
  }

  /** Ends what can give way, waits for the rest, and refuses any more. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.takeFirst(async () => {}).catch(() => {});
  }
}
