import { limits } from "../../contract/limits.ts";
import { type Dated, describedByName } from "../file-name.ts";
import { refuse, type Transcript, transcriptLimits } from "../transcript.ts";
import type { Reading } from "./cue.ts";
import { readDocx } from "./docx.ts";
import { readHeading } from "./heading.ts";
import { toSegments } from "./segments.ts";
import { readText } from "./text.ts";
import { HOUR_MS } from "./times.ts";

export interface TranscriptFile {
  path: string;
  bytes: Uint8Array;
  modifiedAtMs: number;
}

export interface ReadResult {
  transcript: Transcript;
  /** Something that the owner should check. */
  note?: string;
}

const otherKinds: [RegExp, string][] = [
  [/^%PDF/, "a PDF"],
  [/^\{\\rtf/, "rich text (RTF)"],
  [/^\xd0\xcf.\xe0/, "an old or password-protected Office file"],
  [/^(\x89PNG|\xff\xd8\xff|GIF8)/, "a picture"],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)/i, "a web page or XML"],
];

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return refuse(
      "This is not UTF-8 text, nor a recording. If it is a transcript, save it again with the encoding UTF-8.",
    );
  }
}

function languageCode(given = ""): string | undefined {
  return given
    .normalize("NFKC")
    .toLowerCase()
    .match(/^\s*([a-z]{2,3})\b/)?.[1];
}

async function complete(reading: Reading, file: TranscriptFile, savedAtMs: number): Promise<ReadResult> {
  const segments = toSegments(reading);
  if (segments.length === 0) refuse("There is no speech in this file. Check that it was exported whole.");
  const heading = await readHeading(reading.preamble ?? []);
  const named = describedByName(file.path);
  const dates = [heading.date, named.date].filter((date): date is Dated => date !== undefined);
  const isSameDay = dates.length === 2 && Math.abs(dates[0].atMs - dates[1].atMs) <= 12 * HOUR_MS;
  // The file's own date wins, unless its name adds the time of that day.
  let startedAtMs = dates.at(isSameDay && !dates[0].hasTime ? 1 : 0)?.atMs ?? savedAtMs;
  if (reading.startOfDayOffsetMs !== undefined)
    startedAtMs = new Date(startedAtMs).setHours(0, 0, 0, reading.startOfDayOffsetMs);

  const above = heading.rest.join("\n").match(new RegExp(`.{1,${limits.commentChars / 2}}`, "gsu")) ?? [];
  if (above.length > limits.commentsPerSession)
    refuse("Megabytes of other text come before the speech. Remove that, and import again.");
  const transcript: Transcript = {
    title: heading.title || named.title,
    startedAtMs: Math.floor(startedAtMs / 1000) * 1000,
    durationMs: segments.reduce((last, { endMs }) => Math.max(last, endMs), 0),
    language: languageCode(reading.language),
    tags: [],
    private: false,
    comments: above.map((text) => ({
      author: "Imported file",
      byAgent: false,
      createdAt: new Date(startedAtMs).toISOString(),
      text,
    })),
    segments,
  };
  if (!heading.ambiguousDate || dates.length > 0) return { transcript };
  return {
    transcript,
    note: `"${heading.ambiguousDate}" could be day/month or month/day, so the session has the date on which the file was saved. To set it, import again with --date.`,
  };
}

/** Reads a transcript in any format that we know, which its content decides. Refuses anything else, with the cause. */
export async function readTranscript(file: TranscriptFile): Promise<ReadResult> {
  const head = Buffer.from(file.bytes.subarray(0, 64)).toString("latin1");
  const other = otherKinds.find(([signature]) => signature.test(head));
  if (other)
    refuse(`This is ${other[1]}, which cannot be imported. If it holds a transcript, save that as text or .docx.`);
  const { text, createdAtMs } = head.startsWith("PK\x03\x04")
    ? readDocx(file.bytes)
    : { text: decode(file.bytes), createdAtMs: undefined };
  if (text.trim() === "") refuse("This file is empty. Check that it was exported whole.");

  const reading = readText(text, file.path);
  const result =
    "cues" in reading ? await complete(reading, file, createdAtMs ?? file.modifiedAtMs) : { transcript: reading };
  const { segments, durationMs } = result.transcript;
  if (segments.length > transcriptLimits.segments)
    refuse(`This has over ${transcriptLimits.segments} segments. Split it into meetings.`);
  if (new Set(segments.map(({ speaker }) => speaker)).size > transcriptLimits.speakers) {
    refuse(`This names over ${transcriptLimits.speakers} speakers, so it is probably a list and not a transcript.`);
  }
  if (segments.reduce((last, { endMs }) => Math.max(last, endMs), durationMs) > transcriptLimits.hours * HOUR_MS) {
    refuse(`Its times run past ${transcriptLimits.hours} hours. Check that they count from the meeting's start.`);
  }
  return result;
}
