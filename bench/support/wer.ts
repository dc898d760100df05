// The one normaliser and scorer, for us and for every peer.

import { toCardinal as de } from "n2words/de-DE";
import { toCardinal as en } from "n2words/en-US";
import { toCardinal as es } from "n2words/es-ES";
import { toCardinal as fr } from "n2words/fr-FR";
import { toCardinal as sv } from "n2words/sv-SE";

const numberSpellers: Partial<Record<string, (value: number) => string>> = { de, en, es, fr, sv };
const spellings = new Map(Object.entries({ mr: "mister", mrs: "missus", dr: "doctor", st: "saint", ok: "okay" }));
const hesitation = /^(u+h+|u+m+|m+h*m+|h+m+|er|erm|huh)$/;

/** The units that are scored: characters in Japanese and Chinese, words elsewhere. */
export function normalise(text: string, language = "en"): string[] {
  let plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  if (language === "en") plain = plain.replace(/(?<=\d),(?=\d{3})/g, "");
  plain = plain.replace(/\b\d{1,9}\b/g, (digits) => numberSpellers[language]?.(Number(digits)) ?? digits);
  const words = plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  if (language === "ja" || language === "zh") return [...words.join("")];
  if (language !== "en") return words;
  return words.filter((word) => !hesitation.test(word)).map((word) => spellings.get(word) ?? word);
}

/** Substitutions, deletions and insertions that turn one list into the other. */
export function editDistance(reference: string[], hypothesis: string[]): number {
  const row = Uint32Array.from({ length: hypothesis.length + 1 }, (_, index) => index);
  for (const word of reference) {
    let diagonal = row[0]++;
    for (let j = 1; j <= hypothesis.length; j++) {
      const best = Math.min(row[j] + 1, row[j - 1] + 1, diagonal + (word === hypothesis[j - 1] ? 0 : 1));
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[hypothesis.length];
}

export interface ScoredPair {
  reference: string;
  hypothesis: string;
  language?: string;
}

/** All errors over all reference words, in percent. */
export function wordErrorPercent(pairs: ScoredPair[]): number {
  let errors = 0;
  let words = 0;
  for (const { reference, hypothesis, language } of pairs) {
    const expected = normalise(reference, language);
    errors += editDistance(expected, normalise(hypothesis, language));
    words += expected.length;
  }
  return (100 * errors) / words;
}
