import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import { decodeRecord, levelOfPeak, openDecoder } from "./codec.ts";
import {
  isMissing,
  PEAK_MS,
  PEAKS_PER_RECORD,
  RECORD_MS,
  RECORD_SAMPLES,
  readRecords,
  type StoredTrack,
  trackDurationMs,
} from "./records.ts";
import { type AudioStore, type FinishedTrack, type SessionName, tracksOf } from "./tracks.ts";

/**
 * The track from `fromMs` to `toMs` or its end, half a second at a time, with silence for a damaged record.
 * Times may have fractions, to name an exact sample. It leaves the thread free every few milliseconds.
 */
export async function* readTrack(track: StoredTrack, fromMs = 0, toMs = Infinity): AsyncGenerator<Int16Array> {
  const from = Math.round(fromMs * SAMPLES_PER_MS);
  const to = Math.round(Math.min(toMs, await trackDurationMs(track)) * SAMPLES_PER_MS);
  if (from >= to) return;
  // The decoder settles on the record before.
  const first = Math.max(0, Math.floor(from / RECORD_SAMPLES) - 1);
  const decoder = await openDecoder();
  try {
    let start = first * RECORD_SAMPLES;
    for await (const record of readRecords(track, first, Math.ceil(to / RECORD_SAMPLES))) {
      const wanted = decodeRecord(decoder, record).subarray(Math.max(0, from - start), to - start);
      if (wanted.length > 0) yield wanted;
      start += RECORD_SAMPLES;
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
    throw new ProductError("not_found", "The session's audio file is missing. Restore a backup to get it back.");
  } finally {
    decoder.free();
  }
}

/** All the tracks together, as one would have heard them. */
export async function* readMix(tracks: StoredTrack[], fromMs = 0, toMs = Infinity): AsyncGenerator<Int16Array> {
  const readers = tracks.map((track) => readTrack(track, fromMs, toMs));
  try {
    for (;;) {
      const results = await Promise.all(readers.map((reader) => reader.next()));
      const parts = results.flatMap(({ done, value }) => (done ? [] : [value])).sort((a, b) => b.length - a.length);
      if (parts.length === 0) return;
      const [mix, ...others] = parts;
      for (const part of others) {
        for (let i = 0; i < part.length; i++) mix[i] = Math.max(-32768, Math.min(32767, mix[i] + part[i]));
      }
      yield mix;
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return(undefined)));
  }
}

export async function mixDurationMs(tracks: StoredTrack[]): Promise<number> {
  return Math.max(0, ...(await Promise.all(tracks.map(trackDurationMs))));
}

/** Opens every record. For a track that a crash left unfinished, the result is what `finishTrack` needs. */
export async function scanTrack(track: StoredTrack): Promise<FinishedTrack & { damagedMs: number }> {
  const durationMs = await trackDurationMs(track);
  const count = Math.ceil(durationMs / RECORD_MS);
  const peaks = new Uint8Array(count * PEAKS_PER_RECORD);
  let index = 0;
  let sound = 0;
  try {
    for await (const record of readRecords(track, 0, count)) {
      if (record) peaks.set(record.subarray(0, PEAKS_PER_RECORD), index * PEAKS_PER_RECORD);
      if (record) sound++;
      index++;
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  return { source: track.source, durationMs, peaks, damagedMs: Math.min(durationMs, (count - sound) * RECORD_MS) };
}

/** How much of the session's audio is damaged or missing, summed over its tracks. */
export async function verifyAudio(store: AudioStore, session: SessionName): Promise<{ damagedMs: number }> {
  const scans = await Promise.all(tracksOf(store, session).map(scanTrack));
  return { damagedMs: scans.reduce((sum, scan) => sum + scan.damagedMs, 0) };
}

/** The session's waveform: the loudest level, from 0 to 1, in each of at most `mostPoints` equal stretches. */
export async function readPeaks(
  store: AudioStore,
  session: SessionName,
  mostPoints: number,
): Promise<{ durationMs: number; peaks: number[] }> {
  const tracks = tracksOf(store, session);
  const stored = store.sql<Buffer>("SELECT peaks FROM audio_peaks WHERE session_key = ? AND source = ?").pluck();
  const rows = await Promise.all(
    tracks.map(async (track) => stored.get(session.key, track.source) ?? (await scanTrack(track)).peaks),
  );
  const durationMs = await mixDurationMs(tracks);
  const length = Math.ceil(durationMs / PEAK_MS);
  const points = new Uint8Array(Math.min(mostPoints, length));
  for (const row of rows) {
    for (let i = 0; i < Math.min(length, row.length); i++) {
      const point = Math.floor((i * points.length) / length);
      points[point] = Math.max(points[point], row[i]);
    }
  }
  return { durationMs, peaks: Array.from(points, (byte) => Number(levelOfPeak(byte).toFixed(4))) };
}
