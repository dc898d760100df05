import { toPcm } from "../pcm.ts";
import type { FilteredBlock } from "./room-filter.ts";
import { BINS, BLOCK, frameTransform, powerAt, type Spectrum } from "./transform.ts";

/** The share of the echo's power that still rings one block later. */
const RINGING = 0.8;
const AUDIBLE_POWER = 1e6;
const MOST_LEAK = 0.1;
// What is left of the echo is overestimated, since a recogniser makes words of the faintest trace.
const LEAK_MARGIN = 6;
const MISS_MARGIN = 2;
/** Above 6.75 kHz, resampling on the way has bent the echo beyond prediction. */
const FIRST_UNPREDICTABLE_BIN = 216;
const EDGE_BINS = 32;
const LEAST_GAIN = 0.1;
/** Under near speech a trace of echo does no harm, so the margins are taken off again. */
const MARGINLESS = 0.3;
/** Long enough to carry the quiet syllables between two loud ones. */
const OPEN_BLOCKS = 22;
const FADE_BLOCKS = 4;

const window = Float64Array.from({ length: 2 * BLOCK }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / (2 * BLOCK)));

/**
 * Removes the echo that subtraction leaves. While only the far side speaks, nothing passes. Once there is more sound
 * than echo explains, everything passes but the frequencies in which echo still outweighs it.
 */
export class Suppressor {
  readonly #rest = new Float64Array(2 * BLOCK);
  readonly #echo = new Float64Array(2 * BLOCK);
  readonly #frame = new Float64Array(2 * BLOCK);
  readonly #overlap = new Float64Array(BLOCK);
  readonly #restSpectrum = frameTransform.newSpectrum();
  readonly #echoSpectrum = frameTransform.newSpectrum();
  readonly #echoPower = new Float64Array(BINS);
  readonly #restPower = new Float64Array(BINS);
  /** The share of the echo that gets past the filter. */
  readonly #leak = new Float64Array(BINS).fill(MOST_LEAK / 3);
  readonly #left = new Float64Array(BINS);
  #openBlocks = 0;

  /** Gives the block before the one that it is given. */
  suppress({ rest, echo, missed }: FilteredBlock): Int16Array {
    const spectrum = this.#analyse(this.#rest, rest, this.#restSpectrum);
    this.#estimateLeft(spectrum, this.#analyse(this.#echo, echo, this.#echoSpectrum), missed);
    this.#openBlocks = this.#isNearSideHeard(spectrum) ? OPEN_BLOCKS : Math.max(0, this.#openBlocks - 1);
    const openness = Math.min(1, this.#openBlocks / FADE_BLOCKS);
    for (let bin = 0; bin < BINS; bin++) {
      const power = powerAt(spectrum, bin);
      this.#restPower[bin] = (this.#restPower[bin] + power) / 2;
      const gain =
        openness * Math.max(LEAST_GAIN, 1 - (MARGINLESS * this.#left[bin]) / Math.max(this.#restPower[bin], power, 1));
      spectrum[2 * bin] *= gain;
      spectrum[2 * bin + 1] *= gain;
    }
    const frame = frameTransform.inverse(spectrum, this.#frame);
    const output = new Float32Array(BLOCK);
    for (let i = 0; i < BLOCK; i++) {
      output[i] = (this.#overlap[i] + frame[i] * window[i]) / 32768;
      this.#overlap[i] = frame[BLOCK + i] * window[BLOCK + i];
    }
    return toPcm(output);
  }

  #analyse(history: Float64Array, block: Float64Array, into: Spectrum): Spectrum {
    history.copyWithin(0, BLOCK).set(block, BLOCK);
    for (let i = 0; i < 2 * BLOCK; i++) this.#frame[i] = history[i] * window[i];
    return frameTransform.forward(this.#frame, into);
  }

  #estimateLeft(rest: Spectrum, echo: Spectrum, missed: Float64Array): void {
    let edgePower = 0;
    for (let bin = 0; bin < BINS; bin++) {
      const power = Math.max(RINGING * this.#echoPower[bin], powerAt(echo, bin));
      this.#echoPower[bin] = power;
      // Falling three times as fast as it rises, this settles on the lower quartile, which near speech hardly moves.
      const step = powerAt(rest, bin) > this.#leak[bin] * power ? 1.01 : 0.97;
      if (power > AUDIBLE_POWER) this.#leak[bin] = Math.min(MOST_LEAK, this.#leak[bin] * step);
      if (bin >= FIRST_UNPREDICTABLE_BIN - EDGE_BINS) edgePower = Math.max(edgePower, power);
      this.#left[bin] = MISS_MARGIN * missed[bin] + LEAK_MARGIN * this.#leak[bin] * power;
      if (bin >= FIRST_UNPREDICTABLE_BIN) this.#left[bin] += edgePower;
    }
  }

  #isNearSideHeard(rest: Spectrum): boolean {
    let unexplained = 0;
    for (let bin = 0; bin < FIRST_UNPREDICTABLE_BIN; bin++) {
      unexplained += Math.max(0, powerAt(rest, bin) - 4 * this.#left[bin]) - this.#left[bin];
    }
    return unexplained > 0;
  }
}
