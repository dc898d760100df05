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

  /** One of an attention block's projections, as [heads, rows, HEAD_SIZE]. */
  project(name: string, part: "q" | "k" | "v", x: string): string {
    const { graph } = this;
    const rows = this.linear(`${name}.${part}_proj`, x, part === "q" ? HEAD_SIZE ** -0.5 : 1);
    return graph.op("Transpose", [graph.op("Reshape", [rows, graph.integers(0, -1, HEAD_SIZE)])], { perm: [1, 0, 2] });
  }

  /** `bias` is added to the scores: it hides a key, or lets one key stand for several. */
  attend(queries: string, keys: string, values: string, bias: string): string {
    const { graph } = this;
    const scores = graph.op("com.microsoft:FusedMatMul", [queries, keys], { transB: 1 });
    return graph.op("MatMul", [graph.op("Softmax", [graph.op("Add", [scores, bias])]), values]);
  }

  /** Ends an attention block: joins the heads and adds the result to `x`. */
  addAttended(name: string, x: string, attended: string): string {
    const { graph } = this;
    const rows = graph.op("Reshape", [graph.op("Transpose", [attended], { perm: [1, 0, 2] }), graph.integers(0, -1)]);
    return graph.op("Add", [x, this.linear(`${name}.out_proj`, rows)]);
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
