import FFT from "fft.js";
import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";

export const BANDS = 80;
const FRAME_SAMPLES = 400;
const HOP_SAMPLES = 160;
const FFT_SIZE = 512;
const PRE_EMPHASIS = 0.97;
/** Against audio scaled to unit power. It keeps digital silence from swamping the mean. */
const ENERGY_FLOOR = 1e-5;

const fft = new FFT(FFT_SIZE);
const poveyWindow = Float64Array.from(
  { length: FRAME_SAMPLES },
  (_, i) => (0.5 - 0.5 * Math.cos((2 * Math.PI * i) / (FRAME_SAMPLES - 1))) ** 0.85,
);

const mel = (hz: number) => Math.log(1 + hz / 700);
const bandWidth = (mel(SAMPLE_RATE_HZ / 2) - mel(20)) / (BANDS + 1);
const filters = Array.from({ length: BANDS }, (_, band) => {
  const centre = mel(20) + (band + 1) * bandWidth;
  const weights = Float64Array.from(
    { length: FFT_SIZE / 2 },
    (_, bin) => 1 - Math.abs(mel((bin * SAMPLE_RATE_HZ) / FFT_SIZE) - centre) / bandWidth,
  );
  return { firstBin: weights.findIndex((weight) => weight > 0), weights: weights.filter((weight) => weight > 0) };
});

/** Kaldi's log mel energies less each band's mean, as [frames, BANDS]: what the voiceprint model was trained on. */
export function filterbank(samples: Float32Array): Float32Array {
  const frames = Math.floor((samples.length - FRAME_SAMPLES) / HOP_SAMPLES) + 1;
  const features = new Float32Array(frames * BANDS);
  const means = new Float64Array(BANDS);
  const [frame, spectrum] = [new Float64Array(FFT_SIZE), new Float64Array(2 * FFT_SIZE)];
  let power = Number.EPSILON;
  for (let i = 0; i < samples.length; i++) power += samples[i] ** 2 / samples.length;

  for (let at = 0; at < frames; at++) {
    const first = at * HOP_SAMPLES;
    let offset = 0;
    for (let i = 0; i < FRAME_SAMPLES; i++) offset += samples[first + i] / FRAME_SAMPLES;
    for (let i = 0; i < FRAME_SAMPLES; i++) {
      const previous = samples[first + Math.max(0, i - 1)] - offset;
      frame[i] = (samples[first + i] - offset - PRE_EMPHASIS * previous) * poveyWindow[i];
    }
    fft.realTransform(spectrum, frame);
    for (let band = 0; band < BANDS; band++) {
      const { firstBin, weights } = filters[band];
      let energy = 0;
      for (let i = 0; i < weights.length; i++) {
        const bin = 2 * (firstBin + i);
        energy += weights[i] * (spectrum[bin] ** 2 + spectrum[bin + 1] ** 2);
      }
      features[at * BANDS + band] = Math.log(Math.max(energy / power, ENERGY_FLOOR));
      means[band] += features[at * BANDS + band] / frames;
    }
  }
  for (let i = 0; i < features.length; i++) features[i] -= means[i % BANDS];
  return features;
}
