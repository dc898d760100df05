import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";

/** What a Whisper repository in the Transformers layout must hold. */
export const checkpointFiles = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"];

export interface WhisperConfig {
  model_type: string;
  vocab_size: number;
  num_mel_bins: number;
  d_model: number;
  encoder_layers: number;
  encoder_attention_heads: number;
  decoder_layers: number;
  decoder_attention_heads: number;
  max_source_positions: number;
  max_target_positions: number;
}

export interface Weight {
  data: Float32Array;
  shape: number[];
}

interface StoredTensor {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const MAX_HEADER_BYTES = 10_000_000;

export function readJson<T>(folder: string, file: string): T {
  return JSON.parse(readFileSync(join(folder, file), "utf8"));
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const magnitude = exponent === 0 ? (bits & 1023) * 2 ** -24 : (1024 + (bits & 1023)) * 2 ** (exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

/** Reads a Whisper model in the Transformers layout, one tensor at a time. */
export class Checkpoint {
  readonly config: WhisperConfig;
  private readonly tensors: Record<string, StoredTensor>;
  private readonly dataOffset: number;
  private readonly halves = Float32Array.from({ length: 2 ** 16 }, (_, bits) => halfToFloat(bits));

  constructor(readonly folder: string) {
    this.config = readJson(folder, "config.json");
    if (this.config.model_type !== "whisper") throw new Error("it is not a Whisper model");
    const headerBytes = Number(this.read(0, 8).readBigUInt64LE());
    if (headerBytes > MAX_HEADER_BYTES) throw new Error("model.safetensors is not a safetensors file");
    this.tensors = JSON.parse(this.read(8, headerBytes).toString());
    this.dataOffset = 8 + headerBytes;
  }

  get names(): string[] {
    return Object.keys(this.tensors).flatMap((name) => (name.startsWith("model.") ? name.slice(6) : []));
  }

  has(name: string): boolean {
    return `model.${name}` in this.tensors;
  }

  weight(name: string): Weight {
    if (!this.has(name)) throw new Error(`model.safetensors has no tensor ${name}`);
    const { dtype, shape, data_offsets: offsets } = this.tensors[`model.${name}`];
    const { buffer } = this.read(this.dataOffset + offsets[0], offsets[1] - offsets[0]);
    if (dtype === "F32") return { data: new Float32Array(buffer), shape };
    if (dtype !== "F16" && dtype !== "BF16") throw new Error(`its weights are ${dtype}, not F32, F16 or BF16`);
    const stored = new Uint16Array(buffer);
    const data = new Float32Array(stored.length);
    const bits = new Uint32Array(data.buffer);
    for (let i = 0; i < stored.length; i++) {
      if (dtype === "F16") data[i] = this.halves[stored[i]];
      else bits[i] = stored[i] << 16;
    }
    return { data, shape };
  }

  private read(position: number, length: number): Buffer {
    const file = openSync(join(this.folder, "model.safetensors"), "r");
    try {
      const bytes = Buffer.alloc(length);
      if (readSync(file, bytes, 0, length, position) < length) throw new Error("model.safetensors is cut short");
      return bytes;
    } finally {
      closeSync(file);
    }
  }
}
