import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { OnnxSession } from "../onnx/session.ts";
import { tensor } from "../onnx/tensor.ts";
import { BANDS, filterbank } from "./filterbank.ts";
import { type Clip, endOf, type Span } from "./span.ts";
import { tuning } from "./tuning.ts";
import { unitLength } from "./voiceprint.ts";

export interface SpeakerModelFiles {
  turnsPath: string;
  voiceprintPath: string;
  /** Of the voiceprint model. Voiceprints of different models cannot be compared. */
  hash: string;
}

export interface SpeakerModels {
  hash: string;
  /** For each of up to three people in ten seconds or less, when they speak. */
  whoSpeaksWhen(clip: Clip): Promise<Span[][]>;
  /** The direction of the voice in `samples`, which last a quarter of a second or more. */
  embed(samples: Float32Array): Promise<Float32Array>;
  close(): void;
}

/** pyannote scores seven classes in each frame: nobody, each person alone, and each pair. */
const CLASSES = 7;
const classesOfPerson = [
  [1, 4, 5],
  [2, 4, 6],
  [3, 5, 6],
];
const FRAME_MS = 270 / SAMPLES_PER_MS;
/** A frame is the middle 270 of the 991 samples that it hears. */
const FIRST_FRAME_MS = (991 - 270) / 2 / SAMPLES_PER_MS;
const SHORTEST_INPUT_SAMPLES = 1000 * SAMPLES_PER_MS;
const SHORTEST_PAUSE_MS = 200;
const SHORTEST_SPEECH_MS = 100;

function spansOf(logChances: Float32Array, classes: number[], clip: Clip): Span[] {
  const spans: Span[] = [];
  for (let frame = 0; frame < logChances.length / CLASSES; frame++) {
    if (
      classes.reduce((chance, index) => chance + Math.exp(logChances[frame * CLASSES + index]), 0) <
      tuning.speakingChance
    )
      continue;
    const startMs = clip.startMs + FIRST_FRAME_MS + frame * FRAME_MS;
    const endMs = Math.min(startMs + FRAME_MS, endOf(clip));
    const last = spans.at(-1);
    if (last && startMs - last.endMs < SHORTEST_PAUSE_MS) last.endMs = endMs;
    else spans.push({ startMs, endMs });
  }
  return spans.filter((span) => span.endMs - span.startMs >= SHORTEST_SPEECH_MS);
}

export async function openSpeakerModels(files: SpeakerModelFiles): Promise<SpeakerModels> {
  const turns = await OnnxSession.open(files.turnsPath);
  const voiceprints = await OnnxSession.open(files.voiceprintPath);
  return {
    hash: files.hash,
    async whoSpeaksWhen(clip) {
      const input = new Float32Array(Math.max(clip.samples.length, SHORTEST_INPUT_SAMPLES));
      input.set(clip.samples);
      const [logChances] = await turns.read({ input_values: tensor(input, [1, 1, input.length]) }, ["logits"]);
      return classesOfPerson.map((classes) => spansOf(logChances, classes, clip));
    },
    async embed(samples) {
      const features = filterbank(samples);
      const x = tensor(features, [1, features.length / BANDS, BANDS]);
      return unitLength((await voiceprints.read({ x }, ["embedding"]))[0]);
    },
    close() {
      turns.close();
      voiceprints.close();
    },
  };
}
