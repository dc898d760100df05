import { readdirSync, readFileSync } from "node:fs";
import { dataPath } from "../../test/support/programs.ts";
import { assembleMeeting, readAudio, readUtterances, seededRandom, shuffled } from "../support/meeting.ts";
import type { Labelled } from "./scores.ts";

/** Thresholds are set on the tuning half of the speakers, and figures are reported on the other. */
export type Half = "tuning" | "report";

export interface Recording {
  name: string;
  samples: Int16Array;
  turns: Labelled[];
  words: Labelled[];
}

export function speakersIn(half: Half): string[] {
  const all = [...new Set(readUtterances().map(({ speaker }) => speaker))];
  return all.filter((_, index) => index % 2 === (half === "tuning" ? 0 : 1));
}

/** One microphone in a room: quick replies, interruptions, near and far voices, reflections and noise. */
export const roomConditions = {
  pauseMs: [0, 1000] as [number, number],
  overlapShare: 0.15,
  shortTurnShare: 0.25,
  gainSpreadDb: 10,
  noiseSnrDb: 25,
  room: true,
};

/** Three meetings of each size from 2 to 8 voices. No utterance is heard twice in a meeting. */
export function* assembledMeetings(half: Half): Generator<Recording> {
  for (let seed = 0; seed < 21; seed++) {
    const speakers = shuffled(speakersIn(half), seededRandom(seed)).slice(0, 2 + (seed % 7));
    yield {
      ...assembleMeeting({ seed, speakers, ...roomConditions }),
      name: `${speakers.length} voices, seed ${seed}`,
    };
  }
}

export function realMeetings(): Recording[] {
  const folder = (file = "") => dataPath("meetings", file);
  const rows = (file: string) =>
    readFileSync(folder(file), "utf8")
      .trim()
      .split("\n")
      .map((row) => row.split(/\s/));
  const names = readdirSync(folder()).flatMap((file) => file.match(/^(.*)\.rttm$/)?.[1] ?? []);
  return names.map((name) => ({
    name,
    samples: readAudio(`meetings/${name}.flac`),
    turns: rows(`${name}.rttm`).map(([, , , start, length, , , speaker]) => ({
      speaker,
      startMs: +start * 1000,
      endMs: (+start + +length) * 1000,
    })),
    words: rows(`${name}.words.tsv`)
      .slice(1)
      .map(([start, end, speaker]) => ({ speaker, startMs: +start * 1000, endMs: +end * 1000 })),
  }));
}
