import { peakOf, SAMPLES_PER_MS } from "../../contract/audio.ts";

export const TICK_MS = 50;
const SLACK = 200 * SAMPLES_PER_MS;
// Ticks are counted, not time: after a stall they give what the system has buffered a chance to arrive.
const PATIENT_TICKS = 6;
const MOST_SILENCE_A_TICK = 5000 * SAMPLES_PER_MS;
const LOUDEST_PAUSE = 0.02;

/**
 * Keeps one device's audio in step with the clock. Time that the device missed becomes silence at the place where it
 * was missed, and a device that runs ahead gives up some of a pause. Times are from the recording's start.
 */
export class TimeLine {
  /** Samples that have a place, whether or not they are delivered. */
  #placed = 0;
  readonly #held: Int16Array[] = [];
  #silenceDue = 0;
  #lateTicks = 0;
  #lastLag = 0;
  #isResuming = true;
  #isAhead = false;
  #quietestPeak = 1;

  constructor(private readonly deliver: (samples: Int16Array) => void) {}

  push(samples: Int16Array, nowMs: number): void {
    const peak = peakOf(samples);
    this.#quietestPeak = Math.min(peak, this.#quietestPeak * 1.002 + 1e-6);
    this.#isAhead = this.#lag(nowMs) < (this.#isAhead ? 0 : -SLACK);
    if (this.#isAhead && peak <= Math.min(LOUDEST_PAUSE, 2 * this.#quietestPeak)) return;

    this.#held.push(samples);
    this.#placed += samples.length;
    if (this.#lag(nowMs) > SLACK) return;
    if (this.#isResuming) this.#makeUp(nowMs);
    this.#release();
  }

  tick(nowMs: number): void {
    const lag = this.#lag(nowMs);
    const isCatchingUp = lag < this.#lastLag - SLACK / 2;
    this.#lastLag = lag;
    this.#lateTicks = lag > SLACK && !isCatchingUp ? this.#lateTicks + 1 : 0;
    if (this.#lateTicks >= PATIENT_TICKS) this.#makeUp(nowMs);
    if (this.#silenceDue > 0) this.#release();
  }

  /** Delivers what is held back, when no more will come. */
  flush(): void {
    this.#silenceDue = 0;
    this.#release();
  }

  #lag(nowMs: number): number {
    return Math.round(nowMs * SAMPLES_PER_MS) - this.#placed;
  }

  #makeUp(nowMs: number): void {
    const lag = Math.max(0, this.#lag(nowMs));
    this.#silenceDue += lag;
    this.#placed += lag;
    this.#lateTicks = 0;
    this.#isResuming = this.#held.length === 0;
  }

  #release(): void {
    const silence = Math.min(this.#silenceDue, MOST_SILENCE_A_TICK);
    if (silence > 0) this.deliver(new Int16Array(silence));
    this.#silenceDue -= silence;
    if (this.#silenceDue === 0) for (const samples of this.#held.splice(0)) this.deliver(samples);
  }
}
