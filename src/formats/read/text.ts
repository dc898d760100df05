import { extname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { EXPORT_MARK, refuse, type Transcript, transcriptLimits } from "../transcript.ts";
import { readCaptions } from "./captions.ts";
import { type Reading, tidy } from "./cue.ts";
import { readJson } from "./json.ts";
import { fromMarkdown } from "./markdown.ts";
import { looksLikeName } from "./names.ts";
import { readOwnText } from "./own-text.ts";
import { readProse } from "./prose.ts";
import { readTurns } from "./turns.ts";

const REMARK = /^(Transcribed by https:\/\/otter\.ai|(Meeting|Transcription) ended after [\d:]+.{0,3})$/;
const TEAMS_REMARK = /^([^:]{1,100}) (?:started|stopped) transcription$/;
const PROSE_EXTENSION = /^(|\.(txt|text|md|markdown|docx|\d+|.* .*))$/;

/** What the program wrote between the turns. People speak of transcription too, so the rest must be a name. */
function withoutRemarks(lines: string[]): string[] {
  return lines.filter((line) => !REMARK.test(line) && !looksLikeName(TEAMS_REMARK.exec(line)?.[1] ?? ""));
}

function linesOf(source: string): string[] {
  const sample = source.slice(0, 4000);
  if ((sample.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > Math.max(8, sample.length / 10)) {
    refuse("This holds binary data, not text. If it is a transcript, save it again with the encoding UTF-8.");
  }
  const lines = source.split(/\r{0,2}\n|\r/, transcriptLimits.lines + 1);
  if (lines.length > transcriptLimits.lines)
    refuse(`This has over ${transcriptLimits.lines} lines. Split it into meetings.`);
  // Two spaces set a name off. Longer runs mean no more, and would make patterns backtrack.
  return lines.map((line) =>
    (/[^ -~]/.test(line)
      ? stripVTControlCharacters(line)
          .replaceAll("\t", "  ")
          .replace(/[\p{Zs}\p{Cc}\ufeff]/gu, " ")
      : line
    )
      .trim()
      .replace(/ {3,}/g, "  "),
  );
}

/** Whisper's `.tsv`, which counts in milliseconds. */
function readWhisperTable(lines: string[]): Reading | undefined {
  if (!/^start +end +text$/.test(lines[0])) return undefined;
  const cues = lines.slice(1).flatMap((line, index) => {
    if (!line) return [];
    const row =
      /^(\d+) +(\d+)( .*)?$/.exec(line) ?? refuse(`Line ${index + 2} does not start with two times in milliseconds.`);
    return { startMs: Number(row[1]), endMs: Number(row[2]), text: tidy(row[3] ?? "") };
  });
  return { cues, shape: "captions" };
}

/** Finds the layout of a text. Its name counts only where its content leaves doubt. */
export function readText(text: string, path: string): Reading | Transcript {
  const extension = extname(path).toLowerCase();
  // As copied from a chat or a README.
  const source = /^\s*```\w*[\r\n]/.test(text) ? text.trim().replace(/^```\w*|```$/g, "") : text;
  const start = source.slice(0, 1000);
  const looksLikeJson = /^\s*(\[\s*)?\{\s*"/.test(start) && !start.includes(`, ${EXPORT_MARK}\n`);
  if (extension === ".json" || looksLikeJson) return readJson(source);

  const lines = linesOf(source);
  const exact = readOwnText(lines) ?? readWhisperTable(lines);
  if (exact) return exact;
  const isWebVtt = /^\s*WEBVTT/.test(start);
  const captions = readCaptions(lines, isWebVtt);
  if (captions && (isWebVtt || captions.cues.length * 10 > lines.length)) return captions;

  const isMarkdown = /^\.(md|markdown)$/.test(extension) || lines.some((line) => /^(\[[\d:]+\] )?\*\*/.test(line));
  const kept = withoutRemarks(lines).map((line) => (isMarkdown ? fromMarkdown(line) : line));
  const turns = readTurns(kept);
  // A line such as "10:00 - 11:00" above a transcript does not make it captions.
  const timed = captions && captions.cues.length * 2 >= (turns?.turnCount ?? 0) ? captions : turns;
  if (timed) return timed;
  if (PROSE_EXTENSION.test(extension)) return readProse(kept);
  return refuse(
    `This ${extension} file has no times with speech, so it is not a transcript that can be read. If it is plain text, name it .txt.`,
  );
}
