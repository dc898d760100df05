import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import type { OpusEncoderHandle } from "libopus-wasm";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { encodeRecord, openEncoder } from "./codec.ts";
import { PEAKS_PER_RECORD, RECORD_BYTES, RECORD_MS, RECORD_SAMPLES, type StoredTrack, sealRecord } from "./records.ts";
import type { FinishedTrack } from "./tracks.ts";

// A killed process loses nothing that was written. This bounds what a power cut takes.
const SYNC_EVERY_MS = 2000;

/** Seals a track as it grows. What the disk refuses waits in memory for the next `flush`. */
export class TrackWriter {
  readonly #record = new Int16Array(RECORD_SAMPLES);
  readonly #unwritten: Buffer[] = [];
  #peaks = new Uint8Array(64 * PEAKS_PER_RECORD);
  /** Starts below zero to cancel the codec's delay, so that audio is read back at the time it was heard. */
  #filled: number;
  #samples = 0;
  #writtenRecords = 0;
  #lastFlush: Promise<unknown> = Promise.resolve();
  #syncedAtMs = performance.now();

  private constructor(
    readonly track: StoredTrack,
    private readonly file: FileHandle,
    private readonly encoder: OpusEncoderHandle,
  ) {
    this.#filled = -encoder.getLookahead();
  }

  static async open(track: StoredTrack): Promise<TrackWriter> {
    await mkdir(dirname(track.path), { recursive: true, mode: 0o700 });
    const file = await open(track.path, "wx", 0o600);
    return new TrackWriter(track, file, await openEncoder());
  }

  get storedMs(): number {
    return this.#writtenRecords * RECORD_MS;
  }

  get unstoredMs(): number {
    return this.#unwritten.length * RECORD_MS;
  }

  /** Takes about 1.5 ms for each second of audio, so pass a few seconds at most. */
  append(samples: Int16Array): void {
    this.#samples += samples.length;
    let offset = Math.min(samples.length, Math.max(0, -this.#filled));
    this.#filled += offset;
    while (offset < samples.length) {
      const part = samples.subarray(offset, offset + RECORD_SAMPLES - this.#filled);
      this.#record.set(part, this.#filled);
      this.#filled += part.length;
      offset += part.length;
      if (this.#filled === RECORD_SAMPLES) this.#sealRecord();
    }
  }

  /** Writes the whole records. After a failure it can be called again. */
  flush(): Promise<void> {
    const flushed = this.#lastFlush.then(() => this.#write());
    this.#lastFlush = flushed.catch(() => {});
    return flushed;
  }

  /** Makes the track whole and durable; give the result to `finishTrack`. After a failure it can be called again. */
  async finish(): Promise<FinishedTrack> {
    while (this.#sealedRecords * RECORD_SAMPLES < this.#samples) this.#sealRecord();
    await this.flush();
    await this.file.sync();
    return {
      source: this.track.source,
      durationMs: Math.floor(this.#samples / SAMPLES_PER_MS),
      peaks: this.#peaks.subarray(0, this.#sealedRecords * PEAKS_PER_RECORD),
    };
  }

  async close(): Promise<void> {
    await this.#lastFlush;
    this.encoder.free();
    await this.file.close();
  }

  get #sealedRecords(): number {
    return this.#writtenRecords + this.#unwritten.length;
  }

  #sealRecord(): void {
    const index = this.#sealedRecords;
    const plain = encodeRecord(this.encoder, this.#record.fill(0, Math.max(0, this.#filled)));
    if (index * PEAKS_PER_RECORD === this.#peaks.length) {
      this.#peaks = Buffer.concat([this.#peaks], 2 * this.#peaks.length);
    }
    this.#peaks.set(plain.subarray(0, PEAKS_PER_RECORD), index * PEAKS_PER_RECORD);
    this.#unwritten.push(sealRecord(this.track, index, plain));
    this.#filled = 0;
  }

  async #write(): Promise<void> {
    const count = this.#unwritten.length;
    const bytes = Buffer.concat(this.#unwritten);
    for (let done = 0; done < bytes.length; ) {
      const position = this.#writtenRecords * RECORD_BYTES + done;
      done += (await this.file.write(bytes, done, bytes.length - done, position)).bytesWritten;
    }
    this.#unwritten.splice(0, count);
    this.#writtenRecords += count;
    if (performance.now() - this.#syncedAtMs < SYNC_EVERY_MS) return;
    this.#syncedAtMs = performance.now();
    // Not awaited, since a busy disk would hold up the next record. `finish` reports a disk that cannot sync.
    this.file.datasync().catch(() => {});
  }
}
