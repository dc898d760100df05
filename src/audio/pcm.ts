export const bytesOf = (samples: Int16Array): Buffer =>
  Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);

/** Copies, since the bytes may start at an odd address. */
export function samplesOf(bytes: Uint8Array): Int16Array {
  const samples = new Int16Array(bytes.length >> 1);
  bytesOf(samples).set(bytes.subarray(0, samples.byteLength));
  return samples;
}

export const joinPcm = (parts: Int16Array[]): Int16Array => samplesOf(Buffer.concat(parts.map(bytesOf)));

export async function collectPcm(chunks: AsyncIterable<Int16Array>): Promise<Int16Array> {
  const parts: Int16Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return joinPcm(parts);
}

/** From the range -1 to 1, clipping what lies beyond. */
export function toPcm(floats: Float32Array): Int16Array {
  const samples = new Int16Array(floats.length);
  for (let i = 0; i < floats.length; i++) samples[i] = Math.max(-32768, Math.min(32767, Math.round(floats[i] * 32768)));
  return samples;
}

/** Regroups a byte stream so that each piece holds whole units, such as samples. A last part of one is dropped. */
export async function* wholeUnits(stream: AsyncIterable<Uint8Array>, unitBytes: number): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of stream) {
    const bytes = Buffer.concat([rest, chunk]);
    const whole = bytes.length - (bytes.length % unitBytes);
    rest = bytes.subarray(whole);
    if (whole > 0) yield bytes.subarray(0, whole);
  }
}
