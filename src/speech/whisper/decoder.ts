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

export function keyValueNames(config: WhisperConfig): string[] {
  return Array.from({ length: config.decoder_layers }, (_, layer) => [`k${layer}`, `v${layer}`]).flat();
}

/** The decoder at work on several clips. They share each step, because a step's cost is reading the weights. */
export class BatchDecoder {
  /** The clip that each cached token belongs to. */
  private readonly owners: number[] = [];
  private readonly lengths: number[];
  private readonly names: string[];
  private readonly audio: Inputs = {};
  private held: HeldTensor[] = [];

  constructor(
    private readonly session: OnnxSession,
    private readonly config: WhisperConfig,
    clips: EncodedClip[],
  ) {
    this.lengths = clips.map(() => 0);
    this.names = keyValueNames(config);
    for (let slot = 0; slot < SLOTS; slot++) {
      // A spare slot gets no tokens, so any clip will do for it.
      const { keysAndValues, bias } = clips[slot] ?? clips[0];
      this.audio[`slot${slot}_bias`] = bias;
      for (const [index, name] of this.names.entries()) this.audio[`slot${slot}_${name}`] = keysAndValues[index];
    }
  }

  /**
   * Appends tokens to each clip, and gives the probabilities of its next token, valid until the next step.
   * A clip that is given no tokens is left out.
   */
  async step(additions: number[][]): Promise<Map<number, Float32Array>> {
    const { vocab_size: size, decoder_attention_heads: heads } = this.config;
    const added = additions.flatMap((tokens, clip) => tokens.map(() => clip));
    const active = [...new Set(added)];
    const nothing = tensor(new Float32Array(), [heads, 0, HEAD_SIZE]);
    const inputs = {
      tokens: tensor(Int32Array.from(additions.flat())),
      tokenCounts: tensor(BigInt64Array.from({ length: SLOTS }, (_, slot) => BigInt(additions[slot]?.length ?? 0))),
      positions: tensor(Int32Array.from(added, (clip) => this.lengths[clip]++)),
      asked: tensor(Int32Array.from(active, (clip) => added.lastIndexOf(clip))),
      textBias: this.textBias(added),
      ...this.audio,
      ...Object.fromEntries(this.names.map((name, index) => [`past_${name}`, this.held[index + 1] ?? nothing])),
    };
    const outputs = await this.session.run(inputs, ["probabilities", ...this.names]);
    this.release();
    this.held = outputs;
    const rows = outputs[0].view();
    return new Map(active.map((clip, row) => [clip, rows.subarray(row * size, (row + 1) * size)]));
  }

  release(): void {
    for (const held of this.held.splice(0)) held.release();
  }

  /** Lets each new token see itself and the earlier tokens of its own clip. */
  private textBias(added: number[]) {
    const before = this.owners.length;
    const size = this.owners.push(...added);
    const bias = new Float32Array(added.length * size).fill(HIDDEN);
    for (const [row, clip] of added.entries()) {
      for (let key = 0; key <= before + row; key++) if (this.owners[key] === clip) bias[row * size + key] = 0;
    }
    return tensor(bias, [added.length, size]);
  }
}
