import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { joinSamples } from "../samples.ts";
import type { SpeakerModels } from "./models.ts";
import { Pauses } from "./pauses.ts";
import { best, type Clip, excerpt, type Span, sharedMs } from "./span.ts";
import { tuning } from "./tuning.ts";
import { combine, NO_VOICEPRINT, sameVoiceOddsAmong, type Voiceprint } from "./voiceprint.ts";
import type { Window } from "./windows.ts";

/** A few seconds of one person's speech. Pieces of different people may overlap. */
export interface Piece extends Span {
  /** Shared by nearby pieces that the turn model takes for one person. */
  thread: symbol;
  followsPause: boolean;
  print: Voiceprint;
  /** Where the pass never hears it alone: the direction of all that speak then. */
  blend?: Float32Array;
}

/** Consecutive pieces of one person. */
export interface Run {
  pieces: Piece[];
  print: Voiceprint;
}

export const SHORTEST_PRINT_MS = 250;

const totalShared = (spans: Span[], span: Span) => spans.reduce((sum, other) => sum + sharedMs(other, span), 0);

/** The turn model numbers people afresh in each window; the part that two windows share links them. */
function threadsOf(people: Span[][], earlier: Piece[]): symbol[] {
  const links = people.flatMap((spans, person) =>
    earlier.map((piece) => ({ person, piece, ms: totalShared(spans, piece) })),
  );
  const threads = new Map<number, symbol>();
  const weight = ({ person, piece }: (typeof links)[number]) =>
    links.reduce((sum, link) => sum + (link.person === person && link.piece.thread === piece.thread ? link.ms : 0), 0);
  const covering = links.filter(({ piece, ms }) => ms > (piece.endMs - piece.startMs) / 2);
  for (const { person, piece } of covering.sort((a, b) => weight(b) - weight(a))) {
    if (!threads.has(person) && ![...threads.values()].includes(piece.thread)) threads.set(person, piece.thread);
  }
  return people.map((_, person) => threads.get(person) ?? Symbol());
}

/** Cuts at each pause, and at the quietest moment of whatever is still too long to be surely one person. */
function divide(span: Span, pauses: Pauses): Span[] {
  const { startMs, endMs } = span;
  if (endMs - startMs < 2 * tuning.shortestCutMs) return [span];
  const cutMs = pauses.quietestIn({ startMs: startMs + tuning.shortestCutMs, endMs: endMs - tuning.shortestCutMs });
  if (endMs - startMs <= tuning.longestPieceMs && !pauses.isAt(cutMs)) return [span];
  return [...divide({ startMs, endMs: cutMs }, pauses), ...divide({ startMs: cutMs, endMs }, pauses)];
}

function intersect(spans: Span[], others: Span[]): Span[] {
  return spans
    .flatMap((a) => others.map((b) => ({ startMs: Math.max(a.startMs, b.startMs), endMs: Math.min(a.endMs, b.endMs) })))
    .filter(({ startMs, endMs }) => endMs > startMs);
}

/** The audio of `span` in which none of `others` speaks. */
function heardAlone(window: Clip, span: Span, others: Span[]): Float32Array {
  const parts: Float32Array[] = [];
  let fromMs = span.startMs;
  for (const other of others.filter((it) => sharedMs(it, span) > 0).sort((a, b) => a.startMs - b.startMs)) {
    parts.push(excerpt(window, fromMs, other.startMs).samples);
    fromMs = Math.max(fromMs, other.endMs);
  }
  return joinSamples([...parts, excerpt(window, fromMs, span.endMs).samples]);
}

/** The pieces of a window, in order. They continue the threads of `earlier` pieces that lie in its context. */
export async function findPieces(models: SpeakerModels, window: Window, earlier: Piece[]): Promise<Piece[]> {
  const people = await models.whoSpeaksWhen(window);
  const threads = threadsOf(
    people,
    earlier
      .filter((piece) => piece.endMs > window.startMs)
      .map((piece) => ({ ...piece, startMs: Math.max(piece.startMs, window.startMs) })),
  );
  const pauses = new Pauses(window);
  const pieceOf = async (span: Span, person: number): Promise<Piece> => {
    const samples = heardAlone(window, span, people.toSpliced(person, 1).flat());
    const speechMs = samples.length / SAMPLES_PER_MS;
    const print = speechMs < SHORTEST_PRINT_MS ? NO_VOICEPRINT : { direction: await models.embed(samples), speechMs };
    return { ...span, thread: threads[person], followsPause: pauses.isAt(span.startMs), print };
  };
  const pieces = await Promise.all(
    people.flatMap((spans, person) =>
      intersect(spans, window.within).flatMap((whole) => divide(whole, pauses).map((span) => pieceOf(span, person))),
    ),
  );
  return pieces.sort((a, b) => a.startMs + a.endMs - b.startMs - b.endMs);
}

export function runOf(pieces: Piece[]): Run {
  return { pieces, print: combine(pieces.map((piece) => piece.print)) };
}

/** The log odds, by the turn model alone, that one person says both. Across a pause it often errs. */
function goesOnOdds(piece: Piece, next: Piece): number {
  if (piece.thread !== next.thread) return tuning.otherThreadOdds;
  return next.followsPause || next.startMs - piece.endMs > tuning.pauseMs
    ? tuning.afterPauseOdds
    : tuning.sameThreadOdds;
}

/** Joins neighbours, the likeliest first, while the voiceprints and the turn model say that one person goes on. */
export function joinRuns(separate: Run[], voices: Voiceprint[] = []): Run[] {
  const runs = [...separate];
  const oddsAfter = (index: number) => {
    const [left, right] = [runs[index], runs[index + 1]];
    if (!right) return -Infinity;
    return (
      sameVoiceOddsAmong(voices, left.print, right.print) +
      goesOnOdds(left.pieces[left.pieces.length - 1], right.pieces[0])
    );
  };
  for (let join = best(runs.keys(), oddsAfter); join && join.score > 0; join = best(runs.keys(), oddsAfter)) {
    runs.splice(join.item, 2, runOf([...runs[join.item].pieces, ...runs[join.item + 1].pieces]));
  }
  return runs;
}
