import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import type { OnnxSession } from "../onnx/session.ts";
import { tensor } from "../onnx/tensor.ts";
import { peakOf } from "../samples.ts";
import { FRAME_MS, type Frame } from "./segmenter.ts";

export const FRAME_SAMPLES = FRAME_MS * SAMPLES_PER_MS;
/** Silero also hears the end of the frame before. */
const CONTEXT_SAMPLES = 64;
const ROW_SAMPLES = CONTEXT_SAMPLES + FRAME_SAMPLES;
const SILENCE_PEAK = 2 ** -15;
const STATE_SHAPE = [1, 1, 128];
const OUTPUTS = ["speech_probs", "hn", "cn"];
/** Live audio comes in smaller pieces, and this many frames take under a millisecond. */
const BRIEF_FRAMES = 8;

const TARGET_PEAK = 0.25;
const MOST_GAIN = 30;
/** The level that gain control follows halves in half a second, so a quiet voice is heard right after a loud one. */
const LEVEL_DECAY = 0.5 ** (FRAME_MS / 500);

/** Silero VAD on one source, behind gain control. */
export class VoiceDetector {
  private state: Float32Array[] = [new Float32Array(128), new Float32Array(128)];
  private context = new Float32Array(CONTEXT_SAMPLES);
  private level = 0;

  constructor(private readonly silero: OnnxSession) {}

  /** Takes the next whole frames. */
  async hear(samples: Float32Array): Promise<Frame[]> {
    const count = samples.length / FRAME_SAMPLES;
    const rows = new Float32Array(count * ROW_SAMPLES);
    const peaks = Array.from({ length: count }, (_, index) => {
      const frame = samples.subarray(index * FRAME_SAMPLES, (index + 1) * FRAME_SAMPLES);
      const peak = peakOf(frame);
      this.level = Math.max(peak, this.level * LEVEL_DECAY);
      const gain = Math.max(1, Math.min(MOST_GAIN, TARGET_PEAK / this.level));
      const row = rows.subarray(index * ROW_SAMPLES, (index + 1) * ROW_SAMPLES);
      row.set(this.context);
      for (let i = 0; i < FRAME_SAMPLES; i++) row[CONTEXT_SAMPLES + i] = frame[i] * gain;
      this.context = row.subarray(-CONTEXT_SAMPLES);
      return 20 * Math.log10(peak + SILENCE_PEAK);
    });
    const [h, c] = this.state.map((state) => tensor(state, STATE_SHAPE));
    const input = tensor(rows, [count, ROW_SAMPLES]);
    const [chances, ...state] = await this.silero.read({ input, h, c }, OUTPUTS, count <= BRIEF_FRAMES);
    this.state = state;
    return peaks.map((peakDb, index) => ({ speech: chances[index], peakDb }));
  }
}
