import type { HeldTensor, Inputs, OnnxSession } from "../onnx/session.ts";
import { type Tensor, tensor } from "../onnx/tensor.ts";
import type { WhisperConfig } from "./checkpoint.ts";
import { HEAD_SIZE } from "./layers.ts";

/** How many clips the decoder takes at once. */
export const SLOTS = 8;
/** Added to an attention score, it leaves nothing of that key. */
const HIDDEN = -1e9;

export interface EncodedClip {
  /** In the order of `keyValueNames`. */
  keysAndValues: HeldTensor[];
  /** For each frame, the logarithm of how many it stands for. */
  bias: Tensor;
}

/** Tokens that continue one of a clip's texts. */
export interface Addition {
  clip: number;
  /** The `place` of the token that they follow. Absent at the start. */
  after?: number;
  tokens: number[];
}

export interface Prospect {
  /** Where the addition's last token is cached. */
  place: number;
  /** The probabilities of the next token, valid until the next step. */
  chances: Float32Array;
}

const NOWHERE = -1;

export function keyValueNames(config: WhisperConfig): string[] {
  return Array.from({ length: config.decoder_layers }, (_, layer) => [`k${layer}`, `v${layer}`]).flat();
}

/** The decoder at work on several clips. They share each step, because a step's cost is reading the weights. */
export class BatchDecoder {
  /** For each cached token, the place of the one before it. Texts that begin alike share those tokens. */
  private readonly parents: number[] = [];
  private readonly positions: number[] = [];
  private readonly names: string[];
  private held: HeldTensor[] = [];

  constructor(
    private readonly session: OnnxSession,
    private readonly config: WhisperConfig,
    private readonly clips: EncodedClip[],
  ) {
    this.names = keyValueNames(config);
  }

  /** Gives what may follow each addition. They come in the order of their clips. */
  async step(additions: Addition[]): Promise<Prospect[]> {
    const { vocab_size: size, decoder_attention_heads: heads } = this.config;
    const first = this.parents.length;
    const tokenCounts = new BigInt64Array(SLOTS);
    const places = additions.map(({ clip, tokens, after = NOWHERE }) => {
      tokenCounts[clip] += BigInt(tokens.length);
      return tokens.reduce((parent) => {
        this.positions.push(parent === NOWHERE ? 0 : this.positions[parent] + 1);
        return this.parents.push(parent) - 1;
      }, after);
    });
    const nothing = tensor(new Float32Array(), [heads, 0, HEAD_SIZE]);
    const inputs = {
      tokens: tensor(Int32Array.from(additions.flatMap(({ tokens }) => tokens))),
      tokenCounts: tensor(tokenCounts),
      positions: tensor(Int32Array.from(this.positions.slice(first))),
      asked: tensor(Int32Array.from(places, (place) => place - first)),
      textBias: this.textBias(first),
      ...this.audio(tokenCounts),
      ...Object.fromEntries(this.names.map((name, index) => [`past_${name}`, this.held[index + 1] ?? nothing])),
    };
    const outputs = await this.session.run(inputs, ["probabilities", ...this.names]);
    this.release();
    this.held = outputs;
    const rows = outputs[0].view();
    return places.map((place, row) => ({ place, chances: rows.subarray(row * size, (row + 1) * size) }));
  }

  release(): void {
    for (const held of this.held.splice(0)) held.release();
  }

  /** The runtime cannot broadcast keys over no queries, so a slot without tokens gets no keys either. */
  private audio(tokenCounts: BigInt64Array): Inputs {
    const none = tensor(new Float32Array(), [0, this.config.decoder_attention_heads, 1, HEAD_SIZE]);
    const inputs: Inputs = {};
    for (const [slot, count] of tokenCounts.entries()) {
      const clip = count > 0 ? this.clips[slot] : undefined;
      inputs[`slot${slot}_bias`] = clip?.bias ?? tensor(Float32Array.of(0));
      for (const [index, name] of this.names.entries())
        inputs[`slot${slot}_${name}`] = clip?.keysAndValues[index] ?? none;
    }
    return inputs;
  }

  /** Lets each token from `first` on see itself and the earlier tokens of its own text. */
  private textBias(first: number) {
    const size = this.parents.length;
    const bias = new Float32Array((size - first) * size).fill(HIDDEN);
    for (let place = first; place < size; place++) {
      for (let key = place; key !== NOWHERE; key = this.parents[key]) bias[(place - first) * size + key] = 0;
    }
    return tensor(bias, [size - first, size]);
  }
}
