export const FRAME_MS = 32;

export interface Frame {
  /** The chance that it holds speech. */
  speech: number;
  peakDb: number;
}

export interface Stretch {
  startMs: number;
  endMs: number;
  /** How much of it is speech, each frame counted by its chance. */
  speechMs: number;
}

export interface Pacing {
  longestMs: number;
  /** The pause that ends a passage of this length. `finality` is the chance that it ends a sentence, once that is known. */
  pauseMs(lengthMs: number, finality?: number): number;
}

/** A model ends any clip with a full stop, but doubts a false one. Half a sentence is worth a wait for the rest. */
function livePauseMs(lengthMs: number, finality?: number): number {
  if (lengthMs >= 9000) return 280;
  if (finality === undefined) return 700;
  return Math.min(320 + 1500 * Math.max(0, 0.8 - finality), lengthMs < 6000 ? Infinity : 700);
}

export const pacing = {
  // A second is left for decoding, so that text is confirmed at least every 12 s.
  live: { longestMs: 11_000, pauseMs: livePauseMs },
  // Nobody waits for one line of a file, so neighbouring sentences are packed and give each other context.
  file: {
    longestMs: 24_000,
    pauseMs: (lengthMs) => (lengthMs < 10_000 ? 2000 : 350),
  },
} satisfies Record<string, Pacing>;

const SPEECH_STARTS = 0.5;
const SPEECH_GOES_ON = 0.35;
/** The detector is late for a soft first sound. */
const LEAD_FRAMES = 10;
const TAIL_FRAMES = 4;
const LEAST_SPEECH_MS = 96;
/** Frames on each side that count in judging a place to cut, so that a stop consonant is not taken for a pause. */
const CUT_REACH = 3;
/** Sure speech counts against a place as much as this much loudness. */
const SPEECH_COST_DB = 30;

/** Cuts a stream of frames into passages that never overlap. */
export class Segmenter {
  /** From `startMs` on: the open passage, or else the frames that may lead into one. */
  private frames: Frame[] = [];
  /** How many of `frames` there are up to the last one with speech. */
  private spoken = 0;
  private sentence?: { endMs: number; chance: number };

  constructor(
    /** Everything before this is in a finished passage, or is silence. */
    public startMs: number,
    private readonly pacing: Pacing,
  ) {}

  /** The end of the last frame. */
  get heardMs(): number {
    return this.startMs + this.frames.length * FRAME_MS;
  }

  /** The passage that is not finished yet. */
  get open(): Stretch | undefined {
    return this.spoken > 0 ? this.stretch(Math.min(this.frames.length, this.spoken + TAIL_FRAMES)) : undefined;
  }

  /** Whether `open` will stay as it is, unless speech resumes. */
  get isPausing(): boolean {
    return this.spoken > 0 && this.frames.length >= this.spoken + TAIL_FRAMES;
  }

  /** Tells it the chance that the words up to `endMs` end a sentence. */
  markSentenceEnd(endMs: number, chance: number): Stretch | undefined {
    this.sentence = { endMs, chance };
    return this.finishIfDue();
  }

  /** Gives the passage that this frame finishes, if any. */
  push(frame: Frame): Stretch | undefined {
    this.frames.push(frame);
    if (frame.speech >= (this.spoken > 0 ? SPEECH_GOES_ON : SPEECH_STARTS)) this.spoken = this.frames.length;
    if (this.spoken === 0 && this.frames.length > LEAD_FRAMES) this.drop(1);
    return this.finishIfDue();
  }

  /** Finishes the open passage now. */
  flush(): Stretch | undefined {
    return this.spoken > 0 ? this.cut(Math.min(this.frames.length, this.spoken + TAIL_FRAMES)) : undefined;
  }

  private finishIfDue(): Stretch | undefined {
    if (this.isPausing) {
      const endMs = this.startMs + (this.spoken + TAIL_FRAMES) * FRAME_MS;
      const finality = this.sentence?.endMs === endMs ? this.sentence.chance : undefined;
      const neededMs = this.pacing.pauseMs(this.spoken * FRAME_MS, finality);
      if ((this.frames.length - this.spoken) * FRAME_MS >= neededMs) return this.flush();
    }
    if (this.frames.length * FRAME_MS < this.pacing.longestMs) return undefined;
    return this.isPausing ? this.flush() : this.cut(this.bestPause());
  }

  /** The least speech-like place after the first third, but not so late that only a sliver of a word might follow. */
  private bestPause(): number {
    let best = { at: 0, cost: Number.POSITIVE_INFINITY };
    for (let at = Math.floor(this.frames.length / 3); at <= this.frames.length - LEAD_FRAMES; at++) {
      const around = this.frames.slice(at - CUT_REACH, at + CUT_REACH);
      const cost = around.reduce((sum, frame) => sum + frame.speech * SPEECH_COST_DB + frame.peakDb, 0);
      if (cost <= best.cost) best = { at, cost };
    }
    return best.at;
  }

  private cut(count: number): Stretch | undefined {
    const passage = this.stretch(count);
    this.drop(count);
    return passage.speechMs >= LEAST_SPEECH_MS ? passage : undefined;
  }

  private stretch(count: number): Stretch {
    const speech = this.frames.slice(0, count).filter((frame) => frame.speech >= SPEECH_GOES_ON);
    const speechMs = speech.reduce((sum, frame) => sum + frame.speech * FRAME_MS, 0);
    return { startMs: this.startMs, endMs: this.startMs + count * FRAME_MS, speechMs };
  }

  private drop(count: number): void {
    this.frames = this.frames.slice(count);
    this.spoken = Math.max(0, this.spoken - count);
    this.startMs += count * FRAME_MS;
  }
}
