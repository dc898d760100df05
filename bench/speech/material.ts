import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { joinPcm, samplesOf } from "../../src/audio/pcm.ts";
import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { dataPath, ffmpeg } from "../../test/support/programs.ts";
import { readAudio, readUtterances, seededRandom, shuffled } from "../support/meeting.ts";

export interface Recording {
  name: string;
  pcm: Int16Array;
  reference: string;
  language: string;
}

function rowsOf(...path: string[]): string[][] {
  const [, ...lines] = readFileSync(dataPath(...path), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => line.split("\t"));
}

/** A seeded draw of read English utterances, by default all of them. */
export function english(count?: number, seed = 1): Recording[] {
  return shuffled(readUtterances(), seededRandom(seed))
    .slice(0, count)
    .map(({ file, text }) => ({ name: file, pcm: readAudio(file), reference: text, language: "en" }));
}

/** The reference has everyone's words in the order in which they began, so overlaps cost every recogniser. */
export function meetings(): Recording[] {
  return rowsOf("meetings", "index.tsv").map(([name]) => {
    const words = rowsOf("meetings", name.replace(".flac", ".words.tsv")).sort((a, b) => Number(a[0]) - Number(b[0]));
    const reference = words.map((row) => row[3]).join(" ");
    return { name, pcm: readAudio(join("meetings", name)), reference, language: "en" };
  });
}

export function otherLanguages(): Recording[] {
  return rowsOf("speech", "multi", "index.tsv").map(([name, language, reference]) => {
    // Opus decodes at 48 kHz, whatever was encoded.
    const pcm = samplesOf(ffmpeg("-i", dataPath("speech", "multi", name), "-ar", "16000", "-f", "s16le", "-"));
    return { name, pcm, reference, language };
  });
}

/** Without the café, which may hold voices. */
export function noises(): Recording[] {
  return readdirSync(dataPath("noise"))
    .filter((name) => !name.includes("coffee"))
    .map((name) => ({ name, pcm: readAudio(join("noise", name)), reference: "", language: "en" }));
}

export function inSequence(recordings: Recording[], gapMs: number): Recording {
  return {
    name: "sequence",
    pcm: joinPcm(recordings.flatMap(({ pcm }) => [pcm, new Int16Array(gapMs * SAMPLES_PER_MS)])),
    reference: recordings.map(({ reference }) => reference).join(" "),
    language: recordings[0].language,
  };
}
