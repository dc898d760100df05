import { BINS, BLOCK, dot, frameTransform, powerAt, type Spectrum } from "./transform.ts";

/** In samples. A larger change of delay is the delay finder's to notice. */
export const LONGEST_SLIP = 48;
const MEMORY = 0.75;
const SURE_PEAK = 8;

/** Notices that the echo comes whole samples from where it is predicted, as after a long pause on the far side. */
export class SlipFinder {
  readonly #agreement = frameTransform.newSpectrum();
  readonly #byLag = new Float64Array(2 * BLOCK);

  /** Takes the predicted echo and what was left of the microphone without it. Gives 0 while the prediction fits. */
  look(echo: Spectrum, rest: Spectrum): number {
    const agreement = this.#agreement;
    let fit = 0;
    for (let bin = 0, i = 0; bin < BINS; bin++, i += 2) {
      const [real, imaginary] = [echo[i] + rest[i], echo[i + 1] + rest[i + 1]];
      const size = powerAt(echo, bin) + real * real + imaginary * imaginary + BLOCK;
      agreement[i] = MEMORY * agreement[i] + (real * echo[i] + imaginary * echo[i + 1]) / size;
      agreement[i + 1] = MEMORY * agreement[i + 1] + (imaginary * echo[i] - real * echo[i + 1]) / size;
      fit += agreement[i] / BLOCK;
    }
    // No other lag can beat a fit that holds most of the energy.
    const energy = dot(agreement, agreement) / BLOCK;
    if (fit > 0 && fit * fit > energy / 2) return 0;

    const byLag = frameTransform.inverse(agreement, this.#byLag);
    let best = 0;
    for (let lag = -LONGEST_SLIP; lag <= LONGEST_SLIP; lag++)
      if ((byLag.at(lag) ?? 0) > (byLag.at(best) ?? 0)) best = lag;
    const peak = byLag.at(best) ?? 0;
    if (Math.abs(best) < 2 || peak < 1.5 * byLag[0] || peak * peak <= (SURE_PEAK ** 2 * energy) / byLag.length)
      return 0;
    agreement.fill(0);
    return best;
  }
}
