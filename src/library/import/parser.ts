import { buffer } from "node:stream/consumers";
import type { Job } from "../jobs/job.ts";
import { JobThread } from "../jobs/job-thread.ts";
import { Turns } from "../jobs/turns.ts";
import type { Incoming } from "./incoming.ts";
import type { Parsed } from "./parse-job.ts";

const IDLE_MS = 5000;

/** One thread reads every transcript in turn, however many arrive at once. It ends when no more come. */
export class TranscriptParser {
  readonly #turns = new Turns();
  readonly #thread = new JobThread();
  #idleTimer: NodeJS.Timeout | undefined;

  parse(file: Incoming, job: Job): Promise<Parsed> {
    return this.#turns.take(async () => {
      clearTimeout(this.#idleTimer);
      try {
        const source = { path: file.name, bytes: await buffer(file.read()), modifiedAtMs: file.modifiedAtMs };
        return await this.#thread.run("parseTranscript", source, job);
      } finally {
        this.#idleTimer = setTimeout(() => this.#thread.close(), IDLE_MS).unref();
      }
    });
  }

  async close(): Promise<void> {
    await this.#turns.close();
    await this.#thread.close();
  }
}
