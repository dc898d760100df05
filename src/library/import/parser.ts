import { buffer } from "node:stream/consumers";
import type { Job } from "../jobs/job.ts";
import { JobThread } from "../jobs/job-thread.ts";
import { LibraryTurns } from "../jobs/library-turns.ts";
import type { Incoming } from "./incoming.ts";
import type { Parsed } from "./parse-job.ts";

const IDLE_MS = 5000;

/** One thread reads every transcript in turn, however many arrive at once. It ends when no more come. */
export class TranscriptParser {
  readonly #turns = new LibraryTurns();
  readonly #thread = new JobThread();
  #idleTimer: NodeJS.Timeout | undefined;

  parse(file: Incoming, job: Job): Promise<Parsed> {
    return this.#turns.take(async () => {
      clearTimeout(this.#idleTimer);
      // Parsing never pauses to hear of a cancellation, and has nothing to clean up.
      const stop = (): void => void this.#thread.close();
      job.signal.addEventListener("abort", stop);
      try {
        const source = { path: file.name, bytes: await buffer(file.read()), modifiedAtMs: file.modifiedAtMs };
        return await this.#thread.run("parseTranscript", source, job);
      } finally {
        job.signal.removeEventListener("abort", stop);
        this.#idleTimer = setTimeout(() => this.#thread.close(), IDLE_MS).unref();
      }
    });
  }

  async close(): Promise<void> {
    await this.#turns.close();
    await this.#thread.close();
  }
}
