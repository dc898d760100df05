import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { wordErrorPercent } from "../support/wer.ts";
import type { Recording } from "./material.ts";

export async function each(recordings: Recording[], transcribe: (recording: Recording) => Promise<string>) {
  const texts: string[] = [];
  for (const recording of recordings) texts.push(await transcribe(recording));
  return texts;
}

export function score(recordings: Recording[], texts: string[]): number {
  return wordErrorPercent(recordings.map((recording, index) => ({ ...recording, hypothesis: texts[index] })));
}

export const fitsOneWindow = ({ pcm }: Recording) => pcm.length <= 30 * SAMPLE_RATE_HZ;
