import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { best, type Clip, type Span } from "./span.ts";
import { tuning } from "./tuning.ts";

const STEP_MS = 10;
const PAUSE_STEPS = 16;
const SURROUNDING_STEPS = 160;

/** Finds the breaths in speech. People take over at them, and the turn model does not always notice. */
export class Pauses {
  /** The energy before each step. */
  private readonly sums: Float64Array;

  constructor(private readonly clip: Clip) {
    const stepSamples = STEP_MS * SAMPLES_PER_MS;
    this.sums = new Float64Array(Math.floor(clip.samples.length / stepSamples) + 1);
    for (let step = 1; step < this.sums.length; step++) {
      let sum = this.sums[step - 1];
      for (let i = (step - 1) * stepSamples; i < step * stepSamples; i++) sum += clip.samples[i] ** 2;
      this.sums[step] = sum;
    }
  }

  isAt(ms: number): boolean {
    return this.loudness(ms) < tuning.pauseLoudness;
  }

  quietestIn({ startMs, endMs }: Span): number {
    const moments = Array.from({ length: (endMs - startMs) / STEP_MS }, (_, step) => startMs + step * STEP_MS);
    return best(moments, (ms) => -this.loudness(ms))?.item ?? startMs;
  }

  /** The power at a moment, as a share of the power around it. */
  private loudness(ms: number): number {
    const centre = Math.round((ms - this.clip.startMs) / STEP_MS);
    const clamp = (step: number) => Math.max(0, Math.min(step, this.sums.length - 1));
    const power = (steps: number) => {
      const [from, to] = [clamp(centre - steps / 2), clamp(centre + steps / 2)];
      return (this.sums[to] - this.sums[from]) / (to - from);
    };
    return power(PAUSE_STEPS) / power(SURROUNDING_STEPS) || 0;
  }
}
