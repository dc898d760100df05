export function joinSamples(parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function toFloat(pcm: Int16Array): Float32Array {
  const samples = new Float32Array(pcm.length);
  for (let i = 0; i < pcm.length; i++) samples[i] = pcm[i] / 32768;
  return samples;
}

/** Writes into the room that an earlier call left behind `samples`, so that a passage is not copied at every step. */
export function appendSamples(samples: Float32Array, more: Float32Array): Float32Array {
  const length = samples.length + more.length;
  let room = new Float32Array(samples.buffer, samples.byteOffset);
  if (room.length < length) {
    room = new Float32Array(2 * length);
    room.set(samples);
  }
  room.set(more, samples.length);
  return room.subarray(0, length);
}

export function peakOf(samples: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < samples.length; i++) peak = Math.max(peak, Math.abs(samples[i]));
  return peak;
}

const USUAL_PEAK = 0.5;

/** Raises a quiet passage to the level that recognisers are trained on. */
export function atUsualLevel(samples: Float32Array): Float32Array {
  const gain = USUAL_PEAK / peakOf(samples);
  if (gain <= 1 || gain === Number.POSITIVE_INFINITY) return samples;
  const louder = new Float32Array(samples.length);
  for (let i = 0; i < samples.length; i++) louder[i] = samples[i] * gain;
  return louder;
}
