import { z } from "zod";
import * as field from "../../contract/fields.ts";
import { limits } from "../../contract/limits.ts";
import { describeIssues } from "../../platform/json-file.ts";
import { EXPORT_FORMAT, refuse, type Transcript } from "../transcript.ts";
import { type Reading, tidy } from "./cue.ts";

const moment = z
  .string()
  .overwrite((text) =>
    text
      .trim()
      .replace(" ", "T")
      .replace(/([+-]\d\d)(\d\d)$/, "$1:$2"),
  )
  .pipe(z.iso.datetime({ offset: true, local: true, error: "write it as 2027-01-31T09:30:00+01:00" }));
const ours = z.object({
  version: z.int().max(EXPORT_FORMAT.version, "a newer parrotscribe wrote this; upgrade to import it"),
  title: field.title,
  startedAt: moment,
  durationMs: field.count,
  language: field.language.optional(),
  tags: z.array(field.tag).max(limits.tagsPerSession),
  private: z.boolean(),
  comments: z
    .array(
      field.comment
        .omit({ commentId: true })
        .extend({ author: field.name, createdAt: moment, text: z.string().normalize().max(limits.commentChars) }),
    )
    .max(limits.commentsPerSession),
  segments: z.array(
    field.segment.extend({ speaker: field.name, text: z.string().normalize().max(limits.segmentChars) }),
  ),
});

const seconds = z
  .union(
    [
      z.number(),
      z
        .string()
        .regex(/^\d+(\.\d+)?$/)
        .transform(Number),
    ],
    "expected seconds, as a number",
  )
  .pipe(z.number().min(0));
const spoken = z.object({ text: z.string(), speaker: z.union([z.string(), z.number()]).nullish() });
const whisper = z.object({
  language: z.string().nullish(),
  segments: z.array(spoken.extend({ start: seconds, end: seconds })),
});
const whisperCpp = z.object({
  result: z.object({ language: z.string() }).optional(),
  transcription: z.array(spoken.extend({ offsets: z.object({ from: field.count, to: field.count }) })),
});

function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : refuse(`This JSON transcript has a fault at ${describeIssues(parsed.error)}.`);
}

function readOurs(value: unknown): Transcript {
  const { version: _version, startedAt, segments, comments, ...rest } = parse(ours, value);
  // Someone may have removed segments by hand, and a comment must stay with its own.
  const positions = new Map(segments.map(({ segment }, index) => [segment, index + 1]));
  return {
    ...rest,
    startedAtMs: Date.parse(startedAt),
    segments: segments.map(({ segment: _number, ...line }) => ({ ...line, endMs: Math.max(line.startMs, line.endMs) })),
    comments: comments.map((comment) => ({ ...comment, segment: comment.segment && positions.get(comment.segment) })),
  };
}

function speakerName(speaker: string | number | null | undefined): string | undefined {
  const name = tidy(String(speaker ?? ""));
  return /^\d+$/.test(name) ? `Speaker ${name}` : name || undefined;
}

/** Our own export, whole, or the output of Whisper and its relatives. */
export function readJson(text: string): Transcript | Reading {
  let value: Record<string, unknown>;
  try {
    // Python writes NaN for a score that Whisper could not give.
    value = Object(JSON.parse(text.replace(/((?<!\\)"\w+": ?)(?:NaN|-?Infinity)\b/g, "$1null")));
  } catch (error) {
    return refuse(`This is not valid JSON (${(error as Error).message}). Export it again.`);
  }
  if (value.format === EXPORT_FORMAT.format || "durationMs" in value) return readOurs(value);
  if (Array.isArray(value.transcription)) {
    const { result, transcription } = parse(whisperCpp, value);
    const cues = transcription.map(({ offsets, text, speaker }) => ({
      startMs: offsets.from,
      endMs: offsets.to,
      speaker: speakerName(speaker),
      text: tidy(text),
    }));
    return { cues, shape: "captions", language: result?.language };
  }
  const isList = Array.isArray(value) && value[0]?.text !== undefined;
  if (!isList && !Array.isArray(value.segments)) {
    refuse(
      'This JSON is not a transcript: it has no "segments" with "start", "end" and "text". Export it as SRT or WebVTT instead.',
    );
  }
  const { language, segments } = parse(whisper, isList ? { segments: value } : value);
  const cues = segments.map(({ start, end, text, speaker }) => ({
    startMs: Math.round(start * 1000),
    endMs: Math.round(end * 1000),
    speaker: speakerName(speaker),
    text: tidy(text),
  }));
  return { cues, shape: "captions", language: language ?? undefined };
}
