import { SampleRing } from "../audio/sample-ring.ts";
import { SAMPLE_RATE_HZ, SAMPLES_PER_MS, type Source } from "../contract/audio.ts";
import { readTrack } from "../store/audio/reader.ts";
import type { StoredTrack } from "../store/audio/records.ts";
import type { FinishedTrack } from "../store/audio/tracks.ts";
import { TrackWriter } from "../store/audio/writer.ts";
import { Bell } from "./bell.ts";
import type { TimedTrack } from "./transcription.ts";

const RECENT_SAMPLES = 120 * SAMPLE_RATE_HZ;

/**
 * A track that is sealed and recognised at once. A reader that keeps up gets the audio from memory, untouched and
 * without delay. One that falls behind catches up from the disk, so nothing queues.
 */
export class GrowingTrack implements TimedTrack {
  readonly #recent = new SampleRing(RECENT_SAMPLES);
  readonly #changed = new Bell();
  #readTo = 0;
  #hasEnded = false;

  private constructor(private readonly writer: TrackWriter) {}

  static async open(track: StoredTrack): Promise<GrowingTrack> {
    return new GrowingTrack(await TrackWriter.open(track));
  }

  get source(): Source {
    return this.writer.track.source;
  }

  get lengthMs(): number {
    return this.#recent.end / SAMPLES_PER_MS;
  }

  /** What `flush` has yet to write. */
  get unstoredMs(): number {
    return this.writer.unstoredMs;
  }

  append(samples: Int16Array): void {
    this.writer.append(samples);
    this.#recent.append(samples);
    this.#changed.ring();
  }

  async flush(): Promise<void> {
    await this.writer.flush();
    this.#changed.ring();
  }

  /** Ends the track and makes it durable. After a failure it can be called again. */
  async finish(): Promise<FinishedTrack> {
    this.#hasEnded = true;
    this.#changed.ring();
    return this.writer.finish().finally(() => this.#changed.ring());
  }

  close(): Promise<void> {
    return this.writer.close();
  }

  /** For a writer that can wait: keeps the reader within what memory holds. */
  async awaitReader(signal: AbortSignal): Promise<void> {
    while (this.#recent.end - this.#readTo > RECENT_SAMPLES / 2) await this.#changed.wait(signal);
  }

  async *read(fromMs: number, signal: AbortSignal): AsyncGenerator<Int16Array> {
    const recent = this.#recent;
    for (let place = Math.round(fromMs * SAMPLES_PER_MS); place < recent.end || !this.#hasEnded; ) {
      signal.throwIfAborted();
      const stored = this.writer.storedMs * SAMPLES_PER_MS;
      let chunks: Iterable<Int16Array> | AsyncIterable<Int16Array> = [];
      if (place >= recent.start && place < recent.end) {
        chunks = [recent.slice(place, Math.min(recent.end, place + SAMPLE_RATE_HZ))];
      } else if (place < Math.min(recent.start, stored)) {
        chunks = readTrack(this.writer.track, place / SAMPLES_PER_MS, Math.min(recent.start, stored) / SAMPLES_PER_MS);
      } else {
        await this.#changed.wait(signal);
      }
      for await (const chunk of chunks) {
        place += chunk.length;
        this.#readTo = place;
        this.#changed.ring();
        yield chunk;
      }
    }
  }
}
