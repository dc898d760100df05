/** A passage to recognise, of at most 30 s. */
export interface Clip {
  samples: Float32Array;
  vocabulary: string[];
  /** Picks the language, given how likely the model finds each. */
  chooseLanguage(chances: Map<string, number>): string;
}

export interface Recognition {
  text: string;
  /** From 0 to 1: how sure the model is of its words, and that there are any. Absent when it cannot say. */
  sureness?: { ofWords: number; ofSpeech: number };
  /** The chance that it gave to the text's last token. */
  lastChance?: number;
  /** The chance that it gave to ending the text there. */
  endChance?: number;
}

export interface Engine {
  backend: string;
  /** How many calls of `recognise` may run at once. */
  lanes: number;
  /** How many clips one call takes. */
  batchSize: number;
  recognise(clips: Clip[], signal: AbortSignal): Promise<Recognition[]>;
}
