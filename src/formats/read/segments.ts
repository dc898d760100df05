import { limits } from "../../contract/limits.ts";
import { type Line, UNKNOWN_SPEAKER } from "../transcript.ts";
import { type Cue, joinText, type Reading } from "./cue.ts";

/** About 150 words a minute. It stands in for times that a file leaves out. */
const MS_PER_CHAR = 65;
const SLOWEST_MS_PER_CHAR = 130;
const MAX_PAUSE_MS = 2000;
const JOINED_CHARS = 400;
const SPLIT_CHARS = 600;
const SENTENCE_END = /(?<!\.\.|\b(?:Mr|Mrs|Ms|Dr|Prof|vs))[.!?。！？؟।]["'”’»)\]]*$/u;

type Timed = Line & { utterance?: string };

function withTimes(cues: Cue[]): Timed[] {
  const lines: Timed[] = [];
  // A run is a cue and those after it that have no time: they share the span up to the next time.
  for (let from = 0, to = 1; from < cues.length; from = to++) {
    while (to < cues.length && cues[to].startMs === undefined) to++;
    const run = cues.slice(from, to);
    const chars = run.reduce((sum, cue) => sum + cue.text.length, 0);
    let startMs = run[0].startMs ?? 0;
    const spanMs = (cues[to]?.startMs ?? startMs) - startMs;
    const msPerChar = spanMs > 0 ? Math.min(spanMs, 1000 + chars * SLOWEST_MS_PER_CHAR) / chars : MS_PER_CHAR;
    for (const { speaker = UNKNOWN_SPEAKER, text, utterance, ...given } of run) {
      const endMs = Math.max(startMs, given.endMs ?? Math.round(startMs + text.length * msPerChar));
      lines.push({ startMs, endMs, source: "F", speaker: speaker.slice(0, limits.nameChars), text, utterance });
      startMs = endMs;
    }
  }
  return lines;
}

function joinFragments(lines: Timed[]): Timed[] {
  const joined: Timed[] = [];
  // Each speaker's latest line, since people talk across each other.
  const latest = new Map<string, Timed>();
  for (const line of lines) {
    const open = latest.get(line.speaker);
    const isMidSentence =
      open !== undefined &&
      open === joined.at(-1) &&
      line.startMs - open.endMs <= MAX_PAUSE_MS &&
      open.text.length + line.text.length < JOINED_CHARS &&
      !SENTENCE_END.test(open.text.slice(-12));
    const isSameUtterance =
      line.utterance !== undefined && open?.utterance === line.utterance && open.text.length < SPLIT_CHARS;
    if (open && (isMidSentence || isSameUtterance) && line.startMs >= open.startMs) {
      open.text = joinText([open.text, line.text]);
      open.endMs = Math.max(open.endMs, line.endMs);
      open.utterance = line.utterance;
    } else {
      joined.push(line);
      latest.set(line.speaker, line);
    }
  }
  return joined;
}

/** Where to cut: after the last sentence that fits, or else the last clause, word or whole character. */
function cutAt(window: string): number {
  for (const boundary of [/[.!?؟।]["'”’»)]* |[。！？]/g, /[,;:] |[、，]/g, / /g]) {
    const last = [...window.matchAll(boundary)].at(-1);
    if (last && last.index > window.length / 4) return last.index + last[0].length;
  }
  return /[\ud800-\udbff]$/.test(window) ? window.length - 1 : window.length;
}

function split({ utterance: _utterance, ...line }: Timed, maxChars: number): Line[] {
  const { text, startMs, endMs } = line;
  if (text.length <= maxChars) return [line];
  const msAt = (offset: number): number => Math.round(startMs + ((endMs - startMs) * offset) / text.length);
  const pieces: Line[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = text.length - from <= maxChars ? text.length : from + cutAt(text.slice(from, from + maxChars));
    pieces.push({ ...line, startMs: msAt(from), endMs: msAt(to), text: text.slice(from, to).trim() });
  }
  return pieces;
}

/** Makes cues into segments of about a sentence to a short paragraph, each with a speaker and times. */
export function toSegments({ cues, shape }: Reading): Line[] {
  const lines = withTimes(cues.filter((cue) => cue.text));
  const maxChars = shape === "segments" ? limits.segmentChars : SPLIT_CHARS;
  return (shape === "captions" ? joinFragments(lines) : lines).flatMap((line) => split(line, maxChars));
}
