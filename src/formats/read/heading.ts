import { asTitle, type Dated } from "../file-name.ts";
import { EXPORT_MARK } from "../transcript.ts";
import { tidy } from "./cue.ts";

const HEADING_LINES = 6;
const MAX_LINE_CHARS = 200;
const NOT_CONTENT = /^(transcript|transcription|(\d+ ?[hms] ?)+)$/i;
const NUMERIC_DATE = /\b(\d{1,2})\/(\d{1,2})\/(?:\d{4}|\d\d)\b/;

export interface Heading {
  title?: string;
  date?: Dated;
  /** A date that could be read two ways, and so was not. */
  ambiguousDate?: string;
  /** What else stood above the speech, such as a summary or chat. */
  rest: string[];
}

async function dateIn(line: string): Promise<(Dated & { chars: number }) | undefined> {
  if (!/\b(19|20)\d\d\b|\d\/\d/.test(line)) return undefined;
  const chrono = await import("chrono-node");
  const isDayFirst = /\b\d{1,2}\.\d{1,2}\.\d{4}/.test(line);
  const languages = [
    isDayFirst ? chrono.en.GB : chrono.en,
    chrono.de,
    chrono.fr,
    chrono.es,
    chrono.pt,
    chrono.nl,
    chrono.sv,
    chrono.ja,
  ];
  for (const language of languages) {
    const found = language
      .parse(line)
      .find(({ start }) => (["year", "month", "day"] as const).every((part) => start.isCertain(part)));
    if (found && /\d{4}|\d\/\d/.test(found.text))
      return { atMs: found.start.date().getTime(), hasTime: found.start.isCertain("hour"), chars: found.text.length };
  }
  return undefined;
}

/** Finds the title and the date in the lines above the speech. */
export async function readHeading(preamble: string[]): Promise<Heading> {
  const heading: Heading = { rest: [] };
  const lines = preamble.map(tidy);
  if (lines[1]?.endsWith(EXPORT_MARK)) {
    const atMs = Date.parse(lines[1].split(",")[0]);
    if (Number.isFinite(atMs)) return { title: asTitle(lines[0]), date: { atMs, hasTime: true }, rest: lines.slice(2) };
  }
  for (const [index, line] of lines.filter((text) => text && !NOT_CONTENT.test(text.slice(0, 50))).entries()) {
    const isHeading = index < HEADING_LINES && line.length <= MAX_LINE_CHARS;
    const [written, first, second] = (isHeading && NUMERIC_DATE.exec(line)) || [];
    const isAmbiguous =
      written !== undefined && Number(first) !== Number(second) && Math.max(Number(first), Number(second)) <= 12;
    if (isAmbiguous) heading.ambiguousDate ??= written;
    const date = isHeading && !isAmbiguous && !heading.date ? await dateIn(line) : undefined;
    if (date) heading.date = date;
    if (date && date.chars > line.length - 12) continue;
    // Chat starts with a bracketed time, and a sentence is no title.
    if (
      isHeading &&
      heading.title === undefined &&
      heading.rest.length === 0 &&
      !/^\[|[.!?]$/.test(line) &&
      line !== written
    ) {
      heading.title = asTitle(line.replace(/^#+ |^(title|subject|topic): /i, ""));
    } else heading.rest.push(line);
  }
  return heading;
}
