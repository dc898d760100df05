import { clock, localIso } from "../../contract/dates.ts";
import type { TextFormat } from "../../contract/operations/keeping.ts";
import { tidy } from "../read/cue.ts";
import { EXPORT_FORMAT, EXPORT_MARK, type Line, type Transcript } from "../transcript.ts";

type Escape = (text: string) => string;

const asMarkdown: Escape = (text) => text.replace(/[\\`*_[\]<>#|~&$]/g, "\\$&");
const asWebVtt: Escape = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("{\\", "&#123;\\");
// SRT has no escapes. An invisible word joiner keeps a player from reading text as a tag, an entity or a timing.
const asSrt: Escape = (text) => text.replace(/<(?=\S)|\{(?=\\)|&(?=#?\w+;)|--(?=>)/g, "$&\u2060");

/** A colon would end the name early for whoever reads `Name: text`. */
const label = (speaker: string): string =>
  tidy(speaker)
    .replace(/ ?[:：]( |$)|：/g, " - ")
    .trim();
const byTime = (segments: Line[]): Line[] => segments.toSorted((a, b) => a.startMs - b.startMs);
const byline = ({ startedAtMs }: Transcript): string => `${localIso(startedAtMs)}, ${EXPORT_MARK}`;

function timing({ startMs, endMs }: Line, point: string): string {
  const stamp = (ms: number): string => {
    const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
    return hours + new Date(ms).toISOString().slice(13, 23).replace(".", point);
  };
  return `${stamp(startMs)} --> ${stamp(Math.max(endMs, startMs + 1))}`;
}

/** Comments come first and quoted, so that none of their lines can pass for speech. */
function quotedComments({ comments, segments }: Transcript, escaped: Escape): string[] {
  return comments.map(({ author, segment, text }) => {
    const about = segment && segments[segment - 1];
    const lines = [`${author}${about ? `, at ${clock(about.startMs)}` : ""}:`, ...text.split(/\r\n|[\r\n]/)];
    return lines.map((line) => `> ${escaped(tidy(line))}`.trimEnd()).join("\n");
  });
}

const writers: Record<TextFormat, (transcript: Transcript) => string[]> = {
  md: (transcript) => [
    `# ${asMarkdown(tidy(transcript.title))}`,
    byline(transcript),
    ...quotedComments(transcript, asMarkdown),
    ...byTime(transcript.segments).map(
      ({ startMs, speaker, text }) =>
        `[${clock(startMs)}] **${asMarkdown(label(speaker))}**: ${asMarkdown(tidy(text))}`,
    ),
  ],
  txt: (transcript) => [
    `${tidy(transcript.title)}\n${byline(transcript)}`,
    ...quotedComments(transcript, String),
    byTime(transcript.segments)
      .map(({ startMs, speaker, text }) => `[${clock(startMs)}] ${label(speaker)}: ${tidy(text)}`)
      .join("\n"),
  ],
  srt: ({ segments }) =>
    byTime(segments).map(
      (line, index) => `${index + 1}\n${timing(line, ",")}\n${asSrt(`${label(line.speaker)}: ${tidy(line.text)}`)}`,
    ),
  vtt: (transcript) => [
    "WEBVTT",
    `NOTE ${asWebVtt(tidy(transcript.title))}`,
    `NOTE ${byline(transcript)}`,
    ...byTime(transcript.segments).map(
      (line) => `${timing(line, ".")}\n<v ${asWebVtt(tidy(line.speaker))}>${asWebVtt(tidy(line.text))}`,
    ),
  ],
  json: ({ title, startedAtMs, segments, ...rest }) => [
    JSON.stringify(
      {
        ...EXPORT_FORMAT,
        title,
        startedAt: localIso(startedAtMs),
        ...rest,
        segments: segments.map((line, index) => ({ segment: index + 1, ...line })),
      },
      null,
      2,
    ),
  ],
};

export function writeTranscript(transcript: Transcript, format: TextFormat): string {
  return `${writers[format](transcript).join("\n\n")}\n`;
}
