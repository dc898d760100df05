import type { OpusDecoderHandle, OpusEncoderHandle } from "libopus-wasm";
import { peakOf, SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import { PACKET_BYTES, PACKET_SAMPLES, PACKETS_PER_RECORD, PEAKS_PER_RECORD, RECORD_SAMPLES } from "./records.ts";

const shape = { sampleRate: SAMPLE_RATE_HZ, channels: 1 } as const;

export async function openEncoder(): Promise<OpusEncoderHandle> {
  const { Application, createEncoder } = await import("libopus-wasm");
  return createEncoder({
    ...shape,
    // Opus's transform mode keeps the waveform closer than its speech mode does, at a quarter of the work.
    application: Application.RestrictedLowDelay,
    complexity: 4,
    frameSize: PACKET_SAMPLES,
    bitrate: (PACKET_BYTES * 8 * SAMPLE_RATE_HZ) / PACKET_SAMPLES,
    vbr: false,
  });
}

export async function openDecoder(): Promise<OpusDecoderHandle> {
  return (await import("libopus-wasm")).createDecoder(shape);
}

/** A peak's byte holds the square root of the level, so that a quiet voice keeps its shape. */
export const levelOfPeak = (byte: number): number => (byte / 255) ** 2;

export function encodeRecord(encoder: OpusEncoderHandle, samples: Int16Array): Buffer {
  const record = Buffer.alloc(PEAKS_PER_RECORD + PACKETS_PER_RECORD * PACKET_BYTES);
  const peakSamples = RECORD_SAMPLES / PEAKS_PER_RECORD;
  for (let i = 0; i < PEAKS_PER_RECORD; i++) {
    record[i] = Math.round(255 * Math.sqrt(peakOf(samples.subarray(i * peakSamples, (i + 1) * peakSamples))));
  }
  for (let i = 0; i < PACKETS_PER_RECORD; i++) {
    const packet = encoder.encode(samples.subarray(i * PACKET_SAMPLES, (i + 1) * PACKET_SAMPLES));
    record.set(packet, PEAKS_PER_RECORD + i * PACKET_BYTES);
  }
  return record;
}

/** A record that could not be opened becomes silence. */
export function decodeRecord(decoder: OpusDecoderHandle, record: Buffer | undefined): Int16Array {
  const samples = new Int16Array(RECORD_SAMPLES);
  for (let i = 0; record && i < PACKETS_PER_RECORD; i++) {
    const start = PEAKS_PER_RECORD + i * PACKET_BYTES;
    samples.set(decoder.decode(record.subarray(start, start + PACKET_BYTES)), i * PACKET_SAMPLES);
  }
  return samples;
}
