import { openSpeakerModels } from "../../src/speech/speakers/models.ts";
import { speakerModelFiles } from "../../test/speakers/speaker-models.ts";
import { printTable } from "../speech/table.ts";
import { realMeetings } from "./material.ts";
import { labelAfter, labelLive, passagesOf } from "./ours.ts";
import { BEST_THRESHOLD, DEFAULT_THRESHOLD, sherpaDiarizer } from "./peer.ts";
import { diarizationError, type Labelled, rightWords } from "./scores.ts";

const files = await speakerModelFiles();
const models = await openSpeakerModels(files);
const meetings = realMeetings();
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function row(name: string, found: Labelled[][]) {
  const errors = meetings.map(({ turns }, at) => diarizationError(turns, found[at]));
  const right = meetings.map(({ words }, at) => rightWords(words, found[at]));
  return [
    name,
    (100 * sum(errors.map((it) => it.errorMs))) / sum(errors.map((it) => it.speechMs)),
    (100 * sum(right)) / sum(meetings.map(({ words }) => words.length)),
  ];
}

const [live, turns, after]: Labelled[][][] = [[], [], []];
for (const { samples } of meetings) {
  live.push(await labelLive(models, samples, await passagesOf(samples)));
  const pass = await labelAfter(models, samples, live[live.length - 1]);
  turns.push(pass.turns);
  after.push(pass.segments);
}
const thresholds = process.argv.includes("--sweep") ? [0.5, 0.6, 0.7, 0.8] : [DEFAULT_THRESHOLD, BEST_THRESHOLD];
const peers = thresholds.map((threshold) => {
  const diarize = sherpaDiarizer(files, { threshold });
  const note = { [DEFAULT_THRESHOLD]: " (its default)", [BEST_THRESHOLD]: " (its best)" }[threshold] ?? "";
  return row(
    `sherpa-onnx, threshold ${threshold}${note}`,
    meetings.map(({ samples }) => diarize(samples)),
  );
});

console.log("Real meeting excerpts, with no collar and overlap scored. Target: the pass's turns below sherpa-onnx's.");
console.log("A segment includes its pauses and has one speaker, so only its words compare with turns.\n");
printTable(
  ["", "Diarization error %", "Words to the right speaker %"],
  [
    ...peers,
    row("parrotscribe, turns of the pass", turns),
    row("parrotscribe, segments live", live),
    row("parrotscribe, segments after the pass", after),
  ],
);
