import { peakOf, SAMPLES_PER_MS } from "../../contract/audio.ts";
import type { Deliver } from "../capture.ts";
import { SampleRing } from "../sample-ring.ts";
import { Canceller } from "./canceller.ts";
import { DelayFinder, WINDOW } from "./delay-finder.ts";
import { dot } from "./transform.ts";

const KEPT = 15_000 * SAMPLES_PER_MS;
const LOOK_EVERY = 250 * SAMPLES_PER_MS;
/** After this many looks at audible system audio, finding no echo means headphones. */
const LOOKS_TO_DECIDE = 6;
const LOOKS_TO_GIVE_UP = 40;
const LONGEST_HOLD = 3000 * SAMPLES_PER_MS;
const AUDIBLE_PEAK = 0.01;
/**
 * An echo cannot arrive before its cause. What does is the near side's own voice, sent back by the far side,
 * and cancelling against that would remove the speaker from the microphone.
 */
const ARRIVAL_JITTER = 40 * SAMPLES_PER_MS;
const SAME_DELAY = 3 * SAMPLES_PER_MS;
/** A copy may have its own volume, but so has an echo: past this ratio of powers, each flaw counts several times. */
const OTHER_LEVEL = { ratio: 1.6, strictness: 5 };

/** How well one signal is the other again: 1 is a copy, and 0 or less no likeness. */
function likeness(microphone: SampleRing, system: SampleRing, end: number, delay: number): number {
  const last = end + Math.min(0, delay) - 4;
  const near = microphone.slice(last - 2 * LOOK_EVERY, last);
  const scores = [-3, -2, -1, 0, 1, 2, 3].map((shift) => {
    const far = system.slice(last - 2 * LOOK_EVERY - delay + shift, last - delay + shift);
    const [less, more] = [dot(near, near), dot(far, far)].sort((a, b) => a - b);
    if (less === 0) return 0;
    const flaw = 1 - dot(near, far) / Math.sqrt(less * more);
    return 1 - flaw * (more > OTHER_LEVEL.ratio * less ? OTHER_LEVEL.strictness : 1);
  });
  return Math.max(...scores);
}

/**
 * Keeps the far side out of the microphone's track. While no echo is found, as with headphones, the microphone passes
 * untouched and undelayed, except that it waits during the far side's first seconds until that is known.
 */
export class EchoGuard {
  /** System audio is a copy of the microphone, and is replaced by silence. */
  isSystemTheMicrophone = false;
  readonly #heard = new SampleRing(KEPT);
  readonly #microphone = new SampleRing(KEPT);
  readonly #system = new SampleRing(KEPT);
  readonly #finder = new DelayFinder();
  #canceller: Canceller | undefined;
  #lastDelay: number | undefined;
  #copyDelay = 0;
  /** How far system audio is ahead on the time line, since each device got its place there with some error. */
  #systemLead = 0;
  #lookedTo = 0;
  #looksWithoutEcho = 0;
  #isDecided = false;
  #audibleTo = -Infinity;
  #sent = 0;

  constructor(private readonly deliver: Deliver) {}

  /** `kept` is what may be stored of what the microphone `heard`. */
  addMicrophone(heard: Int16Array, kept: Int16Array): void {
    this.#heard.append(heard);
    this.#microphone.append(kept);
    this.#systemLead += (this.#system.end - this.#heard.end - this.#systemLead) / 25;
    this.#advance();
  }

  addSystem(samples: Int16Array): void {
    this.#system.append(samples);
    if (peakOf(samples) >= AUDIBLE_PEAK) this.#audibleTo = this.#system.end;
    this.#advance();
    this.deliver("S", this.isSystemTheMicrophone ? new Int16Array(samples.length) : samples);
  }

  flush(): void {
    this.#send(0);
  }

  #advance(): void {
    const both = Math.min(this.#heard.end, this.#system.end);
    while (this.#lookedTo + LOOK_EVERY <= both) {
      this.#lookedTo += LOOK_EVERY;
      this.#look(this.#lookedTo);
    }
    this.#send(LONGEST_HOLD);
  }

  #look(end: number): void {
    const peakIn = (ring: SampleRing, length: number): number => peakOf(ring.slice(end - length, end));
    if (this.isSystemTheMicrophone) {
      // In a pause, rounding alone would spoil the likeness.
      if ([this.#heard, this.#system].every((ring) => peakIn(ring, LOOK_EVERY) < AUDIBLE_PEAK)) return;
      this.isSystemTheMicrophone = likeness(this.#heard, this.#system, end, this.#copyDelay) >= 0.9;
      return;
    }
    if (peakIn(this.#system, WINDOW) === 0 || peakIn(this.#heard, LOOK_EVERY) === 0) return;
    const delay = this.#finder.look(this.#heard, this.#system, end, -this.#systemLead - ARRIVAL_JITTER);
    if (delay !== undefined) this.#looksWithoutEcho = 0;
    else if (peakIn(this.#system, LOOK_EVERY) >= AUDIBLE_PEAK) this.#looksWithoutEcho++;
    this.#isDecided ||= this.#looksWithoutEcho >= LOOKS_TO_DECIDE;
    if (this.#looksWithoutEcho >= LOOKS_TO_GIVE_UP && this.#canceller?.isIdle) this.#canceller = undefined;
    const isNear = (other: number | undefined): boolean => Math.abs((delay ?? NaN) - (other ?? NaN)) <= SAME_DELAY;
    const isConfirmed = isNear(this.#lastDelay);
    this.#lastDelay = delay;
    if (delay === undefined || !isConfirmed) return;
    if (likeness(this.#heard, this.#system, end, delay) > 0.95) {
      this.isSystemTheMicrophone = true;
      this.#copyDelay = delay;
      this.#canceller = undefined;
    } else if (!isNear(this.#canceller?.delay)) {
      this.#canceller = new Canceller(this.#microphone, this.#system, delay, this.#sent, end);
    }
  }

  /** Sends what is ready, and whatever has waited for longer than `patience`. */
  #send(patience: number): void {
    const { end } = this.#microphone;
    const emit = (samples: Int16Array): void => {
      this.#sent += samples.length;
      if (samples.length > 0) this.deliver("M", samples);
    };
    if (!this.#canceller) {
      const isUndecided = !this.#isDecided && end - this.#audibleTo < WINDOW && !this.isSystemTheMicrophone;
      const to = isUndecided ? end - patience : end;
      if (to > this.#sent) emit(this.#microphone.slice(this.#sent, to));
      return;
    }
    while (this.#sent < end) {
      const block = this.#canceller.next(this.#sent < end - patience);
      if (!block) return;
      emit(block.samples.subarray(this.#sent - block.place, end - block.place));
    }
  }
}
