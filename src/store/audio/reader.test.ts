import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { correlation, seedAudio, tone } from "../../../test/support/audio.ts";
import { scratchStore, seedSession } from "../../../test/support/library.ts";
import { collectPcm, joinPcm } from "../../audio/pcm.ts";
import { peakOf } from "../../contract/audio.ts";
import { readMix, readPeaks, readTrack, scanTrack, verifyAudio } from "./reader.ts";
import { RECORD_BYTES } from "./records.ts";
import { audioFiles, createTracks, destroyAudio, sweepAudio, tracksOf } from "./tracks.ts";
import { TrackWriter } from "./writer.ts";

let store: ReturnType<typeof scratchStore>;
beforeEach(() => {
  store = scratchStore();
});
afterEach(() => store.dispose());

const melody = joinPcm([tone(1, 313), tone(1, 521), tone(1.25, 877)]);

async function stored(audio) {
  const session = seedSession(store);
  await seedAudio(store, session, audio);
  return { session, tracks: tracksOf(store, session) };
}

test("any range reads back at its exact place and length", async () => {
  const { tracks } = await stored({ F: melody });
  const range = fc.tuple(fc.nat(50_000), fc.integer({ min: 800, max: 30_000 }));
  const readsBack = fc.asyncProperty(range, async ([from, length]) => {
    const read = await collectPcm(readTrack(tracks[0], from / 16, (from + length) / 16));
    const wanted = melody.subarray(from, from + length);
    expect(read.length).toBe(wanted.length);
    expect(correlation(read, wanted)).toBeGreaterThan(0.95);
  });
  await fc.assert(readsBack, { seed: 1, numRuns: 40 });
});

test("a flipped bit costs only its record, and records cannot change places", async () => {
  const { session, tracks } = await stored({ F: melody });
  const bytes = readFileSync(tracks[0].path);
  bytes[2 * RECORD_BYTES + 100] ^= 1;
  writeFileSync(tracks[0].path, bytes);
  const read = await collectPcm(readTrack(tracks[0]));
  expect(await verifyAudio(store, session)).toEqual({ damagedMs: 500 });
  expect(peakOf(read.subarray(16_000, 24_000))).toBe(0);
  expect(correlation(read.subarray(0, 16_000), melody)).toBeGreaterThan(0.97);
  expect(correlation(read.subarray(24_000), melody.subarray(24_000))).toBeGreaterThan(0.95);

  bytes.copy(bytes, 0, RECORD_BYTES, 2 * RECORD_BYTES);
  writeFileSync(tracks[0].path, bytes);
  expect(await verifyAudio(store, session)).toEqual({ damagedMs: 1000 });
});

test("a shortened or missing file counts as damage", async () => {
  const { session, tracks } = await stored({ F: tone(3) });
  truncateSync(tracks[0].path, 4 * RECORD_BYTES + 10);
  expect(await verifyAudio(store, session)).toEqual({ damagedMs: 1000 });
  rmSync(tracks[0].path);
  expect(await verifyAudio(store, session)).toEqual({ damagedMs: 3000 });
  await expect(collectPcm(readTrack(tracks[0]))).rejects.toThrow("audio file is missing");
});

test("a track that was never finished keeps all but its last half second", async () => {
  const [track] = createTracks(store, seedSession(store), ["M"]);
  const writer = await TrackWriter.open(track);
  writer.append(melody);
  await writer.flush();
  await writer.close();
  expect(await scanTrack(track)).toMatchObject({ durationMs: 3000, damagedMs: 0 });
  expect(correlation(await collectPcm(readTrack(track)), melody)).toBeGreaterThan(0.97);
});

test("the mix and the waveform hold both tracks, to the end of the longer", async () => {
  const late = joinPcm([new Int16Array(16_000), tone(1, 700, 0.6)]);
  const { session, tracks } = await stored({ M: tone(0.75, 300, 0.1), S: late });
  const mix = await collectPcm(readMix(tracks));
  expect(mix.length).toBe(32_000);
  expect(correlation(mix, tone(0.75, 300))).toBeGreaterThan(0.97);
  expect(correlation(mix.subarray(16_000), tone(1, 700))).toBeGreaterThan(0.97);
  const { peaks } = await readPeaks(store, session, 4);
  expect([peaks[0], peaks[3]]).toEqual([expect.closeTo(0.1, 1), expect.closeTo(0.6, 1)]);
});

test("destroying one session's audio removes its key and files, and no others", async () => {
  const [gone, kept] = [await stored({ F: tone(1) }), await stored({ F: tone(1) })];
  destroyAudio(store, gone.session);
  await sweepAudio(store);
  expect(tracksOf(store, gone.session)).toEqual([]);
  expect([gone, kept].map(({ tracks }) => existsSync(tracks[0].path))).toEqual([false, true]);
  expect(audioFiles(store).map(({ sessionId }) => sessionId)).toEqual([kept.session.id]);
});
