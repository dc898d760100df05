import { type Cue, joinText, letterCount, type Reading, tidy } from "./cue.ts";
import { findHeaders, type Header, withHeadersJoined } from "./headers.ts";
import { labelOf, takeLabels } from "./names.ts";
import { DAY_MS, HOUR_MS } from "./times.ts";

/** Nobody waits this long to speak, so a later first time is a time of day. */
const LATEST_FIRST_TURN_MS = 5 * HOUR_MS;

/** Counts from the first turn, past midnight too, and returns that turn's time of day. */
function rebase(headers: Header[]): number {
  const firstMs = headers[0].startMs;
  let previousMs = 0;
  for (const header of headers) {
    let ms = header.startMs - firstMs;
    if (previousMs - ms > HOUR_MS) ms += Math.ceil((previousMs - ms - HOUR_MS) / (DAY_MS / 2)) * (DAY_MS / 2);
    header.startMs = previousMs = Math.max(0, ms);
  }
  return firstMs;
}

/** Google Meet writes its first time five minutes in. What its speakers said before that starts at zero. */
function withUntimedStart(headers: Header[], lines: string[]): Header[] {
  const [first] = headers;
  if (!first || first.name !== undefined || first.rest !== "" || first.startMs >= LATEST_FIRST_TURN_MS) return headers;
  const nameIn = (line: string): string | undefined => labelOf(line)?.name;
  const later = new Set(lines.slice(first.index).flatMap((line) => nameIn(line) ?? []));
  const index = lines.slice(0, first.index).findIndex((line) => later.has(nameIn(line) ?? ""));
  return index < 0 ? headers : [{ ...first, index, startMs: 0, rest: lines[index] }, ...headers];
}

/** A few times inside a document do not make it a timed transcript. */
function isConvincing(headers: Header[], preamble: string[], lines: string[]): boolean {
  if (headers.length >= 10) return true;
  const isMostlyUntimed = letterCount(preamble) > letterCount(lines) / 2;
  const [{ name, isSetOff, index }] = headers;
  const isMarked = name === undefined ? /^[[(]/.test(lines[index]) : isSetOff;
  if (headers.length === 1 && !isMarked) return preamble.length === 0 && headers[0].rest === "";
  return !isMostlyUntimed || (isMarked && preamble.length <= 6);
}

/** Text in which each turn starts with a time. Gives `undefined` when no layout fits. */
export function readTurns(written: string[]): (Reading & { turnCount: number }) | undefined {
  const lines = withHeadersJoined(written);
  const { layout, headers: found } = findHeaders(lines);
  const headers = withUntimedStart(found, lines);
  if (headers.length === 0) return undefined;
  const preamble = lines.slice(0, headers[0].index).filter(Boolean);
  if (!isConvincing(headers, preamble, lines)) return undefined;

  const hasTimesOfDay = layout.hasTimesOfDay || headers[0].hasHalf || headers[0].startMs >= LATEST_FIRST_TURN_MS;
  const startOfDayOffsetMs = hasTimesOfDay ? rebase(headers) : undefined;
  const cues = headers.flatMap(({ index, startMs, name, rest }, position): Cue[] => {
    const body = [rest, ...lines.slice(index + 1, headers[position + 1]?.index)];
    if (name !== undefined) return [{ startMs, speaker: name || undefined, text: joinText(body) }];
    // Several people may speak under one time.
    return body
      .map(tidy)
      .filter(Boolean)
      .map((text, line) => ({ startMs: line === 0 ? startMs : undefined, text }));
  });
  const labelled = takeLabels(cues, "same speaker");
  const shape = labelled !== cues && labelled.some((cue) => cue.speaker) ? "paragraphs" : layout.shape;
  return { cues: labelled, shape, preamble, startOfDayOffsetMs, turnCount: headers.length };
}
