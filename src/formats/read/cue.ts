import { stripVTControlCharacters } from "node:util";
import type { Transcript } from "../transcript.ts";

/** Some speech, with as much about it as the file says. */
export interface Cue {
  startMs?: number;
  endMs?: number;
  speaker?: string;
  /** Shared by the pieces of one utterance. */
  utterance?: string;
  text: string;
}

/** What a reader makes of one layout. */
export interface Reading {
  cues: Cue[];
  /** Captions break wherever the screen is full, so they are joined into sentences. Our own segments stay whole. */
  shape: "captions" | "paragraphs" | "segments";
  /** The lines before the first speech. */
  preamble?: string[];
  /** Where the file has times of day, the one from which the cues now count. */
  startOfDayOffsetMs?: number;
  language?: Transcript["language"];
}

/** One line of plain text, whatever spaces, accents and invisible characters it was saved with. */
export function tidy(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return stripVTControlCharacters(text)
    .replace(/[\u200b\u2060\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize();
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uff65]/u;

/** Joins broken lines, with no space where the script has none. */
export function joinText(pieces: string[]): string {
  return pieces
    .map(tidy)
    .filter(Boolean)
    .map((piece, index, all) =>
      index === 0 || (UNSPACED.test(piece[0]) && UNSPACED.test(all[index - 1].slice(-1))) ? piece : ` ${piece}`,
    )
    .join("");
}

export function tally<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export const letterCount = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + text.replace(/\s+/g, "").length, 0);
