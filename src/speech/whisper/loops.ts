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
