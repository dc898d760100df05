import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { findHome } from "../../src/platform/home.ts";
import { toFloat } from "../../src/speech/samples.ts";
import type { SpeakerModelFiles } from "../../src/speech/speakers/models.ts";
import type { Labelled } from "./scores.ts";

const sherpa = createRequire(import.meta.url)("sherpa-onnx-node");

export const DEFAULT_THRESHOLD = 0.5;
/** The one of 0.5 to 0.8, in steps of 0.1, that gives sherpa-onnx its lowest error on `meetings`. */
export const BEST_THRESHOLD = 0.6;

/** sherpa-onnx reads the turn model's shape from its metadata. Protobuf merges what is appended to a message. */
function withMetadata(turnsPath: string): string {
  const writer = new BinaryWriter();
  const metadata = {
    sample_rate: 16_000,
    window_size: 160_000,
    receptive_field_size: 991,
    receptive_field_shift: 270,
    num_speakers: 3,
    powerset_max_classes: 2,
    num_classes: 7,
  };
  for (const [key, value] of Object.entries(metadata)) {
    writer.tag(14, WireType.LengthDelimited).fork();
    writer.tag(1, WireType.LengthDelimited).string(key).tag(2, WireType.LengthDelimited).string(`${value}`).join();
  }
  const path = join(findHome().cache, "pyannote-for-sherpa.onnx");
  writeFileSync(path, Buffer.concat([readFileSync(turnsPath), writer.finish()]));
  return path;
}

/** sherpa-onnx's offline diarizer on the same two models as ours, with every core. */
export function sherpaDiarizer(files: SpeakerModelFiles, { threshold = BEST_THRESHOLD, windowShiftRatio = 0.1 } = {}) {
  const numThreads = availableParallelism();
  const diarizer = new sherpa.OfflineSpeakerDiarization({
    segmentation: { pyannote: { model: withMetadata(files.turnsPath), windowShiftRatio }, numThreads },
    embedding: { model: files.voiceprintPath, numThreads },
    clustering: { numClusters: -1, threshold },
    minDurationOn: 0.3,
    minDurationOff: 0.5,
  });
  return (samples: Int16Array): Labelled[] =>
    diarizer.process(toFloat(samples)).map(({ start, end, speaker }: Record<string, number>) => ({
      speaker: `${speaker}`,
      startMs: start * 1000,
      endMs: end * 1000,
    }));
}
