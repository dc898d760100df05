import { basename } from "node:path";
import { setTimeout as sleep, setImmediate as yieldThread } from "node:timers/promises";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Capture, Deliver, LiveSource } from "../capture.ts";
import { decodeAudio } from "./decode.ts";

const TICK_MS = 20;
const MOST_SAMPLES_A_STEP = 500 * SAMPLES_PER_MS;

class PlayedFile {
  hasEnded = false;
  readonly #closed = new AbortController();
  readonly #chunks: AsyncIterator<Int16Array>;
  #rest: Int16Array = new Int16Array(0);

  constructor(
    readonly source: LiveSource,
    private readonly path: string,
  ) {
    this.#chunks = decodeAudio(path, this.#closed.signal).chunks[Symbol.asyncIterator]();
  }

  async fill(): Promise<void> {
    while (this.#rest.length === 0 && !this.hasEnded) {
      const { done, value } = await this.#chunks.next().catch((error: unknown) => {
        throw error instanceof ProductError
          ? new ProductError(error.code, `${basename(this.path)}: ${error.message}`)
          : error;
      });
      if (done) this.hasEnded = true;
      else this.#rest = value;
    }
  }

  /** Silence follows the end, as it would from a device. */
  async take(count: number): Promise<Int16Array> {
    const samples = new Int16Array(count);
    for (let filled = 0; filled < count && !this.hasEnded; await this.fill()) {
      const part = this.#rest.subarray(0, count - filled);
      samples.set(part, filled);
      filled += part.length;
      this.#rest = this.#rest.subarray(part.length);
    }
    return samples;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#chunks.return?.();
  }
}

async function play(files: PlayedFile[], speed: number, deliver: Deliver, signal: AbortSignal): Promise<void> {
  const startMs = performance.now();
  const tickSamples = TICK_MS * SAMPLES_PER_MS;
  for (let played = 0; !signal.aborted && files.some((file) => !file.hasEnded); ) {
    const due = Math.floor((performance.now() - startMs) * speed * SAMPLES_PER_MS) - played;
    const count = Math.min(MOST_SAMPLES_A_STEP, due - (due % tickSamples));
    for (const file of count > 0 ? files : []) deliver(file.source, await file.take(count));
    played += count;
    const waitMs = (tickSamples - (due - count)) / SAMPLES_PER_MS / speed;
    await (waitMs > 0 ? sleep(Math.min(TICK_MS, waitMs)) : yieldThread());
  }
}

/** Plays files as if they were devices, `speed` times as fast. A file that cannot be read fails here. */
export async function openPlayback(paths: Partial<Record<LiveSource, string>>, speed: number): Promise<Capture> {
  // System audio goes first, as it does in a room, so that its echo never arrives before it.
  const files = (["S", "M"] as const).flatMap((source) => (paths[source] ? new PlayedFile(source, paths[source]) : []));
  const close = (): Promise<unknown> => Promise.all(files.map((file) => file.close()));
  try {
    for (const file of files) await file.fill();
  } catch (error) {
    await close();
    throw error;
  }
  return {
    sources: files.map((file) => file.source),
    report: (source) => (paths[source] ? { health: "ok", device: "file" } : { health: "off" }),
    run: (deliver, signal) => play(files, speed, deliver, signal).finally(close),
  };
}
