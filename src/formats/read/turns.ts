import { EXPORT_MARK } from "../transcript.ts";
import { type Cue, joinText, letterCount, type Reading, tally, tidy } from "./cue.ts";
import { labelOf, looksLikeName, takeLabels } from "./names.ts";
import { DAY_MS, HOUR_MS, TIME, timeMs } from "./times.ts";

const NAME = "(?<name>.{1,100}?)";
const AT = `(?<time>${TIME})(?: ?(?<half>[AaPp])\\.?[Mm]\\.?\\b)?`;
const SPOKEN = String.raw`(?<spoken>(?:\d{1,3} (?:hour|minute|second)s?,? ?){1,3})`;

interface Layout {
  /** Matches the start of a turn's first line. What follows the match is speech. */
  header: RegExp;
  shape: Reading["shape"];
  hasTimesOfDay?: boolean;
}

const layouts: Layout[] = [
  // Zoom's saved captions.
  { header: new RegExp(`^\\[${NAME}\\] +${AT}$`), shape: "captions", hasTimesOfDay: true },
  // Teams and Otter.
  { header: new RegExp(`^${NAME}(?<gap> {1,20})${SPOKEN}(?:${TIME})?$`), shape: "paragraphs" },
  { header: new RegExp(`^${NAME}(?<gap> {1,20})(?:[-–|•·] )?${AT}$`), shape: "paragraphs" },
  // Rev, and people who type.
  { header: new RegExp(`^${NAME}:? ?[[(]${AT}[\\])](?<gap>:|$)`), shape: "paragraphs" },
  // Our own text, Google Meet and YouTube's transcript panel.
  { header: new RegExp(`^(?:[[(](?=\\S+( [AP]M)?[\\])]))?${AT}[\\])]?(?:$|:? +(?:[-–] )?)`), shape: "captions" },
];

interface Header {
  index: number;
  startMs: number;
  hasHalf: boolean;
  name?: string;
  isSetOff: boolean;
  rest: string;
}

function spokenMs(spoken: string): number {
  const unitMs = { h: HOUR_MS, m: 60_000, s: 1000 };
  return [...spoken.matchAll(/(\d+) ([hms])/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * unitMs[unit as "h"],
    0,
  );
}

function headersOf(lines: string[], layout: Layout): Header[] {
  const found = lines.flatMap((line, index) => {
    const match = /\d[: ]/.test(line) && layout.header.exec(line);
    if (!match) return [];
    const { name, gap, time, half, spoken } = match.groups as Record<string, string | undefined>;
    // With AM or PM, 9:30 is hours and minutes.
    let startMs = time
      ? timeMs(half && time.split(":").length === 2 ? `${time}:00` : time)
      : spokenMs(spoken as string);
    if (half) startMs = (startMs % (12 * HOUR_MS)) + (/p/i.test(half) ? 12 * HOUR_MS : 0);
    const isSetOff = gap === undefined || gap.length > 1 || gap === ":";
    return {
      index,
      startMs,
      hasHalf: half !== undefined,
      name: name && tidy(name),
      isSetOff,
      rest: line.slice(match[0].length),
    };
  });
  // "Let's meet at 10:30" has the shape of a header, and so has a date above the transcript.
  const uses = tally(found.map(({ name }) => name));
  const isWide = found.filter(({ isSetOff }) => isSetOff).length > found.length / 2;
  return found.filter(({ name, isSetOff, index }) => {
    if (name === undefined) return true;
    if (/\b(19|20)\d\d\b/.test(name) && uses.get(name) === 1) return false;
    if (isSetOff) return looksLikeName(name) || name.split(" ").length <= 6;
    return (
      (!isWide || !lines[index - 1]) && (looksLikeName(name) || ((uses.get(name) as number) > 2 && !lines[index - 1]))
    );
  });
}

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

/** Text in which each turn starts with a time. Gives `undefined` when no layout fits. */
export function readTurns(lines: string[]): Reading | undefined {
  const isOurs = lines.slice(0, 4).some((line) => line.endsWith(EXPORT_MARK));
  const candidates = (isOurs ? layouts.slice(-1) : layouts).map((layout) => ({
    layout,
    headers: headersOf(lines, layout),
  }));
  const { layout, headers } = candidates.reduce((best, next) =>
    next.headers.length > best.headers.length ? next : best,
  );
  if (headers.length === 0) return undefined;
  const preamble = lines.slice(0, headers[0].index).filter(Boolean);
  // A few times inside a document do not make it a timed transcript.
  if (!isOurs && preamble.length > 6 && letterCount(preamble) > letterCount(lines) / 2 && headers.length < 10)
    return undefined;

  const startOfDayOffsetMs = layout.hasTimesOfDay || headers[0].hasHalf ? rebase(headers) : undefined;
  const cues = headers.flatMap(({ index, startMs, name, rest }, position): Cue[] => {
    const body = [rest, ...lines.slice(index + 1, headers[position + 1]?.index)].map(tidy).filter(Boolean);
    if (name !== undefined) return [{ startMs, speaker: name, text: joinText(body) }];
    const label = isOurs && labelOf(body[0] ?? "");
    if (label) return [{ startMs, speaker: label.name, text: joinText([label.rest, ...body.slice(1)]) }];
    // Several people may speak under one time.
    return body.map((text, line) => ({ startMs: line === 0 ? startMs : undefined, text }));
  });
  const labelled = takeLabels(cues, "same speaker");
  const shape = labelled !== cues && labelled.some((cue) => cue.speaker) ? "paragraphs" : layout.shape;
  return { cues: labelled, shape: isOurs ? "segments" : shape, preamble, startOfDayOffsetMs };
}
