import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";

const ZERO_CROSSINGS = 24;
// The filter closes just before the highest frequency that the slower of the two rates can hold.
const PASS_SHARE = 0.92;
const MOST_PHASES = 640;

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** Converts a stream to the product's rate with a windowed sinc filter, without delaying it. */
export class Resampler {
  readonly #phases: Float32Array[];
  readonly #reach: number;
  #input: Float32Array;
  /** Where in `#input` the next output's filter begins, in units of 1 / SAMPLE_RATE_HZ samples. */
  #place = 0;

  constructor(private readonly inputHz: number) {
    const cutoff = PASS_SHARE * Math.min(1, SAMPLE_RATE_HZ / inputHz);
    const reach = Math.ceil(ZERO_CROSSINGS / cutoff);
    const phaseCount = Math.min(MOST_PHASES, SAMPLE_RATE_HZ / greatestDivisor(inputHz, SAMPLE_RATE_HZ));
    this.#phases = Array.from({ length: phaseCount }, (_, phase) =>
      Float32Array.from({ length: 2 * reach }, (_, tap) => {
        const angle = Math.PI * (tap - reach + 1 - phase / phaseCount);
        const blackman = 0.42 + 0.5 * Math.cos(angle / reach) + 0.08 * Math.cos((2 * angle) / reach);
        return blackman * (angle === 0 ? cutoff : Math.sin(cutoff * angle) / angle);
      }),
    );
    this.#reach = reach;
    this.#input = new Float32Array(reach - 1);
  }

  push(samples: Float32Array): Float32Array {
    if (this.inputHz === SAMPLE_RATE_HZ) return samples;
    const input = new Float32Array(this.#input.length + samples.length);
    input.set(this.#input);
    input.set(samples, this.#input.length);

    const taps = 2 * this.#reach;
    const room = (input.length - taps + 1) * SAMPLE_RATE_HZ - this.#place;
    const output = new Float32Array(Math.max(0, Math.ceil(room / this.inputHz)));
    let place = this.#place;
    for (let i = 0; i < output.length; i++, place += this.inputHz) {
      const start = Math.floor(place / SAMPLE_RATE_HZ) | 0;
      const filter =
        this.#phases[Math.floor(((place - start * SAMPLE_RATE_HZ) * this.#phases.length) / SAMPLE_RATE_HZ)];
      let even = 0;
      let odd = 0;
      for (let tap = 0; tap < taps; tap += 2) {
        even += input[start + tap] * filter[tap];
        odd += input[start + tap + 1] * filter[tap + 1];
      }
      output[i] = even + odd;
    }
    this.#input = input.slice(Math.floor(place / SAMPLE_RATE_HZ));
    this.#place = place % SAMPLE_RATE_HZ;
    return output;
  }

  /** What is left when the input has ended. */
  finish(): Float32Array {
    return this.push(new Float32Array(this.inputHz === SAMPLE_RATE_HZ ? 0 : this.#reach));
  }
}
