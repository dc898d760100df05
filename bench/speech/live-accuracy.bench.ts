// What cutting speech as it arrives costs, on all of speech/en. Option: --ggml adds the transcribe-cpp engine.
import { join } from "node:path";
import { Checkpoint } from "../../src/speech/whisper/checkpoint.ts";
import { convertToGgml } from "../../src/speech/whisper/to-ggml.ts";
import { english, inSequence } from "./material.ts";
import { Ours } from "./ours.ts";
import { checkpointFolder, installPeers } from "./peers.ts";
import { each, fitsOneWindow, score } from "./scoring.ts";
import { printTable } from "./table.ts";

const read = english(undefined).filter(fitsOneWindow);
const wholeIn = async (engine: Ours) => score(read, await each(read, ({ pcm }) => engine.whole(pcm, "en")));

const ours = await Ours.open();
const sequence = inSequence(read, 700);
const rows: [string, string][] = [
  ["Each whole utterance", (await wholeIn(ours)).toFixed(2)],
  [
    "The live path (target: within 1 point)",
    score([sequence], [await ours.transcribe(sequence.pcm, "live")]).toFixed(2),
  ],
];
if (process.argv.includes("--ggml")) {
  installPeers();
  const path = join(checkpointFolder, "ggml.bin");
  convertToGgml(new Checkpoint(checkpointFolder), path);
  const ggml = await Ours.open({ format: "ggml", path, gpu: false });
  rows.push(["Each whole utterance in transcribe-cpp", (await wholeIn(ggml)).toFixed(2)]);
}
printTable([`speech/en, ${read.length} utterances`, "WER %"], rows);
