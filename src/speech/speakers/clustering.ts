import { type Placement, placeOverlaps } from "./overlaps.ts";
import { joinRuns, type Piece, type Run, runOf } from "./pieces.ts";
import { best, type Span } from "./span.ts";
import { tuning } from "./tuning.ts";
import { combine, sameVoiceOdds, type Voiceprint } from "./voiceprint.ts";

export interface FoundVoice {
  print: Voiceprint;
  /** When it speaks. Turns of different voices may overlap. A guess sounds unlike this voice, but like no other. */
  turns: (Span & { isGuess: boolean })[];
}

/** Merging takes quadratic time, so it works on this many runs at once and then on what is left of them. */
const BLOCK_RUNS = 200;
const LONGEST_RUN_PIECES = 12;
const REFINEMENTS = 3;

function inBlocks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function groupBy<T, Key>(items: T[], keyOf: (item: T) => Key): T[][] {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Merges the likeliest pair again and again, while its odds exceed `leastOdds` and more than `fewest` are left. */
function merge(prints: Voiceprint[], leastOdds: number, fewest = 1): Voiceprint[] {
  const left = new Set(prints);
  const partnerOf = (print: Voiceprint) =>
    best(left, (other) => (other === print ? -Infinity : sameVoiceOdds(print, other)));
  const partners = new Map(prints.map((print) => [print, partnerOf(print)]));
  while (left.size > fewest) {
    const pair = best(left, (print) => partners.get(print)?.score ?? -Infinity);
    const partner = pair && partners.get(pair.item)?.item;
    if (!partner || pair.score <= leastOdds) break;
    const merged = combine([pair.item, partner]);
    left.delete(pair.item);
    left.delete(partner);
    left.add(merged);
    for (const print of left) {
      const current = partners.get(print)?.item;
      if (!current || !left.has(current)) partners.set(print, partnerOf(print));
    }
  }
  return [...left];
}

/** Someone who says little counts as a speaker only when they sound clearly unlike everyone who says more. */
function withoutStrays(voices: Voiceprint[]): Voiceprint[] {
  // The longer the meeting, the more chances a known voice has to sound odd once.
  const { speechMs } = combine(voices);
  const distinctOdds = -Math.log(1 + speechMs / tuning.oddMomentEveryMs);
  const minorMs = Math.max(tuning.minorVoiceMs, tuning.minorVoiceShare * speechMs);
  const kept: Voiceprint[] = [];
  for (const voice of voices) {
    const isDistinct = () => kept.every((other) => sameVoiceOdds(voice, other) < distinctOdds);
    const isMajor = kept.length === 0 || voice.speechMs >= minorMs;
    if (isMajor || isDistinct()) kept.push(voice);
  }
  return kept;
}

const bySpeech = (voices: Voiceprint[]) => voices.toSorted((a, b) => b.speechMs - a.speechMs);

function findVoices(prints: Voiceprint[], count?: number): Voiceprint[] {
  // Different people's "yeah" sound more alike than one person's "yeah" and sentence.
  const ample = prints.filter((print) => print.speechMs >= tuning.shortestVoiceMs);
  const gathered = inBlocks(ample.length > 0 ? ample : prints, BLOCK_RUNS).flatMap((block) =>
    merge(block, tuning.mergeOdds, count),
  );
  const voices = bySpeech(merge(gathered, tuning.mergeOdds, count));
  const likely = withoutStrays(voices);
  if (count === undefined) return likely;
  return likely.length >= count ? merge(likely, -Infinity, count) : voices.slice(0, count);
}

/** Groups one source's pieces by speaker, the most talkative first. `count` is how many there are, if that is known. */
export function clusterPieces(pieces: Piece[], count?: number): FoundVoice[] {
  const threads = groupBy(pieces, (piece) => piece.thread).flatMap((thread) => inBlocks(thread, LONGEST_RUN_PIECES));
  const runsAmong = (voices: Voiceprint[]) =>
    threads
      .flatMap((thread) =>
        joinRuns(
          thread.map((piece) => runOf([piece])),
          voices,
        ),
      )
      .filter((run) => run.print.speechMs > 0);

  // Against the first voices, runs come out cleaner, and someone who says little may only then stand out.
  const voicesAmong = (voices: Voiceprint[]) =>
    findVoices(
      runsAmong(voices).map((run) => run.print),
      count,
    );
  let prints = voicesAmong(voicesAmong([]));
  let groups: Run[][] = [];
  for (let round = 0; round < REFINEMENTS; round++) {
    groups = groupBy(runsAmong(prints), (run) => best(prints, (print) => sameVoiceOdds(print, run.print))?.item);
    prints = groups.map((group) => combine(group.map((run) => run.print)));
  }

  const voices = prints.map((print): FoundVoice => ({ print, turns: [] }));
  const placed = new Map<Piece, Placement<FoundVoice>>();
  for (const [index, voice] of voices.entries()) {
    for (const run of groups[index]) {
      const isGuess = sameVoiceOdds(voice.print, run.print) <= tuning.strangerOdds;
      for (const piece of run.pieces) placed.set(piece, { voice, isGuess });
    }
  }
  placeOverlaps(pieces, placed);
  for (const piece of pieces) {
    const { voice, isGuess = true } = placed.get(piece) ?? {};
    const last = voice?.turns.at(-1);
    if (last?.isGuess === isGuess && piece.startMs - last.endMs < tuning.turnPauseMs)
      last.endMs = Math.max(last.endMs, piece.endMs);
    else voice?.turns.push({ startMs: piece.startMs, endMs: piece.endMs, isGuess });
  }
  return voices.sort((a, b) => b.print.speechMs - a.print.speechMs);
}
