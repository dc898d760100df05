import { tensor } from "../onnx/tensor.ts";
import { HOP_SAMPLES } from "./spectrogram.ts";

const FRAME_SAMPLES = 2 * HOP_SAMPLES;
const WINDOW_FRAMES = 1500;
/** Silent frames that are computed, so that the last but one is beyond the reach of the clip. */
const SILENT_FRAMES = 4;
/** At each end of the clip. */
const UNPAIRED_FRAMES = 2;
const STRIDE_GROWTH = 0.25;

/**
 * Whisper expects 30 s, and loops or drops words when the silence after a short clip is cut off.
 * So the silence stays, but thinned: one frame stands for up to `stride` of its neighbours, and
 * attention counts it that many times through `bias`. A stride of 1 is the exact model.
 */
export function encoderInputs(clip: Float32Array, stride: number) {
  const computed = Math.min(WINDOW_FRAMES, Math.ceil(clip.length / FRAME_SAMPLES) + SILENT_FRAMES);
  const samples = new Float32Array(computed * FRAME_SAMPLES);
  samples.set(clip.subarray(0, samples.length));
  const positions: number[] = [];
  const bias: number[] = [];
  for (let start = 0; start < WINDOW_FRAMES; ) {
    // The thinning is gentle next to the speech and at the window's end, where the frames differ most.
    const toEdge = Math.min(start - computed, WINDOW_FRAMES - start);
    const count = Math.max(1, Math.min(stride, Math.floor(toEdge * STRIDE_GROWTH)));
    positions.push(start + (count >> 1));
    bias.push(Math.log(count));
    start += count;
  }
  const { left, right, pairBias } = inPairs(bias, stride > 1 ? computed - SILENT_FRAMES : 0);
  return {
    samples: tensor(samples, [1, 1, samples.length]),
    frames: tensor(Int32Array.from(positions, (position) => Math.min(position, computed - 2))),
    positions: tensor(Int32Array.from(positions)),
    bias: tensor(Float32Array.from(bias)),
    left: tensor(Int32Array.from(left)),
    right: tensor(Int32Array.from(right)),
    pairBias: tensor(Float32Array.from(pairBias)),
  };
}

/** The encoder's last layers and the decoder do as well on the means of pairs of the clip's own frames. */
function inPairs(bias: number[], clipFrames: number) {
  const [left, right, pairBias]: number[][] = [[], [], []];
  for (let frame = 0; frame < bias.length; frame++) {
    const isPair = frame >= UNPAIRED_FRAMES && frame < clipFrames - UNPAIRED_FRAMES;
    left.push(frame);
    right.push(isPair ? ++frame : frame);
    pairBias.push(isPair ? Math.LN2 : bias[frame]);
  }
  return { left, right, pairBias };
}
