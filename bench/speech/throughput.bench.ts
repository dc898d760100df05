import { availableParallelism } from "node:os";
import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { wordErrorPercent } from "../support/wer.ts";
import { percentile } from "./delays.ts";
import { english, inSequence } from "./material.ts";
import { fasterWhisper, installPeers } from "./peers.ts";
import { saveWav, withWarmApp } from "./product.ts";
import { printTable } from "./table.ts";

const GAP_MS = 700;
const ROUNDS = 3;
const utterances = english(process.argv.includes("--full") ? undefined : 150, 2);
const { pcm, reference } = inSequence(utterances, GAP_MS);
const audioMs = pcm.length / SAMPLES_PER_MS;

function outcome(name: string, wallMs: number, texts: string[]) {
  return { name, speed: audioMs / wallMs, wer: wordErrorPercent([{ reference, hypothesis: texts.join(" ") }]) };
}

/** With several workers it is even given the file in as many parts, cut between utterances. */
function peer(workers: number) {
  const size = Math.ceil(utterances.length / workers);
  const parts = Array.from({ length: workers }, (_, i) =>
    inSequence(utterances.slice(i * size, (i + 1) * size), GAP_MS),
  );
  const { wallMs, texts } = fasterWhisper(parts, workers);
  return outcome(`faster-whisper, ${workers === 1 ? "one worker" : "a worker for each core"}`, wallMs, texts);
}

function ours(speakerLabels: boolean) {
  return withWarmApp(speakerLabels, async (app) => {
    const paths = [saveWav(app, pcm)];
    const began = performance.now();
    const { sessions } = await app.owner.call("import_files", { paths });
    const wallMs = performance.now() - began;
    const { segments } = JSON.parse(
      (await app.owner.call("export_session", { sessionId: sessions[0].sessionId, format: "json" })).text,
    );
    const texts = segments.map((segment: { text: string }) => segment.text);
    return outcome(`parrotscribe import${speakerLabels ? ", with speaker labels" : ""}`, wallMs, texts);
  });
}

installPeers();
// The sides take turns, so that a slow minute of the machine does not decide the ratio.
const rounds: ReturnType<typeof outcome>[][] = [];
while (rounds.length < ROUNDS)
  rounds.push([peer(1), peer(availableParallelism()), await ours(false), await ours(true)]);
const rows = rounds[0].map(({ name }, side) => {
  const [speeds, wers] = (["speed", "wer"] as const).map((key) => rounds.map((round) => round[side][key]));
  return { name, speed: percentile(speeds, 0.5), speeds, wer: percentile(wers, 0.5) };
});
const best = rows[0].speed > rows[1].speed ? rows[0] : rows[1];

console.log(`Whisper base in 8 bits on both sides; one file of ${(audioMs / 60_000).toFixed(1)} minutes.`);
console.log("Ours also compresses, encrypts and stores the audio. The peer has no speaker labels.\n");
printTable(
  [
    `Median of ${ROUNDS}`,
    "Times real time",
    "Each round",
    "Ratio to the best peer (target 2)",
    `WER % (target ${best.wer.toFixed(1)} or less)`,
  ],
  rows.map(({ name, speed, speeds, wer }) => [
    name,
    speed,
    speeds.map(Math.round).join(", "),
    (speed / best.speed).toFixed(2),
    wer,
  ]),
);
