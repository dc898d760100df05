import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import type { SampleRing } from "../sample-ring.ts";
import { Reference } from "./reference.ts";
import { type FilteredBlock, RoomFilter } from "./room-filter.ts";
import { Suppressor } from "./suppressor.ts";
import { BLOCK, dot } from "./transform.ts";

/** The filter starts this long before the echo's peak, in case that is not its first arrival. */
const LEAD = 6 * SAMPLES_PER_MS;
const LESSON = 1500 * SAMPLES_PER_MS;

/** Removes from the microphone an echo that comes with a known delay. */
export class Canceller {
  readonly #reference: Reference;
  readonly #filter: RoomFilter;
  readonly #suppressor = new Suppressor();
  readonly #far = new Float64Array(BLOCK);
  #place: number;
  #echoEnergy = 0;
  #restEnergy = 0;

  /** It first learns from the audio before `end`, and then cleans from `from` on. */
  constructor(
    private readonly microphone: SampleRing,
    system: SampleRing,
    delay: number,
    from: number,
    end: number,
  ) {
    this.#reference = new Reference(system, delay - LEAD);
    const start = Math.min(from - BLOCK, end - LESSON);
    const [near, far] = [microphone.slice(start, end), system.slice(start - delay, end - delay)];
    this.#filter = new RoomFilter(Math.min(10, dot(near, near) / (dot(far, far) + 1)));
    for (let place = start; place + BLOCK <= end && this.#reference.covers(place); place += BLOCK)
      this.#subtract(place);
    this.#place = start;
  }

  get delay(): number {
    return this.#reference.delay + LEAD;
  }

  /** It has found next to nothing to subtract in the last seconds. */
  get isIdle(): boolean {
    return this.#echoEnergy < this.#restEnergy / 10;
  }

  /** The next clean block and its place, if its audio has come. With `force`, missing audio counts as silence. */
  next(force: boolean): { place: number; samples: Int16Array } | undefined {
    const place = this.#place;
    if (!force && (place + BLOCK > this.microphone.end || !this.#reference.covers(place))) return undefined;
    const block = this.#subtract(place);
    this.#reference.advance(block.lateness, block.certainty);
    this.#echoEnergy = 0.995 * this.#echoEnergy + dot(block.echo, block.echo);
    this.#restEnergy = 0.995 * this.#restEnergy + dot(block.rest, block.rest);
    this.#reference.delay += block.slip;
    this.#place += BLOCK;
    return { place: place - BLOCK, samples: this.#suppressor.suppress(block) };
  }

  #subtract(place: number): FilteredBlock {
    this.#reference.read(place, this.#far);
    return this.#filter.subtract(this.microphone.slice(place, place + BLOCK), this.#far);
  }
}
