import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { GraphWriter } from "../onnx/graph-writer.ts";
import { elementTypes } from "../onnx/tensor.ts";
import { type Checkpoint, checkpointFiles } from "./checkpoint.ts";
import { SLOTS } from "./decoder.ts";
import { HEAD_SIZE, Layers } from "./layers.ts";
import { quantise } from "./quantise.ts";
import { FREQUENCY_BINS, fourierBasis, HOP_SAMPLES, melFilters, WINDOW_SAMPLES } from "./spectrogram.ts";

/** How many of the encoder's last layers work on pairs of frames. */
const MOST_PAIRED_LAYERS = 2;

function logMel({ graph, checkpoint }: Layers, samples: string): string {
  const [real, imaginary] = [Math.cos, Math.sin].map((wave) => {
    const basis = graph.constant(fourierBasis(wave), [FREQUENCY_BINS, 1, WINDOW_SAMPLES]);
    const pads = [WINDOW_SAMPLES / 2, WINDOW_SAMPLES / 2];
    const part = graph.op("Conv", [samples, basis], { strides: [HOP_SAMPLES], pads });
    return graph.op("Mul", [part, part]);
  });
  const bands = checkpoint.config.num_mel_bins;
  const filters = graph.constant(melFilters(bands), [bands, FREQUENCY_BINS]);
  const power = graph.op("MatMul", [filters, graph.op("Add", [real, imaginary])]);
  const floor = graph.op("Mul", [graph.op("ReduceMax", [power]), graph.scalar(1e-8)]);
  const log = graph.op("Log", [graph.op("Max", [power, floor, graph.scalar(1e-10)])]);
  return graph.op("Add", [graph.op("Mul", [log, graph.scalar(Math.LOG10E / 4)]), graph.scalar(1)]);
}

/** One clip's samples to the keys and values that the decoder attends to. `window.ts` explains the inputs. */
function encoder(layers: Layers): void {
  const { graph } = layers;
  let x = logMel(layers, graph.input("samples"));
  for (const stride of [1, 2]) {
    const kernel = ["weight", "bias"].map((part) => layers.weight(`encoder.conv${stride}.${part}`));
    x = graph.op("Gelu", [graph.op("Conv", [x, ...kernel], { strides: [stride], pads: [1, 1] })]);
  }
  x = graph.op("Transpose", [graph.op("Squeeze", [x, graph.integers(0)])]);
  x = graph.op("Add", [
    graph.op("Gather", [x, graph.input("frames", "Int32Array")]),
    graph.op("Gather", [layers.weight("encoder.embed_positions.weight"), graph.input("positions", "Int32Array")]),
  ]);
  let bias = graph.input("bias");
  const depth = layers.checkpoint.config.encoder_layers;
  const firstPaired = depth - Math.min(MOST_PAIRED_LAYERS, Math.ceil(depth / 4));
  for (let index = 0; index < depth; index++) {
    if (index === firstPaired) {
      x = graph.op(
        "Mean",
        ["left", "right"].map((side) => graph.op("Gather", [x, graph.input(side, "Int32Array")])),
      );
      bias = graph.input("pairBias");
    }
    const name = `encoder.layers.${index}`;
    x = layers.feedForward(name, layers.attendToAll(`${name}.self_attn`, x, bias));
  }
  const states = layers.norm("encoder.layer_norm", x);
  for (let index = 0; index < layers.checkpoint.config.decoder_layers; index++) {
    for (const part of ["k", "v"] as const) {
      const projected = layers.project(`decoder.layers.${index}.encoder_attn`, part, states);
      graph.output(`${part}${index}`, graph.op("Unsqueeze", [projected, graph.integers(0)]));
    }
  }
}

function embed(layers: Layers): string {
  const { graph } = layers;
  const { data, shape } = layers.checkpoint.weight("decoder.embed_tokens.weight");
  const { values, scales } = quantise(data, shape[1]);
  const tokens = graph.input("tokens", "Int32Array");
  const rows = graph.op("Gather", [graph.constant(values, shape), tokens]);
  const embedded = graph.op("Mul", [
    graph.op("Cast", [rows], { to: elementTypes.Float32Array }),
    graph.op("Gather", [graph.constant(scales, [shape[0], 1]), tokens]),
  ]);
  const positions = [layers.weight("decoder.embed_positions.weight"), graph.input("positions", "Int32Array")];
  return graph.op("Add", [embedded, graph.op("Gather", positions)]);
}

/** The tokens of all clips are in one flat list, and `textBias` keeps each to its own clip. */
function attendToText(layers: Layers, index: number, x: string): string {
  const { graph } = layers;
  const name = `decoder.layers.${index}.self_attn`;
  const normed = layers.norm(`${name}_layer_norm`, x);
  const [keys, values] = (["k", "v"] as const).map((part) => {
    const past = graph.input(`past_${part}${index}`);
    return graph.output(`${part}${index}`, graph.op("Concat", [past, layers.project(name, part, normed)], { axis: 1 }));
  });
  const attended = layers.attend(layers.project(name, "q", normed), keys, values, "textBias");
  return layers.addAttended(name, x, graph.op("Transpose", [attended], { perm: [1, 0, 2] }));
}

/** Each clip has a slot of its own, so that none is padded to another's length. */
function attendToAudio(layers: Layers, index: number, x: string): string {
  const { graph } = layers;
  const name = `decoder.layers.${index}.encoder_attn`;
  const rows = layers.projectRows(name, "q", layers.norm(`${name}_layer_norm`, x));
  // Each query is a matrix of its own: for two rows or more, the runtime would first copy all keys and values.
  const queries = graph.op("Reshape", [rows, graph.integers(0, -1, 1, HEAD_SIZE)]);
  const attended = graph.opWithResults(SLOTS, "Split", [queries, "tokenCounts"], { axis: 0 }).map((own, slot) => {
    const [keys, values] = ["k", "v"].map((part) => graph.input(`slot${slot}_${part}${index}`));
    return layers.attend(own, keys, values, `slot${slot}_bias`);
  });
  return layers.addAttended(name, x, graph.op("Concat", attended, { axis: 0 }));
}

/** One step for several clips, which gives the next token's probabilities after each row that is `asked`. */
function decoder(layers: Layers): void {
  const { graph } = layers;
  graph.input("textBias");
  graph.input("tokenCounts", "BigInt64Array");
  for (let slot = 0; slot < SLOTS; slot++) graph.input(`slot${slot}_bias`);
  let x = embed(layers);
  for (let index = 0; index < layers.checkpoint.config.decoder_layers; index++) {
    x = layers.feedForward(`decoder.layers.${index}`, attendToAudio(layers, index, attendToText(layers, index, x)));
  }
  const asked = layers.norm("decoder.layer_norm", graph.op("Gather", [x, graph.input("asked", "Int32Array")]));
  graph.output("probabilities", graph.op("Softmax", [layers.linear("decoder.embed_tokens", asked)]));
}

/** Writes the 8-bit graphs that `WhisperEngine` runs, with the settings and tokenizer beside them. */
export function convertToOnnx(checkpoint: Checkpoint, folder: string): void {
  GraphWriter.write(join(folder, "encoder.onnx"), (graph) => encoder(new Layers(graph, checkpoint, "many")));
  GraphWriter.write(join(folder, "decoder.onnx"), (graph) => decoder(new Layers(graph, checkpoint, "few")));
  for (const file of checkpointFiles.filter((name) => name.endsWith(".json"))) {
    copyFileSync(join(checkpoint.folder, file), join(folder, file));
  }
}
