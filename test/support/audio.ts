import { bytesOf } from "../../src/audio/pcm.ts";
import { wavHeader } from "../../src/audio/wav-header.ts";
import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { type AudioStore, createTracks, finishTrack, type SessionName } from "../../src/store/audio/tracks.ts";
import { TrackWriter } from "../../src/store/audio/writer.ts";

export function tone(seconds: number, hertz = 440, level = 0.3): Int16Array {
  const step = (2 * Math.PI * hertz) / SAMPLE_RATE_HZ;
  return Int16Array.from({ length: seconds * SAMPLE_RATE_HZ }, (_, i) => 32767 * level * Math.sin(i * step));
}

/** From -1 to 1, over the length that both have. */
export function correlation(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [ab, aa, bb] = [0, 0, 0];
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    ab += a[i] * b[i];
    aa += a[i] * a[i];
    bb += b[i] * b[i];
  }
  return ab / Math.sqrt(aa * bb || 1);
}

/** Gives a seeded session sealed audio, such as `{ F: tone(3) }`. */
export async function seedAudio(store: AudioStore, session: SessionName, audio: Record<string, Int16Array>) {
  for (const track of createTracks(store, session, Object.keys(audio) as never)) {
    const writer = await TrackWriter.open(track);
    writer.append(audio[track.source]);
    finishTrack(store, session, await writer.finish());
    await writer.close();
  }
}

export const wavOf = (samples: Int16Array): Buffer => Buffer.concat([wavHeader(samples.length), bytesOf(samples)]);
