import type { KnownVoice } from "../transcription.ts";
import { tuning } from "./tuning.ts";

/** What some speech sounds like, and how much speech that rests on. */
export interface Voiceprint {
  /** Of unit length, or empty when no speech was clear enough. */
  direction: Float32Array;
  speechMs: number;
}

export const NO_VOICEPRINT: Voiceprint = { direction: new Float32Array(0), speechMs: 0 };

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function unitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(cosine(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function combine(prints: Voiceprint[]): Voiceprint {
  const heard = prints.filter((print) => print.speechMs > 0);
  if (heard.length < 2) return heard[0] ?? NO_VOICEPRINT;
  const sum = new Float32Array(heard[0].direction.length);
  for (const { direction, speechMs } of heard) {
    for (let i = 0; i < sum.length; i++) sum[i] += direction[i] * speechMs;
  }
  return { direction: unitLength(sum), speechMs: heard.reduce((total, print) => total + print.speechMs, 0) };
}

/** The cosine to expect between this much speech and endless speech of the same voice. */
function reliability(speechMs: number): number {
  return Math.sqrt(speechMs / (speechMs + tuning.halfReliableMs));
}

/**
 * The log odds that two voiceprints are of one person. Cosines of one voice and of two are taken as
 * normal, and both shrink as speech gets shorter: a short "yes" is weak evidence either way.
 */
export function sameVoiceOdds(a: Voiceprint, b: Voiceprint): number {
  if (a.speechMs === 0 || b.speechMs === 0) return 0;
  const scale = reliability(a.speechMs) * reliability(b.speechMs);
  const [same, other] = [tuning.sameCosine * scale, tuning.otherCosine * scale];
  return ((same - other) / tuning.cosineSpread ** 2) * (cosine(a.direction, b.direction) - (same + other) / 2);
}

/** The same odds, but sharper: each print is likely one of `voices`, which rest on much more speech. */
export function sameVoiceOddsAmong(voices: Voiceprint[], a: Voiceprint, b: Voiceprint): number {
  if (voices.length === 0) return sameVoiceOdds(a, b);
  const share = (1 - tuning.newcomerShare) / voices.length;
  let [ofA, ofB] = [tuning.newcomerShare, tuning.newcomerShare];
  let ofBoth = tuning.newcomerShare * Math.exp(sameVoiceOdds(a, b));
  for (const voice of voices) {
    const [isA, isB] = [Math.exp(sameVoiceOdds(voice, a)), Math.exp(sameVoiceOdds(voice, b))];
    ofA += share * isA;
    ofB += share * isB;
    ofBoth += share * isA * isB;
  }
  return Math.log(ofBoth / (ofA * ofB));
}

/**
 * The person whose voice this surely is. A wrong name is worse than none, so any doubt gives no answer.
 * `namedKey` is the answer so far, which does not flicker at the threshold.
 */
export function recognise(print: Voiceprint, known: KnownVoice[], namedKey?: number): number | undefined {
  if (print.speechMs < tuning.nameAfterMs) return undefined;
  const [first, second] = known
    .map(({ personKey, voiceprint }) => {
      const slack = personKey === namedKey ? tuning.nameSlack : 0;
      return { personKey, likeness: cosine(print.direction, voiceprint) + slack };
    })
    .sort((a, b) => b.likeness - a.likeness);
  const needed = Math.max(tuning.nameCosine, (second?.likeness ?? 0) + tuning.nameMargin);
  return first?.likeness >= needed ? first.personKey : undefined;
}
