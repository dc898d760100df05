import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import type { Prospect } from "./decoder.ts";
import { loopLength } from "./loops.ts";
import type { Tokens } from "./tokens.ts";

/** Whisper has 448 positions, and the prompt takes some. */
const MOST_TOKENS = 370;
/** Scripts such as Tamil take several tokens for each letter. */
const MOST_TOKENS_PER_SECOND = 30;

const MOST_PATHS = 3;
/** A second token is followed too when it has this share of the first one's chance. */
const BRANCH_SHARE = 0.2;
/** A path is given up when its score is this far behind. */
const MOST_BEHIND = 2;
/** Two paths have met again when they share this many last tokens, though one may be a few further on. */
const MEETING = { tokens: 2, mostLead: 3 };

interface Path {
  ids: number[];
  /** After each token, the logarithm of the chance of all so far. */
  scores: number[];
  /** The decoder's place that its last token follows. */
  after: number;
}

export interface Reading {
  ids: number[];
  /** The geometric mean of its tokens' probabilities. */
  sureness: number;
  lastChance: number;
  endChance: number;
  /** It looped or ran on, and was cut short. */
  hasDerailed: boolean;
}

const scoreOf = ({ scores }: Path): number => scores.at(-1) ?? 0;

function twoLikeliest(chances: Float32Array, lastId: number): [number, number] {
  let [first, second, secondChance] = [0, 0, 0];
  for (let id = 1; id <= lastId; id++) {
    if (chances[id] <= secondChance) continue;
    if (chances[id] > chances[first]) [first, second] = [id, first];
    else second = id;
    secondChance = chances[second];
  }
  return [first, second];
}

/** The score that `other` had at the words where `path` is now, if it came by them. */
function scoreAtMeeting(path: Path, other: Path): number | undefined {
  const last = path.ids.slice(-MEETING.tokens).reverse();
  for (let lead = 0; lead <= MEETING.mostLead && lead + MEETING.tokens <= other.ids.length; lead++) {
    if (last.every((id, back) => id === other.ids.at(-1 - lead - back))) return other.scores.at(-1 - lead);
  }
  return undefined;
}

function promising(candidates: Path[]): Path[] {
  const paths = new Set(candidates.sort((a, b) => scoreOf(b) - scoreOf(a)));
  for (const path of paths) {
    for (const other of paths) {
      const rival = other !== path && paths.has(path) ? scoreAtMeeting(path, other) : undefined;
      if (rival !== undefined) paths.delete(rival > scoreOf(path) ? path : other);
    }
  }
  const kept = [...paths].slice(0, MOST_PATHS);
  return kept.filter((path) => scoreOf(path) >= scoreOf(kept[0]) - MOST_BEHIND);
}

/**
 * Finds one clip's text. It branches only where the model hesitates, and drops the worse of two paths that meet again,
 * so it follows 1.4 paths on average and has most of the gain of a wide beam.
 */
export class BeamSearch {
  private paths: Path[] = [{ ids: [], scores: [], after: 0 }];
  private readonly readings: Reading[] = [];
  private readonly mostTokens: number;

  constructor(
    private readonly tokens: Pick<Tokens, "end" | "suppressed">,
    sampleCount: number,
  ) {
    this.mostTokens = Math.min(MOST_TOKENS, (1 + sampleCount / SAMPLE_RATE_HZ) * MOST_TOKENS_PER_SECOND);
  }

  /** A model is very sure of a loop, so any other reading comes first. */
  get best(): Reading {
    const rank = ({ sureness, hasDerailed }: Reading) => sureness - Number(hasDerailed);
    return this.readings.reduce((best, reading) => (rank(reading) > rank(best) ? reading : best));
  }

  /** Takes what may follow each open path, and gives the tokens to decode next: none when the text is complete. */
  advance(prospects: Prospect[]): { after: number; tokens: number[] }[] {
    this.paths = promising(prospects.flatMap((prospect, index) => this.continuations(this.paths[index], prospect)));
    return this.paths.map(({ ids, after }) => ({ after, tokens: ids.slice(-1) }));
  }

  private continuations(path: Path, { place, chances }: Prospect): Path[] {
    const { end, suppressed } = this.tokens;
    for (const id of suppressed) chances[id] = 0;
    if (path.ids.length === 0) chances[end] = 0;
    const [first, second] = twoLikeliest(chances, end).map((id) => ({
      ids: [...path.ids, id],
      scores: [...path.scores, scoreOf(path) + Math.log(chances[id])],
      after: place,
    }));
    const hasEnded = first.ids.at(-1) === end;
    const looped = loopLength(first.ids);
    if (!hasEnded && looped === 0 && first.ids.length < this.mostTokens) {
      // A path ends only by its first choice, since stopping early always scores well.
      const isRival = second.ids.at(-1) !== end && scoreOf(second) - scoreOf(first) > Math.log(BRANCH_SHARE);
      return isRival ? [first, second] : [first];
    }
    this.readings.push({
      ids: hasEnded ? path.ids : first.ids.slice(0, first.ids.length - looped),
      sureness: Math.exp(scoreOf(first) / first.ids.length),
      lastChance: Math.exp(scoreOf(path) - (path.scores.at(-2) ?? 0)),
      endChance: chances[end],
      hasDerailed: !hasEnded,
    });
    return [];
  }
}
