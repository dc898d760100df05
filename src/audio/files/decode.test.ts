import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { correlation, tone, wavOf } from "../../../test/support/audio.ts";
import { ffmpeg, needPrograms } from "../../../test/support/programs.ts";
import { peakOf } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import { collectPcm } from "../pcm.ts";
import { decodeAudio } from "./decode.ts";

const folder = mkdtempSync(join(tmpdir(), "ps-decode-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const decode = (input, signal = new AbortController().signal) => collectPcm(decodeAudio(input, signal).chunks);
const inPieces = (bytes, size) =>
  Readable.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size)),
  );

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

function made(name, options, hertz = 440) {
  ffmpeg(
    "-f",
    "lavfi",
    "-i",
    `aevalsrc=0.3*sin(2*PI*${hertz}*t):s=48000:d=2`,
    ...options.split(" "),
    join(folder, name),
  );
  return join(folder, name);
}

test.for([
  "-c:a pcm_u8 -ar 8000",
  "-c:a pcm_s16le -ar 16000",
  "-c:a pcm_s16le -ar 44100 -ac 2",
  "-c:a pcm_s16le -ar 22051",
  "-c:a pcm_s24le -ar 96000 -ac 2 -write_bext 1",
  "-c:a pcm_s32le -ac 6",
  "-c:a pcm_f32le -rf64 always",
  "-c:a pcm_f64le -ar 11025 -metadata title=odd",
  "-c:a pcm_mulaw -ar 8000",
  "-c:a pcm_alaw -ar 8000",
  "-c:a pcm_s16le -seekable 0",
])("a WAV file written with %s is read with nothing installed", async (options, context) => {
  needPrograms(context, "ffmpeg");
  const path = made("form.wav", options);
  vi.stubEnv("PATH", "");
  const samples = await decode(path);
  expect(Math.abs(samples.length - 32_000)).toBeLessThanOrEqual(2);
  expect(correlation(samples, tone(2))).toBeGreaterThan(0.999);
  expect(correlation(await decode(inPieces(readFileSync(path), 4099)), samples)).toBeCloseTo(1, 6);
});

test("resampling keeps the speech band's level, and lets nothing above it fold back", async (context) => {
  needPrograms(context, "ffmpeg");
  const level = async (hertz) => peakOf((await decode(made("band.wav", "-ar 44100", hertz))).subarray(2000, -2000));
  expect(await level(6100)).toBeCloseTo(0.3, 2);
  expect(await level(8600)).toBeLessThan(0.0003);
});

test.for([
  ["index at the end.m4a", "-c:a aac"],
  ["-talk.mp3", "-ac 2"],
  ["packed.wav", "-c:a adpcm_ms"],
  ["call.webm", "-c:a libopus"],
  ["named wrongly.wav", "-f flac"],
])("%s goes through ffmpeg", async ([name, options], context) => {
  needPrograms(context, "ffmpeg");
  const audio = decodeAudio(made(name, options), new AbortController().signal);
  const samples = await collectPcm(audio.chunks);
  expect(samples.length / 16_000).toBeCloseTo(2, 0.5);
  expect(audio.durationMs / 1000).toBeCloseTo(2, 0.5);
  expect(peakOf(samples.subarray(8000, 24_000))).toBeGreaterThan(0.15);
});

test("bad files fail with the cause", async (context) => {
  needPrograms(context, "ffmpeg");
  const wav = wavOf(tone(1));
  const halfOf = (path) => saved("half", readFileSync(path).subarray(0, 9000));
  ffmpeg("-f", "lavfi", "-i", "color=d=1:s=32x32", join(folder, "mute.mp4"));
  await expect(decode(saved("a.wav", ""))).rejects.toThrow("is empty");
  await expect(decode(saved("a.wav", wavOf(tone(0))))).rejects.toThrow("holds no audio");
  await expect(decode(saved("a.wav", wav.subarray(0, 30)))).rejects.toThrow("header is damaged");
  await expect(decode(saved("a.wav", wav.subarray(0, 9000)))).rejects.toThrow("is truncated");
  await expect(decode(inPieces(wav.subarray(0, 9000), 500))).rejects.toThrow("is truncated");
  await expect(decode(halfOf(made("a.m4a", "-c:a aac")))).rejects.toThrow("is truncated");
  await expect(decode(halfOf(made("a.m4a", "-movflags faststart")))).rejects.toThrow("is truncated");
  await expect(decode(saved("a.wav", "Dear reader"))).rejects.toThrow("not audio or video");
  await expect(decode(join(folder, "mute.mp4"))).rejects.toThrow("no audio track");
  await expect(decode(join(folder, "nowhere.wav"))).rejects.toThrow("no such file");
  await expect(decode(folder)).rejects.toThrow("not a file");
  vi.stubEnv("PATH", "");
  await expect(decode(join(folder, "a.m4a"))).rejects.toThrow("needs ffmpeg");
});

test("an upload that breaks off fails, and is not taken for a shorter file", async (context) => {
  needPrograms(context, "ffmpeg");
  const bytes = readFileSync(made("a.mp3", "-ac 1"));
  expect((await decode(inPieces(bytes, 1000))).length).toBeGreaterThan(31_000);
  async function* broken() {
    yield bytes.subarray(0, bytes.length / 2);
    throw new Error("the sender left");
  }
  await expect(decode(broken())).rejects.toThrow("the sender left");
});

test("a playlist leads to no other file and no address", async (context) => {
  needPrograms(context, "ffmpeg");
  const other = made("other.mp3", "-ac 1");
  let requests = 0;
  const server = createServer((_request, response) => {
    requests++;
    response.end(readFileSync(other));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.onTestFinished(() => void server.close());
  for (const target of [other, `http://127.0.0.1:${server.address().port}/other.mp3`]) {
    const hls = `#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n${target}\n#EXT-X-ENDLIST\n`;
    for (const text of [hls, `ffconcat version 1.0\nfile '${target}'\n`]) {
      await expect(decode(saved("list.m3u8", text))).rejects.toThrow("not audio or video");
      await expect(decode(inPieces(Buffer.from(text), 20))).rejects.toThrow("not audio or video");
    }
  }
  expect(requests).toBe(0);
});

test("a WAV header with any bytes changed gives audio or a clear error", async () => {
  vi.stubEnv("PATH", "");
  const changes = fc.array(fc.tuple(fc.integer({ min: 12, max: 43 }), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const survives = fc.asyncProperty(changes, async (edits) => {
    const bytes = wavOf(tone(0.2));
    for (const [at, value] of edits) bytes[at] = value;
    const outcome = await decode(inPieces(bytes, 1000)).catch((error) => error);
    expect(outcome instanceof Int16Array || outcome instanceof ProductError).toBe(true);
  });
  await fc.assert(survives, { seed: 1, numRuns: 150 });
});
