import { bytesOf } from "../audio/pcm.ts";
import { wavHeader } from "../audio/wav-header.ts";
import { SAMPLES_PER_MS } from "../contract/audio.ts";
import { ProductError } from "../contract/errors.ts";
import type { pageOperations } from "../contract/operations/page.ts";
import { readSegments } from "../library/segments.ts";
import { mixDurationMs, readMix, readPeaks } from "../store/audio/reader.ts";
import type { StoredTrack } from "../store/audio/records.ts";
import { tracksOf } from "../store/audio/tracks.ts";
import type { Handlers } from "./context.ts";

export interface PageControl {
  start(): Promise<void>;
  newLink(): Promise<string>;
  close(): Promise<void>;
}

const RIFF_PREFIX_BYTES = 8;

/** A range may start or end in the header, or in the middle of a sample. */
async function* wavBytes(header: Buffer, tracks: StoredTrack[], from: number, to: number): AsyncGenerator<Uint8Array> {
  if (from < header.length) yield header.subarray(from, to);
  const firstSample = Math.max(0, Math.floor((from - header.length) / 2));
  const endSample = Math.ceil((to - header.length) / 2);
  let at = header.length + firstSample * 2;
  for await (const samples of readMix(tracks, firstSample / SAMPLES_PER_MS, endSample / SAMPLES_PER_MS)) {
    yield bytesOf(samples).subarray(Math.max(0, from - at), to - at);
    at += samples.byteLength;
  }
}

export const pageHandlers: Handlers<typeof pageOperations> = {
  new_page_link: async ({ app }) => ({ url: await app.page.newLink() }),
  get_timeline: ({ library, session }, { sessionId }) => {
    const segments = readSegments(library.store, session(sessionId).key);
    const speakers = [...new Set(segments.map((segment) => segment.speaker))];
    const indexes = new Map(speakers.map((speaker, index) => [speaker, index]));
    return {
      speakers,
      spans: segments.map(({ startMs, endMs, speaker }) => [startMs, endMs, indexes.get(speaker) as number]),
    };
  },
  get_waveform: ({ library, session }, { sessionId, points }) => readPeaks(library.store, session(sessionId), points),
  open_audio: async ({ library, session }, { sessionId }) => {
    const tracks = tracksOf(library.store, session(sessionId));
    if (tracks.length === 0) throw new ProductError("not_found", "This session has no audio. Read its transcript.");
    const header = wavHeader(Math.round((await mixDurationMs(tracks)) * SAMPLES_PER_MS));
    const sizeBytes = header.readUInt32LE(4) + RIFF_PREFIX_BYTES;
    return { sizeBytes, read: (fromByte, toByte) => wavBytes(header, tracks, fromByte, toByte) };
  },
};
