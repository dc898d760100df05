import { openSpeakerModels } from "../../src/speech/speakers/models.ts";
import { speakerModelFiles } from "../../test/speakers/speaker-models.ts";
import { printTable } from "../speech/table.ts";
import { assembledMeetings, type Half } from "./material.ts";
import { hearSpeakers, scoreNaming } from "./naming.ts";
import { labelAfter, labelLive, passagesOf } from "./ours.ts";
import { rightWords, spanOfWord, speakersOf } from "./scores.ts";

const half: Half = process.argv.includes("--tuning") ? "tuning" : "report";
const models = await openSpeakerModels(await speakerModelFiles());
const { chapters, singles } = await hearSpeakers(models, half);

const share = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}% (${part} of ${whole})`;

// Every other speaker is known, so that strangers meet people who have a name.
const knownSpeakers = [...new Set(chapters.map(({ speaker }) => speaker))].filter((_, index) => index % 2 === 0);
const known = knownSpeakers.flatMap((speaker) => {
  const voiceprint = chapters.find((chapter) => chapter.speaker === speaker)?.print.direction;
  return voiceprint ? { personKey: +speaker, modelHash: models.hash, voiceprint } : [];
});

const totals = { meetings: 0, words: 0 };
const [live, after] = [0, 1].map(() => ({ right: 0, exactCounts: 0, misnamed: 0 }));
for (const { samples, words } of assembledMeetings(half)) {
  const first = await labelLive(models, samples, await passagesOf(samples), known);
  const second = (await labelAfter(models, samples, first, known)).segments;
  for (const [score, segments] of [
    [live, first],
    [after, second],
  ] as const) {
    score.right += rightWords(words, segments);
    score.exactCounts += Number(speakersOf(segments).length === speakersOf(words).length);
    score.misnamed += words.filter(
      (word) => (spanOfWord(word, segments)?.personKey ?? +word.speaker) !== +word.speaker,
    ).length;
  }
  totals.meetings++;
  totals.words += words.length;
}

console.log(`Assembled meetings of 2 to 8 voices around one microphone; the ${half} half of the speakers.\n`);
printTable(
  ["", "Live", "After the pass", "Target"],
  [
    ["Words given to the right speaker", ...[live, after].map((it) => share(it.right, totals.words)), "93%; 97%"],
    ["Number of speakers exact", ...[live, after].map((it) => share(it.exactCounts, totals.meetings)), "90%"],
    ["Words under someone else's name", ...[live, after].map((it) => share(it.misnamed, totals.words)), ""],
  ],
);

const scores = [chapters, singles].map((probes) => scoreNaming(probes, chapters));
console.log("A voice enrolled on one chapter and heard in another, among 20 known.\n");
printTable(
  ["", "After a chapter", "After one utterance", "Target"],
  [
    ["Named rightly", ...scores.map((it) => share(it.right, it.trials)), "90%"],
    ["Named wrongly", ...scores.map((it) => share(it.wrong, it.trials)), "at most 1%"],
    ["Strangers given a name", ...scores.map((it) => share(it.strangersNamed, it.strangers)), "at most 1%"],
  ],
);
