import type { Batch } from "../storage/batch.ts";
import type { InvertedIndex } from "../storage/inverted-index.ts";
import { ALL_LANGUAGES, type LanguageSet } from "../text/languages.ts";
import type { Term } from "../text/query.ts";
import { type Matches, PhraseMatches } from "./matches.ts";
import type { Scope } from "./scope.ts";
import { otherForms } from "./word-forms.ts";
import { type Run, WordMatches } from "./word-matches.ts";

/** What an occurrence counts for, beside one of the very word. */
export interface FormWeights {
  inflection: number;
  relative: number;
}

const EXACT: FormWeights = { inflection: 0, relative: 0 };

/** Looks up the terms of one query. */
export class Finder {
  readonly batches: Batch[];
  readonly #found = new Map<string, Matches>();

  constructor(
    index: InvertedIndex,
    readonly scope: Scope,
  ) {
    this.batches = index.batches.filter(({ id }) => scope.batchIds.has(id));
  }

  term({ words, quoted, prefix }: Pick<Term, "words" | "quoted" | "prefix">, weights: FormWeights): Matches {
    if (words.length === 1) return this.word(words[0], quoted ? EXACT : weights, prefix);
    return this.#once(`"${words.join(" ")}" ${prefix}`, () => {
      const parts: Matches[] = [];
      for (const [index, word] of words.entries()) {
        const matches = this.word(word, EXACT, prefix && index === words.length - 1);
        if (matches.slots.length === 0) return matches;
        parts.push(matches);
      }
      return new PhraseMatches(this.scope, parts);
    });
  }

  word(word: string, weights: FormWeights = EXACT, prefix = false): Matches {
    return this.#once(`${word} ${weights.inflection} ${weights.relative} ${prefix}`, () => {
      const runs = prefix ? this.#prefixRuns(word) : this.#runs(word, 1, ALL_LANGUAGES);
      for (const form of weights === EXACT ? [] : otherForms(this.batches, word, this.scope.languages)) {
        if (prefix && form.word.startsWith(word)) continue;
        if (form.inflectionIn) runs.push(...this.#runs(form.word, weights.inflection, form.inflectionIn));
        else if (weights.relative > 0) runs.push(...this.#runs(form.word, weights.relative, form.relativeIn));
      }
      return new WordMatches(this.scope, runs);
    });
  }

  prefix(prefix: string): Matches {
    return this.word(prefix, EXACT, true);
  }

  #runs(word: string, weight: number, languages: LanguageSet): Run[] {
    return this.batches.flatMap((batch) => {
      const lexicon = batch.lexiconFor(word);
      const first = lexicon.indexOf(word);
      return first === undefined ? [] : { batch, lexicon, first, end: first + 1, weight, languages };
    });
  }

  #prefixRuns(prefix: string): Run[] {
    return this.batches.map((batch) => {
      const lexicon = batch.lexiconFor(prefix);
      return { batch, lexicon, ...lexicon.withPrefix(prefix), weight: 1, languages: ALL_LANGUAGES };
    });
  }

  #once(key: string, find: () => Matches): Matches {
    const matches = this.#found.get(key) ?? find();
    this.#found.set(key, matches);
    return matches;
  }
}
