import { readTranscript, type TranscriptFile } from "../../formats/read/read-transcript.ts";
import type { Transcript } from "../../formats/transcript.ts";

const SEGMENTS_PER_BATCH = 1000;

export interface Parsed extends Omit<Transcript, "segments"> {
  /** The segments as JSON, so that the main thread unpacks a few at a time. */
  batches: string[];
  note?: string;
}

export async function parseTranscript(file: TranscriptFile): Promise<Parsed> {
  const { transcript, note } = await readTranscript(file);
  const { segments, ...rest } = transcript;
  const batches = Array.from({ length: Math.ceil(segments.length / SEGMENTS_PER_BATCH) }, (_, index) =>
    JSON.stringify(segments.slice(index * SEGMENTS_PER_BATCH, (index + 1) * SEGMENTS_PER_BATCH)),
  );
  return { ...rest, batches, note };
}
