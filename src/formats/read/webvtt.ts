import webvtt from "webvtt-parser";
import type { Block } from "./timed-blocks.ts";

/** The cues that the W3C's parsing rules find, in order of time. */
export function readWebVtt(text: string): Block[] {
  // As "metadata", a cue's markup is left for us to read.
  return new webvtt.WebVTTParser().parse(text, "metadata").cues.map((cue) => ({
    startMs: Math.round(cue.startTime * 1000),
    endMs: Math.round(cue.endTime * 1000),
    id: cue.id,
    lines: cue.text.split("\n"),
  }));
}
