import { beforeEach, expect, test } from "vitest";
import { labelLive, surveyOf } from "../../bench/speakers/ours.ts";
import { rightWords } from "../../bench/speakers/scores.ts";
import { assembleMeeting } from "../../bench/support/meeting.ts";
import { openSpeakerModels, type SpeakerModels } from "../../src/speech/speakers/models.ts";
import { needData, needPrograms } from "../support/programs.ts";
import { speakerModelFiles } from "./speaker-models.ts";

let models: SpeakerModels;
beforeEach(async (context) => {
  needData(context);
  needPrograms(context, "ffmpeg", "python3");
  models ??= await openSpeakerModels(await speakerModelFiles());
});

const wholeOf = (samples) => [{ startMs: 0, endMs: samples.length / 16 }];

test("speech without a pause is cut where the speaker changes", async () => {
  const { samples, words } = assembleMeeting({ seed: 3, speakers: ["61", "121", "908"], seconds: 30, pauseMs: [0, 0] });
  const live = await labelLive(models, samples, wholeOf(samples));
  expect(rightWords(words, live) / words.length).toBeGreaterThan(0.95);
  expect(live.slice(1).map(({ startMs }) => startMs)).toEqual(live.slice(0, -1).map(({ endMs }) => endMs));
});

test("a monologue is one speaker's single turn", async () => {
  const { samples } = assembleMeeting({ seed: 1, speakers: ["1188"], seconds: 20 });
  expect(await labelLive(models, samples, wholeOf(samples))).toHaveLength(1);
});

test("silence and a click give no voice and no failure", async () => {
  for (const samples of [new Int16Array(48_000), new Int16Array(160).fill(9000)]) {
    expect(await labelLive(models, samples, wholeOf(samples))).toMatchObject([{ speaker: "undefined" }]);
    expect((await surveyOf(models, samples, wholeOf(samples))).voices).toEqual([]);
  }
});
