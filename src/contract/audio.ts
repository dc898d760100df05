/** All audio inside the product is 16-bit mono at this rate. */
export const SAMPLE_RATE_HZ = 16_000;
export const SAMPLES_PER_MS = SAMPLE_RATE_HZ / 1000;

/** M is the microphone, S system audio and F an imported file. */
export const sources = ["M", "S", "F"] as const;
export type Source = (typeof sources)[number];

/** The loudest sample, from 0 to 1. */
export function peakOf(samples: Int16Array): number {
  let peak = 0;
  for (let i = 0; i < samples.length; i++) peak = Math.max(peak, Math.abs(samples[i]));
  return peak / 32768;
}
