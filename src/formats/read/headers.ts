import { type Reading, tally, tidy } from "./cue.ts";
import { looksLikeName } from "./names.ts";
import { HOUR_MS, TIME, timeMs } from "./times.ts";

const NAME = "(?<name>.{1,100}?)";
const AT = `(?<time>${TIME})(?: ?(?<half>[AaPp])\\.?[Mm]\\.?\\b)?`;
const SPOKEN = String.raw`(?<spoken>(?:\d{1,3} (?:hour|minute|second)s?,? ?){1,3})`;

export interface Layout {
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
  // Zoom's chat, which lies beside its recordings.
  { header: new RegExp(`^${AT} +From +${NAME}(?: +[Tt]o +[^:]{1,100})? ?:`), shape: "paragraphs", hasTimesOfDay: true },
  // Google Meet and YouTube's transcript panel.
  { header: new RegExp(`^(?:[[(](?=\\S+( [AP]M)?[\\])]))?${AT}[\\])]?(?:$|:? +(?:[-–] )?)`), shape: "captions" },
];

const BARE_TIME = new RegExp(`^${SPOKEN}?(?<time>${TIME})?$`);

export interface Header {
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
  const isWide = found.filter(({ isSetOff }) => isSetOff).length >= found.length / 2;
  const areBare = found.filter(({ rest }) => rest === "").length > found.length / 2;
  return found.filter(({ name, isSetOff, index, rest }) => {
    if (name === undefined) return !areBare || rest === "";
    const isOneOff = uses.get(name) === 1;
    if (isOneOff && /\b(19|20)\d\d\b|:/.test(name)) return false;
    if (isSetOff) return looksLikeName(name) || name.split(" ").length <= 6;
    const startsParagraph = !lines[index - 1];
    return looksLikeName(name) ? startsParagraph || !isWide : startsParagraph && !isOneOff;
  });
}

/**
 * Teams and Otter give only the time of a turn whose speaker they do not know, sometimes in two forms.
 * Such a line is a header when its time fits between those of its neighbours.
 */
function withNamelessTurns(named: Header[], lines: string[]): Header[] {
  return named.flatMap((header, position) => {
    const next = named[position + 1];
    const turns = [header];
    for (let index = header.index + 1; index < (next?.index ?? lines.length); index++) {
      const { time, spoken } = BARE_TIME.exec(lines[index])?.groups ?? {};
      const startMs = spoken ? spokenMs(spoken) : time ? timeMs(time) : -1;
      const isAnswer =
        lines.slice(header.index + 1, Math.min(index, header.index + 4)).every((line) => !line) && header.rest === "";
      if (!isAnswer && startMs >= header.startMs && startMs <= (next?.startMs ?? header.startMs + HOUR_MS / 6)) {
        turns.push({ index, startMs, hasHalf: false, name: "", isSetOff: true, rest: "" });
      }
    }
    return turns;
  });
}

/** Copying from a web page puts a name and its time on separate lines. Each pair becomes one line. */
export function withHeadersJoined(lines: string[]): string[] {
  const pairs = lines.flatMap((line, index) => {
    const above = lines[index - 1] ? index - 1 : index - 2;
    return line && BARE_TIME.test(line) ? { index, above, hasName: looksLikeName(lines[above] ?? "") } : [];
  });
  const isTheLayout = pairs.length > 1 && pairs.filter(({ hasName }) => hasName).length > pairs.length * 0.8;
  const speakers = new Set(isTheLayout || pairs.length === 0 ? [] : findHeaders(lines).headers.map(({ name }) => name));
  const joined = [...lines];
  for (const { index, above, hasName } of pairs) {
    if (!hasName || !(isTheLayout || speakers.has(lines[above]))) continue;
    joined[index] = `${lines[above]}  ${lines[index]}`;
    joined[above] = "";
  }
  return joined;
}

/** The layout that finds the most turns. */
export function findHeaders(lines: string[]): { layout: Layout; headers: Header[] } {
  const { layout, headers } = layouts
    .map((layout) => ({ layout, headers: headersOf(lines, layout) }))
    .reduce((best, next) => (next.headers.length > best.headers.length ? next : best));
  return { layout, headers: headers[0]?.name === undefined ? headers : withNamelessTurns(headers, lines) };
}
