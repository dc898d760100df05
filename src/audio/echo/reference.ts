import type { SampleRing } from "../sample-ring.ts";
import { BLOCK } from "./transform.ts";

const REACH = 12;
// Variances, in samples and samples a block. Clocks differ by some 100 parts in a million.
const FIRST_DRIFT_VARIANCE = (150e-6 * BLOCK) ** 2;
const DELAY_WANDER = 1e-4;
const DRIFT_WANDER = 1e-8;
const MOST_DRIFT = 1000e-6 * BLOCK;

/**
 * System audio, read at the pace of the microphone's clock. Without this, two clocks that differ by 100 parts in a
 * million turn the echo's phase faster than a filter can follow. Delay and drift are tracked by a Kalman filter.
 */
export class Reference {
  #drift = 0;
  #variance = { delay: 0, both: 0, drift: FIRST_DRIFT_VARIANCE };
  readonly #taps = new Float64Array(2 * REACH);

  constructor(
    private readonly system: SampleRing,
    public delay: number,
  ) {}

  /** Whether system audio has come far enough for the microphone's block at `place`. */
  covers(place: number): boolean {
    return place - this.delay + BLOCK + REACH <= this.system.end;
  }

  read(place: number, into: Float64Array): void {
    const start = Math.floor(place - this.delay);
    const fraction = place - this.delay - start;
    for (let tap = 0; tap < 2 * REACH; tap++) {
      const distance = tap - REACH + 1 - fraction;
      const sinc = distance === 0 ? 1 : Math.sin(Math.PI * distance) / (Math.PI * distance);
      this.#taps[tap] = sinc * (1 - (distance / REACH) ** 2) ** 2;
    }
    const samples = this.system.slice(start - REACH + 1, start + BLOCK + REACH);
    const taps = this.#taps;
    for (let i = 0; i < BLOCK; i++) {
      let sum = 0;
      for (let tap = 0; tap < 2 * REACH; tap++) sum += samples[i + tap] * taps[tap];
      into[i] = sum;
    }
  }

  /** Moves on by a block, given how many samples late the echo came in it, and one over that figure's variance. */
  advance(lateness: number, certainty: number): void {
    const before = this.#variance;
    // The measure holds only within a sample, and a faint echo gives wild values.
    const isUsable = Math.abs(lateness) <= 1 && certainty >= 10;
    const weight = isUsable ? certainty / (certainty * before.delay + 1) : 0;
    this.delay += weight * before.delay * lateness;
    this.#drift = Math.max(-MOST_DRIFT, Math.min(MOST_DRIFT, this.#drift + weight * before.both * lateness));
    const delay = before.delay - weight * before.delay ** 2;
    const both = before.both - weight * before.delay * before.both;
    const drift = before.drift - weight * before.both ** 2;
    this.delay += this.#drift;
    this.#variance = {
      delay: delay + 2 * both + drift + DELAY_WANDER,
      both: both + drift,
      drift: drift + DRIFT_WANDER,
    };
  }
}
