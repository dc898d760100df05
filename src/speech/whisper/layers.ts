import type { GraphWriter } from "../onnx/graph-writer.ts";
import type { Checkpoint, Weight } from "./checkpoint.ts";
import { quantise } from "./quantise.ts";

/** The same in every size of Whisper. */
export const HEAD_SIZE = 64;
const BLOCK_SIZE = 128;
/** Without VNNI, x86 adds two products in 16 bits, which larger weights would overflow. */
const LARGEST_ROW_WEIGHT = 63;
/** GELU goes no lower than minus this. */
const GELU_DIP = 0.17;

type Part = "q" | "k" | "v";

/** Whisper's building blocks as ONNX operators, on values of shape [rows, width]. */
export class Layers {
  constructor(
    readonly graph: GraphWriter,
    readonly checkpoint: Checkpoint,
    /** Many rows are limited by arithmetic, a few by reading the weights, and each has its best kernel. */
    private readonly rows: "many" | "few",
  ) {}

  weight(name: string): string {
    const { data, shape } = this.checkpoint.weight(name);
    return this.graph.constant(data, shape);
  }

  /** Through InstanceNormalization, which is ten times as fast as the runtime's LayerNormalization. */
  norm(name: string, x: string): string {
    const { graph } = this;
    const [one, zero] = [1, 0].map((value) => graph.constant(Float32Array.of(value)));
    const normed = graph.op("InstanceNormalization", [graph.op("Reshape", [x, graph.integers(0, 1, -1)]), one, zero]);
    const scaled = graph.op("Mul", [
      graph.op("Reshape", [normed, graph.integers(0, -1)]),
      this.weight(`${name}.weight`),
    ]);
    return graph.op("Add", [scaled, this.weight(`${name}.bias`)]);
  }

  linear(name: string, x: string, gain = 1): string {
    const { graph, checkpoint } = this;
    const weight = checkpoint.weight(`${name}.weight`);
    const product =
      this.rows === "few" ? this.blockProduct(x, weight, gain) : this.rowProduct(x, weight, gain, name.endsWith("fc2"));
    if (!checkpoint.has(`${name}.bias`)) return product;
    return graph.op("Add", [
      product,
      graph.constant(checkpoint.weight(`${name}.bias`).data.map((bias) => bias * gain)),
    ]);
  }

  /** One of an attention block's projections, as [rows, heads, HEAD_SIZE]. */
  projectRows(name: string, part: Part, x: string, gain = 1): string {
    const rows = this.linear(`${name}.${part}_proj`, x, part === "q" ? gain * HEAD_SIZE ** -0.5 : gain);
    return this.graph.op("Reshape", [rows, this.graph.integers(0, -1, HEAD_SIZE)]);
  }

  /** The same, as [heads, rows, HEAD_SIZE]. */
  project(name: string, part: Part, x: string): string {
    return this.graph.op("Transpose", [this.projectRows(name, part, x)], { perm: [1, 0, 2] });
  }

  /** `bias` is added to the scores: it hides a key, or lets one key stand for several. */
  attend(queries: string, keys: string, values: string, bias: string): string {
    const { graph } = this;
    const scores = graph.op("com.microsoft:FusedMatMul", [queries, keys], { transB: 1 });
    return graph.op("MatMul", [graph.op("Softmax", [graph.op("Add", [scores, bias])]), values]);
  }

  /** Ends an attention block: joins each row's heads and adds the result to `x`. */
  addAttended(name: string, x: string, attended: string): string {
    const { graph } = this;
    return graph.op("Add", [x, this.linear(`${name}.out_proj`, graph.op("Flatten", [attended]))]);
  }

  /**
   * A whole block of self-attention, in the runtime's flash kernel. That takes no bias, so each key carries its own as
   * one more number, which meets a constant in each query.
   */
  attendToAll(name: string, x: string, bias: string): string {
    const { graph } = this;
    const heads = this.checkpoint.config.encoder_attention_heads;
    const normed = this.norm(`${name}_layer_norm`, x);
    // The kernel divides the scores by this.
    const root = Math.sqrt(HEAD_SIZE + 1);
    const ofKeys = graph.op("Expand", [
      graph.op("Unsqueeze", [bias, graph.integers(1, 2)]),
      graph.integers(1, heads, 1),
    ]);
    const ofQueries = graph.op("Expand", [graph.scalar(root), graph.op("Shape", [ofKeys])]);
    const inputs = [
      graph.op("Concat", [this.projectRows(name, "q", normed, root), ofQueries], { axis: 2 }),
      graph.op("Concat", [this.projectRows(name, "k", normed), ofKeys], { axis: 2 }),
      this.projectRows(name, "v", normed),
    ].map((rows) => graph.op("Unsqueeze", [graph.op("Flatten", [rows]), graph.integers(0)]));
    const attended = graph.op("com.microsoft:MultiHeadAttention", inputs, { num_heads: heads });
    return this.addAttended(name, x, graph.op("Squeeze", [attended, graph.integers(0)]));
  }

  /** The last part of a layer, with its residual connection. */
  feedForward(layer: string, x: string): string {
    const wide = this.linear(`${layer}.fc1`, this.norm(`${layer}.final_layer_norm`, x));
    return this.graph.op("Add", [x, this.linear(`${layer}.fc2`, this.graph.op("Gelu", [wide]))]);
  }

  private blockProduct(x: string, { data, shape: [N, K] }: Weight, gain: number): string {
    const { graph } = this;
    const { values, scales } = quantise(data, BLOCK_SIZE);
    const unsigned = new Uint8Array(values.length);
    for (let i = 0; i < values.length; i++) unsigned[i] = values[i] + 128;
    const weights = graph.constant(unsigned, [N, K / BLOCK_SIZE, BLOCK_SIZE]);
    const inputs = [x, weights, graph.constant(scales.map((scale) => scale * gain))];
    return graph.op("com.microsoft:MatMulNBits", inputs, { K, N, bits: 8, block_size: BLOCK_SIZE, accuracy_level: 4 });
  }

  /** The kernel quantises all rows on one scale, and a few of Whisper's are huge, so each is first brought to ±1. */
  private rowProduct(x: string, { data, shape: [N, K] }: Weight, gain: number, followsGelu: boolean): string {
    const { graph } = this;
    const { values, scales } = quantise(data, K, LARGEST_ROW_WEIGHT);
    const transposed = new Int8Array(values.length);
    for (let n = 0; n < N; n++) for (let k = 0; k < K; k++) transposed[k * N + n] = values[n * K + k];
    const highest = graph.op("ReduceMax", [followsGelu ? x : graph.op("Abs", [x]), graph.integers(1)]);
    const peak = graph.op("Max", [highest, graph.scalar(GELU_DIP)]);
    const product = graph.op("com.microsoft:DynamicQuantizeMatMul", [
      graph.op("Mul", [x, graph.op("Reciprocal", [peak])]),
      graph.constant(transposed, [K, N]),
      graph.constant(scales.map((scale) => scale * gain)),
    ]);
    return graph.op("Mul", [product, peak]);
  }
}
