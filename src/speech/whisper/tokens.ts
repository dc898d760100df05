import { Tokenizer } from "@huggingface/tokenizers";
import { readJson } from "./checkpoint.ts";
import { TokenBytes, type TokenizerFile } from "./token-bytes.ts";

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
  private readonly bytes: TokenBytes;
  private readonly control = new Map<string, number>();
  private readonly openings = new WeakMap<string[], number[]>();

  constructor(private readonly folder: string) {
    const description = readJson<TokenizerFile>(folder, "tokenizer.json");
    const generation = readJson<GenerationConfig>(folder, "generation_config.json");
    this.bytes = new TokenBytes(description);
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
    const opening = this.openings.get(vocabulary) ?? [...this.prompt(vocabulary), this.id("startoftranscript")];
    this.openings.set(vocabulary, opening);
    return opening;
  }

  /** After these the model writes. */
  task(language: string | undefined): number[] {
    return [...(language ? [language, "transcribe"] : []), "notimestamps"].map((name) => this.id(name));
  }

  text(ids: number[]): string {
    // A character may span tokens, and the model may stop in the middle of one.
    return Buffer.concat(ids.map((id) => this.bytes.of(id)))
      .toString()
      .replaceAll("\uFFFD", "");
  }

  private prompt(vocabulary: string[]): number[] {
    if (vocabulary.length === 0) return [];
    const tokenizer = new Tokenizer(readJson(this.folder, "tokenizer.json"), {});
    let prompt: number[] = [];
    for (let count = 1; count <= vocabulary.length; count++) {
      const { ids } = tokenizer.encode(` ${vocabulary.slice(0, count).join(", ")}.`, { add_special_tokens: false });
      if (ids.length > MOST_PROMPT_TOKENS) break;
      prompt = [this.id("startofprev"), ...ids.filter((id) => id < this.end)];
    }
    return prompt;
  }

  private id(name: string): number {
    const id = this.control.get(name);
    if (id === undefined) throw new Error(`its tokenizer has no <|${name}|>`);
    return id;
  }
}
