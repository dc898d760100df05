import type { SessionText } from "../session-text.ts";
import { detectLanguages, type LanguageSet } from "../text/languages.ts";
import { fold, voiceWord, writtenWords } from "../text/words.ts";
import type { BatchContent } from "./batch.ts";
import { Layout } from "./layout.ts";
import { writeEntry } from "./postings.ts";
import { VarintWriter } from "./varints.ts";

/** Who talks is noted at every so many positions. */
export const VOICE_STEP = 16;

/** What the index knows of a session, apart from its postings. */
export interface Summary {
  sessionKey: number;
  stamp: number;
  /** The positions at which the title ends, the transcript starts, and it ends. */
  titleEnd: number;
  speechStart: number;
  length: number;
  languages: LanguageSet;
}

interface Word {
  text: string;
  /** In the session being added. */
  positions: number[];
  postings: VarintWriter;
}

/** Turns sessions' text into the content of one batch. */
export class BatchBuilder {
  readonly sessions: (Summary & { layout: Uint8Array })[] = [];
  readonly content: BatchContent = new Map();
  wordCount = 0;
  readonly #byText = new Map<string, Word>();
  readonly #bySpelling = new Map<string, Word>();

  add(sessionKey: number, stamp: number, { details, segments, language }: SessionText): void {
    const used: Word[] = [];
    const lengths: number[] = [];
    let position = 0;
    const note = (word: Word): void => {
      if (word.positions.push(position) === 1) used.push(word);
    };
    const addLine = (text: string, voices: Word[]): void => {
      const spellings = writtenWords(text);
      for (const spelling of spellings) {
        note(this.#spelt(spelling));
        if (position % VOICE_STEP === 0) voices.forEach(note);
        position++;
      }
      lengths.push(spellings.length);
      position++;
    };

    for (const { text } of details) addLine(text, []);
    const speechStart = position;
    const voices = new Map<string, Word[]>();
    for (const { segment, speaker, text } of segments) {
      // A salvaged transcript can lack some numbers.
      while (lengths.length < details.length + segment - 1) addLine("", []);
      if (!voices.has(speaker)) voices.set(speaker, this.#voicesOf(speaker));
      addLine(text, voices.get(speaker) as Word[]);
    }

    this.sessions.push({
      sessionKey,
      stamp,
      titleEnd: lengths[0],
      speechStart,
      length: position,
      languages: detectLanguages(
        used.map((word) => [word.text, word.positions.length]),
        language,
      ),
      layout: Layout.encode(details.length, lengths),
    });
    this.wordCount += position;
    for (const word of used) {
      if (word.postings.length === 0) this.content.set(word.text, word.postings);
      writeEntry(word.postings, sessionKey, word.positions);
      word.positions = [];
    }
  }

  #voicesOf(speaker: string): Word[] {
    return [...new Set(writtenWords(speaker).map(fold))].map((word) => this.#word(voiceWord(word)));
  }

  #spelt(spelling: string): Word {
    let word = this.#bySpelling.get(spelling);
    if (!word) {
      word = this.#word(fold(spelling));
      this.#bySpelling.set(spelling, word);
    }
    return word;
  }

  #word(text: string): Word {
    let word = this.#byText.get(text);
    if (!word) {
      word = { text, positions: [], postings: new VarintWriter() };
      this.#byText.set(text, word);
    }
    return word;
  }
}
