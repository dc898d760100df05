import { availableParallelism } from "node:os";
import { join } from "node:path";
import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { Checkpoint } from "../../src/speech/whisper/checkpoint.ts";
import { convertToGgml } from "../../src/speech/whisper/to-ggml.ts";
import { normalise, wordErrorPercent } from "../support/wer.ts";
import { english, inSequence, meetings, noises, otherLanguages, type Recording } from "./material.ts";
import { Ours } from "./ours.ts";
import { checkpointFolder, fasterWhisper, installPeers } from "./peers.ts";
import { printTable } from "./table.ts";

const isFull = process.argv.includes("--full");
installPeers();
const ours = await Ours.open();

async function each(recordings: Recording[], transcribe: (recording: Recording) => Promise<string>) {
  const texts: string[] = [];
  for (const recording of recordings) texts.push(await transcribe(recording));
  return texts;
}

function score(recordings: Recording[], texts: string[]): number {
  return wordErrorPercent(recordings.map((recording, index) => ({ ...recording, hypothesis: texts[index] })));
}

const fitsOneWindow = ({ pcm }: Recording) => pcm.length <= 30 * SAMPLE_RATE_HZ;
const read = english(isFull ? undefined : 100).filter(fitsOneWindow);
const others = otherLanguages();
const sets = new Map([
  [`speech/en, ${read.length} utterances in sequence`, [inSequence(read, 700)]],
  ["meetings", meetings()],
  ...[...new Set(others.map(({ language }) => language))].map(
    (code) => [`speech/multi ${code}`, others.filter(({ language }) => language === code)] as const,
  ),
]);

// Nobody is told the language. One call, because the peer takes a while to start.
const everything = [...[...sets.values()].flat(), ...noises()];
const peerTexts = fasterWhisper(
  everything.map(({ pcm }) => ({ pcm })),
  availableParallelism(),
).texts;

const rows: [string, number, number, number][] = [];
for (const [name, recordings] of sets) {
  const peer = score(recordings, peerTexts.splice(0, recordings.length));
  const file = score(recordings, await each(recordings, ({ pcm }) => ours.transcribe(pcm, "file")));
  const live = score(recordings, await each(recordings, ({ pcm }) => ours.transcribe(pcm, "live")));
  rows.push([name, peer, file, live]);
}
console.log(
  "Error rate in percent (by character for ja and zh), Whisper base. Target: files no worse than the peer.\n",
);
printTable(["", "faster-whisper", "parrotscribe, file", "parrotscribe, live"], rows);

const whole = score(read, await each(read, ({ pcm }) => ours.whole(pcm, "en")));
const comparisons: [string, number][] = [
  ["Each whole utterance", whole],
  ["The live path (target: within 1 point)", rows[0][3]],
];
if (process.argv.includes("--ggml")) {
  const path = join(checkpointFolder, "ggml.bin");
  convertToGgml(new Checkpoint(checkpointFolder), path);
  const ggml = await Ours.open({ format: "ggml", path, gpu: false });
  const texts = await each(read, ({ pcm }) => ggml.whole(pcm, "en"));
  comparisons.push(["Each whole utterance in transcribe-cpp", score(read, texts)]);
}
printTable(["speech/en", "WER %"], comparisons);

const wordCount = (texts: string[]) => String(normalise(texts.join(" ")).length);
printTable(
  ["Noise and music", "Words written (target 0)"],
  [
    ["faster-whisper", wordCount(peerTexts)],
    ["parrotscribe, file", wordCount(await each(noises(), ({ pcm }) => ours.transcribe(pcm, "file")))],
    ["parrotscribe, live", wordCount(await each(noises(), ({ pcm }) => ours.transcribe(pcm, "live")))],
  ],
);
