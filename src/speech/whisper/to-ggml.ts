import { closeSync, openSync, writeFileSync } from "node:fs";
import { type Checkpoint, readJson, type Weight } from "./checkpoint.ts";
import { quantise } from "./quantise.ts";
import { FREQUENCY_BINS, melFilters } from "./spectrogram.ts";
import { TokenBytes } from "./token-bytes.ts";

const MAGIC = 0x67676d6c;
/** Quantisation version 2, mostly Q8_0. */
const FILE_TYPE = 2007;
const tensorTypes = { f32: 0, f16: 1, q8: 8 };
const Q8_BLOCK = 32;

/** From the names in Transformers to OpenAI's own. */
const renamings: [RegExp, string][] = [
  [/\.layers\./, ".blocks."],
  [/self_attn/, "attn"],
  [/encoder_attn/, "cross_attn"],
  [/final_layer_norm/, "mlp_ln"],
  [/_layer_norm/, "_ln"],
  [/^encoder\.layer_norm/, "encoder.ln_post"],
  [/^decoder\.layer_norm/, "decoder.ln"],
  [/q_proj/, "query"],
  [/k_proj/, "key"],
  [/v_proj/, "value"],
  [/out_proj/, "out"],
  [/fc1/, "mlp.0"],
  [/fc2/, "mlp.2"],
  [/embed_positions\.weight/, "positional_embedding"],
  [/embed_tokens/, "token_embedding"],
];

function floatToHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + Math.round(Math.abs(value) * 2 ** (10 - exponent)));
}

function toQ8(data: Float32Array): Buffer {
  const { values, scales } = quantise(data, Q8_BLOCK);
  const blocks = Buffer.alloc(scales.length * (2 + Q8_BLOCK));
  for (const [block, scale] of scales.entries()) {
    const offset = blocks.writeUInt16LE(floatToHalf(scale), block * (2 + Q8_BLOCK));
    blocks.set(values.subarray(block * Q8_BLOCK, (block + 1) * Q8_BLOCK), offset);
  }
  return blocks;
}

function encode(name: string, { data, shape }: Weight): [type: number, shape: number[], NodeJS.ArrayBufferView] {
  if (/conv\d\.weight/.test(name)) return [tensorTypes.f16, shape, Uint16Array.from(data, floatToHalf)];
  if (/conv\d\.bias/.test(name)) return [tensorTypes.f32, [...shape, 1], data];
  if (shape.length === 1 || name.includes("positional")) return [tensorTypes.f32, shape, data];
  return [tensorTypes.q8, shape, toQ8(data)];
}

/** Writes whisper.cpp's format, which transcribe-cpp runs on a GPU. */
export function convertToGgml(checkpoint: Checkpoint, path: string): void {
  const { config } = checkpoint;
  const file = openSync(path, "w");
  const write = (numbers: number[], ...parts: NodeJS.ArrayBufferView[]) => {
    for (const part of [Int32Array.from(numbers), ...parts]) writeFileSync(file, part);
  };
  write([MAGIC, config.vocab_size]);
  write([config.max_source_positions, config.d_model, config.encoder_attention_heads, config.encoder_layers]);
  write([config.max_target_positions, config.d_model, config.decoder_attention_heads, config.decoder_layers]);
  write([config.num_mel_bins, FILE_TYPE, config.num_mel_bins, FREQUENCY_BINS], melFilters(config.num_mel_bins));
  const tokens = new TokenBytes(readJson(checkpoint.folder, "tokenizer.json"));
  write([tokens.count]);
  for (let id = 0; id < tokens.count; id++) write([tokens.of(id).length], tokens.of(id));
  for (const original of checkpoint.names) {
    const name = renamings.reduce((text, [from, to]) => text.replace(from, to), original);
    const [type, shape, bytes] = encode(name, checkpoint.weight(original));
    write([shape.length, name.length, type, ...shape.toReversed()], Buffer.from(name), bytes);
  }
  closeSync(file);
}
