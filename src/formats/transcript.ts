import { ProductError } from "../contract/errors.ts";
import type { Comment, Segment } from "../contract/fields.ts";

/** Ours in JSON, and the words that mark our other exports. */
export const EXPORT_FORMAT = { format: "parrotscribe", version: 1 } as const;
export const EXPORT_MARK = "exported from parrotscribe";

export const UNKNOWN_SPEAKER = "Speaker";

/** A day-long meeting is about 1.5 MB of text in 30,000 captions. */
export const transcriptLimits = {
  fileBytes: 64 * 1024 * 1024,
  lines: 2_000_000,
  segments: 250_000,
  speakers: 2000,
  hours: 1000,
};

export type Line = Omit<Segment, "segment">;

/** A session as a file holds it. */
export interface Transcript {
  title: string;
  startedAtMs: number;
  durationMs: number;
  language?: string;
  tags: string[];
  private: boolean;
  comments: Omit<Comment, "commentId">[];
  segments: Line[];
}

export function refuse(message: string): never {
  throw new ProductError("invalid_arguments", message);
}
