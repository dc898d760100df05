import { SlipFinder } from "./slip-finder.ts";
import { BINS, BLOCK, dot, frameTransform, powerAt, type Spectrum } from "./transform.ts";

/** Blocks of the room's response that are modelled. */
const PARTS = 16;
/** How much of its own power a weight may wander in a block. */
const WANDER = 0.0005;
/** The share of a room's response that is expected to last from one part into the next. */
const DOUBT_DECAY = 0.7;
/** Half in theory; less, because overlapping frames are not the independent evidence that the theory takes them for. */
const EVIDENCE_SHARE = 0.3;

export interface FilteredBlock {
  /** The microphone less the predicted echo. */
  rest: Float64Array;
  echo: Float64Array;
  /** For each frequency, the power of the echo that the filter expects to have missed. */
  missed: Float64Array;
  /** By how much of a sample the echo came later than predicted, and one over the variance of that. */
  lateness: number;
  certainty: number;
  /** Whole samples by which the echo has moved. */
  slip: number;
}

/**
 * Learns the way from loudspeaker to microphone, and subtracts the echo: a Kalman filter in the frequency domain, in
 * parts of one block each. It learns slowly where the microphone holds more than echo, so both sides may talk at once.
 */
export class RoomFilter {
  /** Newest first. */
  readonly #far = Array.from({ length: PARTS }, () => frameTransform.newSpectrum());
  readonly #weights = Array.from({ length: PARTS }, () => frameTransform.newSpectrum());
  readonly #doubts: Float64Array[];
  readonly #farFrame = new Float64Array(2 * BLOCK);
  readonly #frame = new Float64Array(2 * BLOCK);
  readonly #echoSpectrum = frameTransform.newSpectrum();
  readonly #restSpectrum = frameTransform.newSpectrum();
  readonly #restPower = new Float64Array(BINS);
  readonly #step = new Float64Array(BINS);
  readonly #recent = { both: 0, echo: 0, rest: 0 };
  readonly #block: FilteredBlock = {
    rest: new Float64Array(BLOCK),
    echo: new Float64Array(BLOCK),
    missed: new Float64Array(BINS),
    lateness: 0,
    certainty: 0,
    slip: 0,
  };
  readonly #slips = new SlipFinder();
  #turn = 0;

  /** `echoShare` is a guess at the echo's power against that of system audio. */
  constructor(echoShare: number) {
    this.#doubts = Array.from({ length: PARTS }, (_, part) =>
      new Float64Array(BINS).fill(echoShare * DOUBT_DECAY ** part),
    );
  }

  /** The result is valid until the next call. */
  subtract(near: Int16Array, far: Float64Array): FilteredBlock {
    const block = this.#block;
    this.#farFrame.copyWithin(0, BLOCK).set(far, BLOCK);
    this.#far.unshift(frameTransform.forward(this.#farFrame, this.#far.pop() as Spectrum));
    block.certainty = 0;
    block.slip = 0;
    // A muted or lost microphone has no echo, and tells nothing of the room.
    if (dot(near, near) === 0 || !this.#predict()) {
      block.rest.set(near);
      block.echo.fill(0);
      block.missed.fill(0);
      return block;
    }
    block.echo.set(frameTransform.inverse(this.#echoSpectrum, this.#frame).subarray(BLOCK));
    for (let i = 0; i < BLOCK; i++) block.rest[i] = near[i] - block.echo[i];
    this.#frame.fill(0, 0, BLOCK);
    frameTransform.forward(this.#frame, this.#echoSpectrum);
    this.#frame.set(block.rest, BLOCK);
    frameTransform.forward(this.#frame, this.#restSpectrum);
    block.slip = this.#slips.look(this.#echoSpectrum, this.#restSpectrum);
    this.#weigh();
    this.#learn();
    this.#followVolume();
    return block;
  }

  /** False when nothing has played of late. */
  #predict(): boolean {
    const echo = this.#echoSpectrum.fill(0);
    const missed = this.#block.missed.fill(0);
    for (let part = 0; part < PARTS; part++) {
      const [x, w, doubt] = [this.#far[part], this.#weights[part], this.#doubts[part]];
      for (let bin = 0, i = 0; bin < BINS; bin++, i += 2) {
        echo[i] += x[i] * w[i] - x[i + 1] * w[i + 1];
        echo[i + 1] += x[i] * w[i + 1] + x[i + 1] * w[i];
        missed[bin] += 0.5 * doubt[bin] * (x[i] * x[i] + x[i + 1] * x[i + 1]);
      }
    }
    return missed.some((power) => power > 0);
  }

  /** Sets each frequency's step, and measures by the phase of the rest how late the echo came. */
  #weigh(): void {
    const [rest, echo, block] = [this.#restSpectrum, this.#echoSpectrum, this.#block];
    let [slope, certainty] = [0, 1e-9];
    for (let bin = 0, i = 0; bin < BINS; bin++, i += 2) {
      this.#restPower[bin] = 0.6 * this.#restPower[bin] + 0.4 * powerAt(rest, bin);
      const expected = block.missed[bin] + this.#restPower[bin] + BLOCK;
      this.#step[bin] = 0.5 / expected;
      const radians = (Math.PI * bin) / BLOCK;
      slope += (radians * (rest[i] * echo[i + 1] - rest[i + 1] * echo[i])) / expected;
      certainty += (radians * radians * powerAt(echo, bin)) / expected;
    }
    block.lateness = slope / certainty;
    block.certainty = certainty;
  }

  #learn(): void {
    const [rest, steps] = [this.#restSpectrum, this.#step];
    for (let part = 0; part < PARTS; part++) {
      const [x, w, doubt] = [this.#far[part], this.#weights[part], this.#doubts[part]];
      for (let bin = 0, i = 0; bin < BINS; bin++, i += 2) {
        const step = doubt[bin] * steps[bin];
        w[i] += step * (x[i] * rest[i] + x[i + 1] * rest[i + 1]);
        w[i + 1] += step * (x[i] * rest[i + 1] - x[i + 1] * rest[i]);
        const kept = 1 - WANDER - EVIDENCE_SHARE * step * (x[i] * x[i] + x[i + 1] * x[i + 1]);
        doubt[bin] = kept * doubt[bin] + WANDER * (w[i] * w[i] + w[i + 1] * w[i + 1]);
      }
    }
    // A part must not reach beyond its block. Trimming is costly, so the weaker parts take turns.
    this.#turn = (this.#turn + 1) % (PARTS - 1);
    for (const weights of [this.#weights[0], this.#weights[this.#turn + 1]]) {
      frameTransform.forward(frameTransform.inverse(weights, this.#frame).fill(0, BLOCK), weights);
    }
  }

  /** A rest that looks like the echo means that the volume or the room has changed, not that someone speaks. */
  #followVolume(): void {
    const [{ rest, echo }, recent] = [this.#block, this.#recent];
    recent.both = 0.9 * recent.both + dot(rest, echo);
    recent.echo = 0.9 * recent.echo + dot(echo, echo);
    recent.rest = 0.9 * recent.rest + dot(rest, rest);
    const change = recent.both / recent.echo;
    if (!(recent.both ** 2 > 0.5 * recent.echo * recent.rest && Math.abs(change) > 0.2)) return;
    for (const [part, weights] of this.#weights.entries()) {
      for (let bin = 0; bin < BINS; bin++) this.#doubts[part][bin] += change ** 2 * powerAt(weights, bin);
      for (let i = 0; i < weights.length; i++) weights[i] *= Math.min(4, 1 + change);
    }
    Object.assign(recent, { both: 0, echo: recent.echo * (1 + change) ** 2 });
  }
}
