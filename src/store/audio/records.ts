import { open, stat } from "node:fs/promises";
import { SAMPLES_PER_MS, type Source } from "../../contract/audio.ts";
import { SEAL_OVERHEAD_BYTES, seal, unseal } from "../seal.ts";

/**
 * A track's file is a row of sealed records, each with half a second of peaks and Opus packets.
 * The bit rate is constant, so all records have one size: a seek is a multiplication, damage cannot spread,
 * and sizes tell nothing of when anyone spoke.
 */
export const AUDIO_FORMAT = 1;
export const RECORD_MS = 500;
export const RECORD_SAMPLES = RECORD_MS * SAMPLES_PER_MS;
export const PEAK_MS = 100;
export const PEAKS_PER_RECORD = RECORD_MS / PEAK_MS;
export const PACKET_SAMPLES = 20 * SAMPLES_PER_MS;
export const PACKET_BYTES = 80;
export const PACKETS_PER_RECORD = RECORD_SAMPLES / PACKET_SAMPLES;
export const RECORD_BYTES = PEAKS_PER_RECORD + PACKETS_PER_RECORD * PACKET_BYTES + SEAL_OVERHEAD_BYTES;

const RECORDS_PER_READ = 8;

/** All that reading a track takes, so that it can be sent to another thread or process. */
export interface StoredTrack {
  sessionId: string;
  source: Source;
  path: string;
  key: Uint8Array;
  /** Null while it is being written. */
  durationMs: number | null;
  settledMs: number;
}

const placeOf = (track: StoredTrack, index: number): string =>
  `audio ${AUDIO_FORMAT} ${track.sessionId} ${track.source} ${index}`;

export function sealRecord(track: StoredTrack, index: number, plain: Uint8Array): Buffer {
  return seal(track.key, plain, placeOf(track, index));
}

export const isMissing = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "ENOENT";

/** The track's length: as recorded when it was finished, or else what is on disk so far. */
export async function trackDurationMs(track: StoredTrack): Promise<number> {
  if (track.durationMs !== null) return track.durationMs;
  const { size } = await stat(track.path).catch((error) => (isMissing(error) ? { size: 0 } : Promise.reject(error)));
  return Math.floor(size / RECORD_BYTES) * RECORD_MS;
}

/** Records `first` up to `end`, opened. One that is damaged or cut off comes as `undefined`. */
export async function* readRecords(track: StoredTrack, first: number, end: number): AsyncGenerator<Buffer | undefined> {
  if (first >= end) return;
  const file = await open(track.path);
  try {
    for (let start = first; start < end; start += RECORDS_PER_READ) {
      const count = Math.min(RECORDS_PER_READ, end - start);
      const { buffer } = await file.read({
        buffer: Buffer.alloc(count * RECORD_BYTES),
        position: start * RECORD_BYTES,
      });
      for (let i = 0; i < count; i++) {
        yield unseal(track.key, buffer.subarray(i * RECORD_BYTES, (i + 1) * RECORD_BYTES), placeOf(track, start + i));
      }
    }
  } finally {
    await file.close();
  }
}
