import type { Recognition } from "./engine.ts";

/** Twice what anyone says, and a word to spare, since the detector undercounts soft speech. */
const MOST_LETTERS = { perSecond: 35, toSpare: 12 };
/** Above this the model is sure that someone spoke, and even unsure words are better than a gap. */
const SURELY_SPEECH = 0.7;
const LEAST_SURENESS = 0.25;
/** More words than the sound can hold are believed only when the model is as sure as it is of clear speech. */
const CLEAR_SURENESS = 0.65;

/** A model that is asked about a noise makes words up, but it is unsure of them, or they are too many for the sound. */
export function isSpeech({ text, sureness }: Recognition, speechMs: number): boolean {
  const letters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  if (letters === 0) return false;
  const fitsSound = letters <= MOST_LETTERS.toSpare + (MOST_LETTERS.perSecond * speechMs) / 1000;
  if (!sureness) return fitsSound;
  const { ofWords, ofSpeech } = sureness;
  if (!fitsSound) return ofWords * ofSpeech > CLEAR_SURENESS;
  return ofSpeech > SURELY_SPEECH || ofWords * ofSpeech > LEAST_SURENESS;
}
