import type { Piece } from "./pieces.ts";
import { best, sharedMs } from "./span.ts";

export interface Placement<Voice> {
  voice: Voice;
  isGuess: boolean;
}

const NEARBY_PIECES = 20;

/**
 * Speech that is never heard alone has no voiceprint. It stays with its run's voice unless that voice is speaking
 * already, and otherwise goes to whoever is silent then and spoke nearest in time.
 */
export function placeOverlaps<Voice>(pieces: Piece[], placed: Map<Piece, Placement<Voice>>): void {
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
    const nearest = best(
      nearby.filter(({ voice }) => isSilent(voice)),
      ({ other }) => Math.min(other.endMs - piece.startMs, piece.endMs - other.startMs),
    );
    if (own && isSilent(own.voice)) placed.set(piece, own);
    else if (nearest) placed.set(piece, { voice: nearest.item.voice, isGuess: true });
  }
}
