import { SAMPLE_RATE_HZ } from "../contract/audio.ts";

export const WAV_HEADER_BYTES = 44;

/** What goes before `sampleCount` samples of the product's audio to make a WAV file. */
export function wavHeader(sampleCount: number): Buffer {
  const header = Buffer.alloc(WAV_HEADER_BYTES);
  const dataBytes = Math.min(sampleCount * 2, 2 ** 32 - WAV_HEADER_BYTES);
  header.write("RIFF", 0);
  header.writeUInt32LE(dataBytes + WAV_HEADER_BYTES - 8, 4);
  header.write("WAVEfmt ", 8);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(1, 22);
  header.writeUInt32LE(SAMPLE_RATE_HZ, 24);
  header.writeUInt32LE(SAMPLE_RATE_HZ * 2, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.write("data", 36);
  header.writeUInt32LE(dataBytes, 40);
  return header;
}
