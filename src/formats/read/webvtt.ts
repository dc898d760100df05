import webvtt from "webvtt-parser";
import { refuse } from "../transcript.ts";
import type { Block } from "./timed-blocks.ts";

/** The cues that the W3C's parsing rules find, in order of time. */
export function readWebVtt(text: string): Block[] {
  try {
    return new webvtt.WebVTTParser().parse(text, "metadata").cues.map((cue) => ({
      startMs: Math.round(cue.startTime * 1000),
      endMs: Math.round(cue.endTime * 1000),
      id: cue.id,
      lines: cue.text.split("\n"),
    }));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("A cue nests its tags thousands deep. Export the captions again.");
  }
}
