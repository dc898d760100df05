import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { surveyInChild } from "../../src/speech/speakers/survey-process.ts";
import { speakerModelFiles } from "../../test/speakers/speaker-models.ts";
import { printTable } from "../speech/table.ts";
import { assembleMeeting } from "../support/meeting.ts";
import { roomConditions, speakersIn } from "./material.ts";
import { trackOf, turnsOf } from "./ours.ts";
import { sherpaDiarizer } from "./peer.ts";
import { type Labelled, rightWords, speakersOf } from "./scores.ts";

const files = await speakerModelFiles();
const speakers = speakersIn("report").slice(0, 6);
const meetingOf = (minutes: number) => assembleMeeting({ seed: 1, speakers, seconds: minutes * 60, ...roomConditions });

/** Each clock includes loading the models. */
async function timed(
  name: string,
  minutes: number,
  run: (meeting: ReturnType<typeof meetingOf>) => Promise<Labelled[]>,
) {
  const meeting = meetingOf(minutes);
  const audioSeconds = meeting.samples.length / SAMPLES_PER_MS / 1000;
  const began = performance.now();
  const found = await run(meeting);
  const ms = performance.now() - began;
  const right = (100 * rightWords(meeting.words, found)) / meeting.words.length;
  return { name, minutes, right, found: speakersOf(found).length, seconds: ms / 1000, pace: ms / audioSeconds };
}

const ours = (minutes: number) =>
  timed("parrotscribe", minutes, async ({ samples, turns }) => {
    const survey = { files, track: trackOf(samples), segments: turns, known: [], signal: new AbortController().signal };
    return turnsOf(await surveyInChild(survey));
  });
const peer = (name: string, windowShiftRatio: number) =>
  timed(name, 10, async ({ samples }) => sherpaDiarizer(files, { windowShiftRatio })(samples));

const [short, long] = [await ours(10), await ours(120)];
const peers = [await peer("sherpa-onnx", 0.1), await peer("sherpa-onnx, a fifth of its windows", 0.5)];
printTable(
  ["", "Minutes", "Seconds taken", "ms per second of audio", `Speakers found, of ${speakers.length}`, "Words right %"],
  [...peers, short, long].map((run) => [run.name, `${run.minutes}`, run.seconds, run.pace, `${run.found}`, run.right]),
);
printTable(
  ["Ratio", "Measured", "Target"],
  [
    ["Our time to sherpa-onnx's", (short.pace / peers[0].pace).toFixed(2), "at most 0.5"],
    ["Our pace on 2 hours to that on 10 minutes", (long.pace / short.pace).toFixed(2), "about 1"],
  ],
);
