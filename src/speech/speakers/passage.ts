import type { HeardVoice } from "../transcription.ts";
import type { SpeakerModels } from "./models.ts";
import { Pauses } from "./pauses.ts";
import { findPieces, joinRuns, type Piece, type Run, runOf } from "./pieces.ts";
import { best, type Clip, endOf, excerpt, type Span } from "./span.ts";
import { tuning } from "./tuning.ts";
import type { Voiceprint } from "./voiceprint.ts";
import { LOOKAHEAD_MS, planWindows } from "./windows.ts";

export interface Turn extends Span {
  /** Who speaks. The tracker learns from this, so call it once for each turn that is kept, in their order. */
  voice(): HeardVoice | undefined;
}

/** The voices of the passage's source so far. */
export interface SourceVoices {
  heard(): Voiceprint[];
  learn(print: Voiceprint): HeardVoice | undefined;
}

const STEP_MS = 2000;
const CUT_SEARCH_MS = 1000;

/** Drops interjections that are too short to stand alone, so that a label never flips for one word. */
function turnRuns(pieces: Piece[], voices: Voiceprint[]): Run[] {
  let runs = joinRuns(
    pieces.map((piece) => runOf([piece])),
    voices,
  );
  for (;;) {
    const shortest = best(runs, (run) => -run.print.speechMs)?.item;
    if (!shortest || runs.length === 1 || shortest.print.speechMs >= tuning.shortestTurnMs) return runs;
    runs = joinRuns(
      runs.filter((run) => run !== shortest),
      voices,
    );
  }
}

/** The middle of the pause between two runs, or of their overlap. */
function changeBetween({ pieces }: Run, next: Run): number {
  return Math.round((pieces[pieces.length - 1].endMs + next.pieces[0].startMs) / 2);
}

/** Follows one passage of speech. Both methods take its audio from the start, in [-1, 1]. */
export class PassageListener {
  private pieces: Piece[] = [];
  private settledMs: number;
  private work?: Promise<void>;

  constructor(
    private readonly models: SpeakerModels,
    private readonly startMs: number,
    private readonly voices: SourceVoices,
  ) {
    this.settledMs = startMs;
  }

  /** Works ahead while the passage grows, so that little is left for `turns`. Optional, and never rejects. */
  async hear(samples: Float32Array): Promise<void> {
    const clip = { startMs: this.startMs, samples };
    if (this.work || endOf(clip) - LOOKAHEAD_MS - this.settledMs < STEP_MS) return;
    // Whatever fails here is left for `turns`, which reports it.
    this.work = this.settle({ ...clip, samples: samples.slice() }).catch(() => {});
    await this.work;
    this.work = undefined;
  }

  /** Divides the passage wherever the speaker changes. May be called again with more or less audio. */
  async turns(samples: Float32Array): Promise<Turn[]> {
    await this.work;
    const clip = { startMs: this.startMs, samples };
    const endMs = Math.round(endOf(clip));
    const pieces = await this.piecesUntil(clip, endMs);
    const runs = turnRuns(
      pieces.filter((piece) => piece.startMs + piece.endMs < 2 * endMs),
      this.voices.heard(),
    );

    const turns: Turn[] = [];
    for (const [index, run] of (runs.length > 0 ? runs : [runOf([])]).entries()) {
      const startMs = turns.at(-1)?.endMs ?? this.startMs;
      const changeMs = index + 1 < runs.length ? Math.min(changeBetween(run, runs[index + 1]), endMs) : endMs;
      if (changeMs > startMs) turns.push({ startMs, endMs: changeMs, voice: () => this.voices.learn(run.print) });
    }
    return turns;
  }

  private async settle(clip: Clip): Promise<void> {
    const endMs = endOf(clip) - LOOKAHEAD_MS;
    const pauses = new Pauses(excerpt(clip, this.settledMs, endOf(clip)));
    const untilMs = pauses.quietestIn({ startMs: endMs - CUT_SEARCH_MS, endMs });
    this.pieces = await this.piecesUntil(clip, untilMs);
    this.settledMs = untilMs;
  }

  private async piecesUntil(clip: Clip, untilMs: number): Promise<Piece[]> {
    const pieces = [...this.pieces];
    const whole = { startMs: clip.startMs, endMs: endOf(clip) };
    for (const { startMs, endMs, within } of planWindows([{ startMs: this.settledMs, endMs: untilMs }], whole)) {
      pieces.push(...(await findPieces(this.models, { ...excerpt(clip, startMs, endMs), within }, pieces)));
    }
    return pieces;
  }
}
