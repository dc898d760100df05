import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";

export const WINDOW_SAMPLES = 400;
export const HOP_SAMPLES = 160;
export const FREQUENCY_BINS = WINDOW_SAMPLES / 2 + 1;

// Slaney's mel scale is linear up to 1 kHz, which is mel 15, and logarithmic above.
const LOG_STEP = Math.log(6.4) / 27;
const toHz = (mel: number) => (mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp((mel - 15) * LOG_STEP));
const TOP_MEL = 15 + Math.log(SAMPLE_RATE_HZ / 2 / 1000) / LOG_STEP;

/** Whisper's triangular filters, as [bands, FREQUENCY_BINS]. */
export function melFilters(bands: number): Float32Array {
  return Float32Array.from({ length: bands * FREQUENCY_BINS }, (_, index) => {
    const band = Math.floor(index / FREQUENCY_BINS);
    const hz = ((index % FREQUENCY_BINS) * SAMPLE_RATE_HZ) / WINDOW_SAMPLES;
    const [low, centre, high] = [0, 1, 2].map((edge) => toHz(((band + edge) * TOP_MEL) / (bands + 1)));
    return (Math.max(0, Math.min((hz - low) / (centre - low), (high - hz) / (high - centre))) * 2) / (high - low);
  });
}

/** One half of a Fourier transform under a Hann window, as [FREQUENCY_BINS, WINDOW_SAMPLES]. */
export function fourierBasis(wave: (angle: number) => number): Float32Array {
  return Float32Array.from({ length: FREQUENCY_BINS * WINDOW_SAMPLES }, (_, index) => {
    const angle = (2 * Math.PI * (index % WINDOW_SAMPLES)) / WINDOW_SAMPLES;
    return (0.5 - 0.5 * Math.cos(angle)) * wave(angle * Math.floor(index / WINDOW_SAMPLES));
  });
}
