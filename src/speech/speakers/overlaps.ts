import type { Piece } from "./pieces.ts";
import { best, sharedMs } from "./span.ts";
import { tuning } from "./tuning.ts";
import { cosine, type Voiceprint } from "./voiceprint.ts";

export interface Placement<Voice> {
  voice: Voice;
  isGuess: boolean;
}

const NEARBY_PIECES = 20;

/**
 * Speech that is never heard alone has no voiceprint. It stays with its run's voice unless that voice is speaking
 * already, and otherwise goes to someone who is silent then, speaks nearby and can be heard in the blend.
 */
export function placeOverlaps<Voice extends { print: Voiceprint }>(
  pieces: Piece[],
  placed: Map<Piece, Placement<Voice>>,
): void {
  for (const [index, piece] of pieces.entries()) {
    if (piece.print.speechMs > 0) continue;
    const own = placed.get(piece);
    placed.delete(piece);
    const nearby = pieces.slice(Math.max(0, index - NEARBY_PIECES), index + NEARBY_PIECES).flatMap((other) => {
      const placement = placed.get(other);
      return placement ? { other, voice: placement.voice } : [];
    });
    const isSilent = (voice: Voice) =>
      nearby.reduce((ms, it) => ms + (it.voice === voice ? sharedMs(it.other, piece) : 0), 0) <
      (piece.endMs - piece.startMs) / 2;
    const likeliest = best(
      nearby.filter(({ voice }) => isSilent(voice)),
      ({ other, voice }) => {
        const apartMs = Math.max(0, piece.startMs - other.endMs, other.startMs - piece.endMs);
        const likeness = piece.blend ? cosine(piece.blend, voice.print.direction) : 0;
        return tuning.blendOdds * likeness - Math.log(1 + apartMs / 1000);
      },
    );
    if (own && isSilent(own.voice)) placed.set(piece, own);
    else if (likeliest) placed.set(piece, { voice: likeliest.item.voice, isGuess: true });
  }
}
