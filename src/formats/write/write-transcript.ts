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

interface Layout {
  /** The paragraphs above the speech. */
  head(transcript: Transcript): string[];
  line(line: Line, index: number): string;
  between: string;
}

const layouts: Record<Exclude<TextFormat, "json">, Layout> = {
  md: {
    head: (transcript) => [
      `# ${asMarkdown(tidy(transcript.title))}`,
      byline(transcript),
      ...quotedComments(transcript, asMarkdown),
    ],
    line: ({ startMs, speaker, text }) =>
      `[${clock(startMs)}] **${asMarkdown(label(speaker))}**: ${asMarkdown(tidy(text))}`,
    between: "\n\n",
  },
  txt: {
    head: (transcript) => [`${tidy(transcript.title)}\n${byline(transcript)}`, ...quotedComments(transcript, String)],
    line: ({ startMs, speaker, text }) => `[${clock(startMs)}] ${label(speaker)}: ${tidy(text)}`,
    between: "\n",
  },
  srt: {
    head: () => [],
    line: (line, index) => `${index + 1}\n${timing(line, ",")}\n${asSrt(`${label(line.speaker)}: ${tidy(line.text)}`)}`,
    between: "\n\n",
  },
  vtt: {
    head: (transcript) => ["WEBVTT", `NOTE ${asWebVtt(tidy(transcript.title))}`, `NOTE ${byline(transcript)}`],
    line: (line) => `${timing(line, ".")}\n<v ${asWebVtt(tidy(line.speaker))}>${asWebVtt(tidy(line.text))}`,
    between: "\n\n",
  },
};

/** One segment a line. */
function* writeJson({ title, startedAtMs, segments, ...rest }: Transcript): Generator<string> {
  const head = { ...EXPORT_FORMAT, title, startedAt: localIso(startedAtMs), ...rest, segments: [] };
  yield JSON.stringify(head, null, 2).replace(/\]\n\}$/, "");
  for (const [index, line] of segments.entries()) {
    yield `${index > 0 ? "," : ""}\n    ${JSON.stringify({ segment: index + 1, ...line })}`;
  }
  yield "\n  ]\n}\n";
}

/** The file in small pieces, so that a caller can pause between them. */
export function* writeTranscript(transcript: Transcript, format: TextFormat): Generator<string> {
  if (format === "json") return yield* writeJson(transcript);
  const { head, line, between } = layouts[format];
  for (const paragraph of head(transcript)) yield `${paragraph}\n\n`;
  for (const [index, segment] of byTime(transcript.segments).entries())
    yield (index > 0 ? between : "") + line(segment, index);
  yield "\n";
}
