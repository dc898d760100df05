import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Clip, Engine, Recognition } from "../child/engine.ts";
import { OnnxSession } from "../onnx/session.ts";
import { BeamSearch } from "./beam-search.ts";
import { readJson, type WhisperConfig } from "./checkpoint.ts";
import { BatchDecoder, type EncodedClip, keyValueNames, type Prospect, SLOTS } from "./decoder.ts";
import { Tokens } from "./tokens.ts";
import { encoderInputs } from "./window.ts";

const THINNED = 32;
const EXACT = 1;

interface Attempt extends Recognition {
  hasDerailed: boolean;
}

/** Whisper on the CPU, from the graphs of `convertToOnnx`. */
export class WhisperEngine implements Engine {
  readonly backend = "cpu";
  readonly batchSize = SLOTS;

  private constructor(
    readonly lanes: number,
    private readonly config: WhisperConfig,
    private readonly tokens: Tokens,
    private readonly encoder: OnnxSession,
    private readonly decoder: OnnxSession,
  ) {}

  static async open(folder: string, cores = availableParallelism()): Promise<WhisperEngine> {
    // Two lanes serve two sources without waiting, and separate clips use cores better than shared ones do.
    const threads = Math.max(1, Math.min(4, Math.floor(cores / 2)));
    const lanes = Math.min(4, Math.floor(cores / threads));
    const open = (name: string) => OnnxSession.open(join(folder, `${name}.onnx`), { threads });
    const readTokens = async () => new Tokens(folder);
    const [encoder, decoder, tokens] = await Promise.all([open("encoder"), open("decoder"), readTokens()]);
    return new WhisperEngine(lanes, readJson(folder, "config.json"), tokens, encoder, decoder);
  }

  async recognise(clips: Clip[], signal: AbortSignal): Promise<Recognition[]> {
    const attempts = await this.attempt(clips, THINNED, signal);
    for (const [index, attempt] of attempts.entries()) {
      if (attempt.hasDerailed) attempts[index] = await this.recogniseExactly(clips[index], signal);
    }
    return attempts;
  }

  async recogniseExactly(clip: Clip, signal: AbortSignal): Promise<Attempt> {
    return (await this.attempt([{ ...clip, vocabulary: [] }], EXACT, signal))[0];
  }

  private async attempt(clips: Clip[], stride: number, signal: AbortSignal): Promise<Attempt[]> {
    const encoded: EncodedClip[] = [];
    let decoder: BatchDecoder | undefined;
    try {
      for (const { samples } of clips) {
        signal.throwIfAborted();
        const inputs = encoderInputs(samples, stride);
        encoded.push({
          keysAndValues: await this.encoder.run(inputs, keyValueNames(this.config)),
          bias: inputs.pairBias,
        });
      }
      decoder = new BatchDecoder(this.decoder, this.config, encoded);
      return await this.decode(decoder, clips, signal);
    } finally {
      decoder?.release();
      for (const held of encoded.flatMap((clip) => clip.keysAndValues)) held.release();
    }
  }

  private async decode(decoder: BatchDecoder, clips: Clip[], signal: AbortSignal): Promise<Attempt[]> {
    const { tokens } = this;
    const openings = await decoder.step(
      clips.map(({ vocabulary }, clip) => ({ clip, tokens: tokens.opening(vocabulary) })),
    );
    const silenceChances = openings.map(({ chances }) => chances[tokens.noSpeech]);
    const searches = clips.map((clip) => new BeamSearch(tokens, clip.samples.length));
    let additions = this.chooseLanguages(clips, openings).map((language, clip) => ({
      clip,
      after: openings[clip].place,
      tokens: tokens.task(language),
    }));
    while (additions.length > 0) {
      signal.throwIfAborted();
      const prospects = await decoder.step(additions);
      additions = searches.flatMap((search, clip) =>
        search
          .advance(prospects.filter((_, index) => additions[index].clip === clip))
          .map((next) => ({ clip, ...next })),
      );
    }
    return searches.map(({ best: { ids, sureness, ...ending } }, index) => ({
      text: tokens.text(ids),
      sureness: { ofWords: sureness, ofSpeech: 1 - silenceChances[index] },
      ...ending,
    }));
  }

  /** The longest clips go first, so that the short ones can follow them. */
  private chooseLanguages(clips: Clip[], openings: Prospect[]): (string | undefined)[] {
    const chosen: (string | undefined)[] = clips.map(() => undefined);
    if (this.tokens.languages.size === 0) return chosen;
    for (const [index, clip] of [...clips.entries()].sort(([, a], [, b]) => b.samples.length - a.samples.length)) {
      const chances = [...this.tokens.languages].map(([code, id]) => [code, openings[index].chances[id]] as const);
      chosen[index] = clip.chooseLanguage(new Map(chances));
    }
    return chosen;
  }
}
