import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import type { Tokens } from "./tokens.ts";

/** Whisper has 448 positions, and the prompt takes some. */
const MOST_TOKENS = 370;
/** Scripts such as Tamil take several tokens for each letter. */
const MOST_TOKENS_PER_SECOND = 30;
/** People do say "no, no, no", so a repetition is a loop only when it is this long and this frequent. */
const LOOP = { tokens: 16, rounds: 3 };

/** How many tokens at the end only repeat the ones before them, if they amount to a loop. */
export function loopLength(ids: number[]): number {
  for (let period = 1; period * LOOP.rounds <= ids.length; period++) {
    let repeated = 0;
    while (ids.at(-1 - repeated) === ids.at(-1 - repeated - period) && repeated + period < ids.length) repeated++;
    if (repeated + period >= Math.max(LOOP.tokens, period * LOOP.rounds)) return repeated;
  }
  return 0;
}

/** One clip's text as it is decoded, greedily. */
export class Hypothesis {
  readonly ids: number[] = [];
  /** It looped or ran on, and was cut short. */
  hasDerailed = false;
  lastChance = 0;
  endChance = 0;
  private logChance = 0;
  private steps = 0;
  private readonly mostTokens: number;

  constructor(
    private readonly tokens: Tokens,
    sampleCount: number,
  ) {
    this.mostTokens = Math.min(MOST_TOKENS, (1 + sampleCount / SAMPLE_RATE_HZ) * MOST_TOKENS_PER_SECOND);
  }

  /** The geometric mean of its tokens' probabilities. */
  get sureness(): number {
    return Math.exp(this.logChance / this.steps);
  }

  /** Gives the token to decode next, or none when the text is complete. */
  advance(chances: Float32Array): number[] {
    const { end, suppressed } = this.tokens;
    for (const id of suppressed) chances[id] = 0;
    if (this.steps === 0) chances[end] = 0;
    let best = 0;
    let bestChance = 0;
    for (let id = 0; id <= end; id++) {
      if (chances[id] <= bestChance) continue;
      best = id;
      bestChance = chances[id];
    }
    this.logChance += Math.log(bestChance);
    this.steps++;
    this.endChance = chances[end];
    if (best === end) return [];
    this.ids.push(best);
    this.lastChance = bestChance;
    const looped = loopLength(this.ids);
    this.hasDerailed = looped > 0 || this.ids.length >= this.mostTokens;
    this.ids.length -= looped;
    return this.hasDerailed ? [] : [best];
  }
}
