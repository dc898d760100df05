import { Tokenizer } from "@huggingface/tokenizers";
import { readJson } from "./checkpoint.ts";

interface GenerationConfig {
  is_multilingual?: boolean;
  suppress_tokens?: number[];
}

/** Each prompt token is decoded again for every passage. */
const MOST_PROMPT_TOKENS = 64;

/** Whisper's text and control tokens. */
export class Tokens {
  /** Ends the text, and follows the last text token in the vocabulary. */
  readonly end: number;
  readonly noSpeech: number;
  /** Empty for a model that knows only English. */
  readonly languages = new Map<string, number>();
  /** Symbols such as ♪ and [, which describe sounds instead of quoting speech. */
  readonly suppressed: number[];
  private readonly tokenizer: Tokenizer;
  private readonly control = new Map<string, number>();
  private readonly openings = new WeakMap<string[], number[]>();

  constructor(folder: string) {
    const description = readJson<{ added_tokens: { id: number; content: string }[] }>(folder, "tokenizer.json");
    const generation = readJson<GenerationConfig>(folder, "generation_config.json");
    this.tokenizer = new Tokenizer(description, {});
    for (const { id, content } of description.added_tokens) {
      const name = content.slice(2, -2);
      this.control.set(name, id);
      if (/^[a-z]{2,3}$/.test(name) && generation.is_multilingual !== false) this.languages.set(name, id);
    }
    this.end = this.id("endoftext");
    this.noSpeech = this.id("notimestamps") - 1;
    this.suppressed = generation.suppress_tokens ?? [];
  }

  /** After these the model tells the language. The first terms are given as if they had just been said. */
  opening(vocabulary: string[]): number[] {
    const known = this.openings.get(vocabulary);
    if (known) return known;
    const prompt: number[] = [];
    for (const term of vocabulary) {
      const ids = this.tokenizer.encode(` ${term},`, { add_special_tokens: false }).ids;
      if (prompt.length + ids.length > MOST_PROMPT_TOKENS) break;
      if (ids.every((id) => id < this.end)) prompt.push(...ids);
    }
    if (prompt.length > 0) prompt.splice(-1, 1, ...this.tokenizer.encode(".", { add_special_tokens: false }).ids);
    const opening = [...(prompt.length > 0 ? [this.id("startofprev"), ...prompt] : []), this.id("startoftranscript")];
    this.openings.set(vocabulary, opening);
    return opening;
  }

  /** After these the model writes. */
  task(language: string | undefined): number[] {
    return [...(language ? [language, "transcribe"] : []), "notimestamps"].map((name) => this.id(name));
  }

  text(ids: number[]): string {
    if (ids.length === 0) return "";
    // A character may span tokens, and the model may stop in the middle of one.
    return this.tokenizer.decode(ids, { clean_up_tokenization_spaces: false }).replaceAll("\uFFFD", "");
  }

  private id(name: string): number {
    const id = this.control.get(name);
    if (id === undefined) throw new Error(`its tokenizer has no <|${name}|>`);
    return id;
  }
}
