import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import type { SampleRing } from "../sample-ring.ts";
import { dot, Transform } from "./transform.ts";

/** Speech below 2 kHz is enough to find an echo, so every fourth sample is. */
const STRIDE = 4;
const SIZE = 8192;
export const WINDOW = 1250 * SAMPLES_PER_MS;
const EARLIEST = -500 * SAMPLES_PER_MS;
const LATEST = 790 * SAMPLES_PER_MS;
const TAPER = 200;
const MEMORY = 0.7;
/** In standard deviations. Unrelated speech reaches 15, and an echo 30 to 70. */
const SURE_PEAK = 20;

/** Finds by how many samples the microphone repeats system audio, if it does. */
export class DelayFinder {
  readonly #transform = new Transform(SIZE);
  readonly #samples = new Float64Array(SIZE);
  readonly #near = this.#transform.newSpectrum();
  readonly #far = this.#transform.newSpectrum();
  readonly #agreement = this.#transform.newSpectrum();

  /** Looks at the window that ends at `end`, and at a fading memory of earlier ones, for a delay of `least` or more. */
  look(microphone: SampleRing, system: SampleRing, end: number, least: number): number | undefined {
    const near = this.#transform.forward(this.#thin(microphone.slice(end - WINDOW - STRIDE, end)), this.#near);
    const far = this.#transform.forward(this.#thin(system.slice(end - WINDOW - STRIDE, end)), this.#far);
    const agreement = this.#agreement;
    // Only the phase counts, so that loud low notes do not blur the peak.
    for (let i = 0; i < near.length; i += 2) {
      const real = near[i] * far[i] + near[i + 1] * far[i + 1];
      const imaginary = near[i + 1] * far[i] - near[i] * far[i + 1];
      const size = Math.sqrt(real * real + imaginary * imaginary) + 1e-9;
      agreement[i] = MEMORY * agreement[i] + real / size;
      agreement[i + 1] = MEMORY * agreement[i + 1] + imaginary / size;
    }
    const byLag = this.#transform.inverse(agreement, this.#samples);
    let [best, peak] = [0, 0];
    for (let lag = Math.round(Math.max(EARLIEST, least) / STRIDE); lag <= LATEST / STRIDE; lag++) {
      const value = byLag[(lag + SIZE) % SIZE] ** 2;
      if (value > peak) [best, peak] = [lag, value];
    }
    return peak > (SURE_PEAK ** 2 * dot(byLag, byLag)) / SIZE ? best * STRIDE : undefined;
  }

  #thin(samples: Int16Array): Float64Array {
    const thinned = this.#samples.fill(0);
    const count = WINDOW / STRIDE;
    for (let i = 0; i < count; i++) {
      let sum = 0;
      for (let tap = 0; tap < 2 * STRIDE - 1; tap++)
        sum += samples[i * STRIDE + tap] * (STRIDE - Math.abs(tap - STRIDE + 1));
      // Sharp edges would agree with each other at a lag of zero.
      thinned[i] = sum * Math.min(1, i / TAPER, (count - i) / TAPER);
    }
    return thinned;
  }
}
