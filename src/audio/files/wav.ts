import { setImmediate as yieldThread } from "node:timers/promises";
import type { ProductError } from "../../contract/errors.ts";
import { toPcm, wholeUnits } from "../pcm.ts";
import type { ByteReader } from "./byte-reader.ts";
import { badFile, type DecodedAudio } from "./decoded.ts";
import { Resampler } from "./resampler.ts";

const MOST_HEADER_BYTES = 32 * 1024 * 1024;
const MOST_HEADER_CHUNKS = 1000;
const EXTENSIBLE = 0xfffe;

type ReadSample = (bytes: DataView, at: number) => number;

function muLaw(byte: number): number {
  const size = ((((~byte & 0x0f) << 3) + 0x84) << ((~byte >> 4) & 7)) - 0x84;
  return (byte & 0x80 ? size : -size) / 2 ** 15;
}

function aLaw(byte: number): number {
  const [exponent, mantissa] = [((byte ^ 0x55) >> 4) & 7, (byte ^ 0x55) & 0x0f];
  const size = exponent === 0 ? (mantissa << 4) + 8 : ((mantissa << 4) + 0x108) << (exponent - 1);
  return (byte & 0x80 ? size : -size) / 2 ** 15;
}

// One sample that is not a number would spread through the filter.
const finite = (sample: number): number => (Number.isFinite(sample) ? sample : 0);

/** By format tag and bytes per sample. */
const encodings: Record<string, ReadSample | undefined> = {
  "1/1": (bytes, at) => (bytes.getUint8(at) - 128) / 2 ** 7,
  "1/2": (bytes, at) => bytes.getInt16(at, true) / 2 ** 15,
  "1/3": (bytes, at) => (bytes.getInt16(at + 1, true) * 256 + bytes.getUint8(at)) / 2 ** 23,
  "1/4": (bytes, at) => bytes.getInt32(at, true) / 2 ** 31,
  "3/4": (bytes, at) => finite(bytes.getFloat32(at, true)),
  "3/8": (bytes, at) => finite(bytes.getFloat64(at, true)),
  "6/1": (bytes, at) => aLaw(bytes.getUint8(at)),
  "7/1": (bytes, at) => muLaw(bytes.getUint8(at)),
};

interface Layout {
  rateHz: number;
  channels: number;
  frameBytes: number;
  readSample: ReadSample;
}

const cutShort = (): ProductError =>
  badFile(
    "The WAV file is truncated: it holds less audio than its header says. Copy it again, or keep what is there with `ffmpeg -i FILE repaired.wav`.",
  );
const damaged = (): ProductError => badFile("The WAV file's header is damaged or truncated. Copy or export it again.");

function layoutOf(format: Buffer): Layout | undefined {
  if (format.length < 16) throw damaged();
  const [channels, rateHz, frameBytes] = [format.readUInt16LE(2), format.readUInt32LE(4), format.readUInt16LE(12)];
  if (channels === 0 || rateHz < 1000 || rateHz > 768_000) throw damaged();
  const tag = format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE && format.length >= 26 ? 24 : 0);
  const readSample = encodings[`${tag}/${frameBytes / channels}`];
  return readSample && { rateHz, channels, frameBytes, readSample };
}

/** A program that writes to a pipe, or that crashed, leaves zero or a number near 2 or 4 GiB for the size. */
const isPlaceholder = (bytes: number): boolean =>
  bytes === 0 || Math.abs(bytes - 2 ** 31) <= 4096 || bytes >= 2 ** 32 - 64;

/** Gives `undefined` for anything but a WAV file with plain samples. `fileBytes` lets a truncated one fail at once. */
export async function decodeWav(reader: ByteReader, fileBytes?: number): Promise<DecodedAudio | undefined> {
  const magic = (await reader.peek(0, 12)).toString("latin1");
  if (!/^(RIFF|RF64|BW64).{4}WAVE$/s.test(magic)) return undefined;

  let layout: Layout | undefined;
  let longSize: number | undefined;
  for (let at = 12, count = 0; at < MOST_HEADER_BYTES && count < MOST_HEADER_CHUNKS; count++) {
    const head = await reader.peek(at, 8);
    if (head.length < 8) throw damaged();
    const [id, size, start] = [head.toString("latin1", 0, 4), head.readUInt32LE(4), at + 8];
    const body = await reader.peek(start, Math.min(size, 40));
    if (id === "fmt ") layout = layoutOf(body);
    if (id === "ds64" && body.length >= 16) longSize = Number(body.readBigUInt64LE(8)) || undefined;
    if (id === "data") {
      if (!layout) return undefined;
      const dataBytes = longSize ?? (isPlaceholder(size) ? undefined : size);
      const available = fileBytes === undefined ? undefined : fileBytes - start;
      if ((dataBytes ?? 0) > (available ?? Infinity)) throw cutShort();
      const known = dataBytes ?? available;
      return {
        durationMs: known && (1000 * known) / layout.frameBytes / layout.rateHz,
        chunks: convert(firstBytes(reader.from(start), dataBytes), layout),
      };
    }
    at = start + size + (size % 2);
  }
  return undefined;
}

async function* firstBytes(stream: AsyncIterable<Uint8Array>, count: number | undefined): AsyncGenerator<Uint8Array> {
  let left = count ?? Infinity;
  // What follows the audio is read too, since the caller may be hashing or receiving the stream.
  for await (const chunk of stream) {
    if (left > 0) yield chunk.subarray(0, left);
    left -= chunk.length;
  }
  if (count !== undefined && left > 0) throw cutShort();
}

function toMono(bytes: Buffer, { channels, frameBytes, readSample }: Layout): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const mono = new Float32Array(bytes.length / frameBytes);
  const sampleBytes = frameBytes / channels;
  for (let i = 0, at = 0; i < mono.length; i++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++, at += sampleBytes) sum += readSample(view, at);
    mono[i] = sum / channels;
  }
  return mono;
}

async function* convert(data: AsyncIterable<Uint8Array>, layout: Layout): AsyncGenerator<Int16Array> {
  const resampler = new Resampler(layout.rateHz);
  const secondBytes = layout.rateHz * layout.frameBytes;
  for await (const bytes of wholeUnits(data, layout.frameBytes)) {
    for (let at = 0; at < bytes.length; at += secondBytes) {
      yield toPcm(resampler.push(toMono(bytes.subarray(at, at + secondBytes), layout)));
      await yieldThread();
    }
  }
  yield toPcm(resampler.finish());
}
