import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import type { SpeakerModels } from "../../src/speech/speakers/models.ts";
import { recognise, type Voiceprint } from "../../src/speech/speakers/voiceprint.ts";
import { assembleMeeting, readUtterances, type Utterance } from "../support/meeting.ts";
import { type Half, roomConditions, speakersIn } from "./material.ts";
import { surveyOf } from "./ours.ts";

export interface Hearing {
  speaker: string;
  chapter: string;
  print: Voiceprint;
}

/** The voiceprint of each chapter and of each single utterance, every one heard in a room of its own. */
export async function hearSpeakers(models: SpeakerModels, half: Half) {
  const utterances = readUtterances().filter(({ speaker }) => speakersIn(half).includes(speaker));
  let seed = 0;
  const hear = async ({ speaker, chapter }: Utterance, only: (other: Utterance) => boolean): Promise<Hearing> => {
    const conditions = { ...roomConditions, overlapShare: 0, shortTurnShare: 0 };
    const { samples } = assembleMeeting({ seed: seed++, speakers: [speaker], only, ...conditions });
    const { voices } = await surveyOf(models, samples, [{ startMs: 0, endMs: samples.length / SAMPLES_PER_MS }]);
    return { speaker, chapter, print: voices[0].print };
  };
  const [chapters, singles]: Hearing[][] = [[], []];
  for (const utterance of utterances) {
    singles.push(await hear(utterance, ({ file }) => file === utterance.file));
    if (chapters.some(({ chapter }) => chapter === utterance.chapter)) continue;
    chapters.push(await hear(utterance, ({ chapter }) => chapter === utterance.chapter));
  }
  return { chapters, singles };
}

/** Each probe meets the other 20 speakers as a stranger, and 19 of them beside each other chapter of its own. */
export function scoreNaming(probes: Hearing[], chapters: Hearing[]) {
  const firstChapters = chapters.filter((it) => it === chapters.find(({ speaker }) => speaker === it.speaker));
  const nameAmong = (probe: Hearing, enrolled: Hearing[]) =>
    recognise(
      probe.print,
      enrolled.map(({ speaker, print }) => ({ personKey: +speaker, modelHash: "", voiceprint: print.direction })),
    );
  const score = { trials: 0, right: 0, wrong: 0, strangers: probes.length, strangersNamed: 0 };
  for (const probe of probes) {
    const others = firstChapters.filter(({ speaker }) => speaker !== probe.speaker);
    if (nameAmong(probe, others) !== undefined) score.strangersNamed++;
    for (const own of chapters.filter((it) => it.speaker === probe.speaker && it.chapter !== probe.chapter)) {
      const named = nameAmong(probe, [own, ...others.slice(1)]);
      score.trials++;
      if (named !== undefined) score[named === +probe.speaker ? "right" : "wrong"]++;
    }
  }
  return score;
}
