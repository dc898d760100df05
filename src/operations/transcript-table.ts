import { encode } from "@toon-format/toon";
import type { Segment } from "../contract/fields.ts";

export const transcriptSchema =
  "TOON table. segment: number; at: seconds from start; source: M microphone, S system audio, F file; speaker; text";
export const liveSchema = `${transcriptSchema}; status: C confirmed, U unconfirmed`;

export type TableRow = Omit<Segment, "endMs"> & { status?: "C" | "U" };

/** TOON quotes and escapes each cell, so no speech or name can pose as another row or column. */
export function transcriptTable(rows: TableRow[]): string {
  if (rows.length === 0) return "";
  const cells = rows.map(({ segment, startMs, source, speaker, text, status }) => ({
    segment,
    at: Math.floor(startMs / 1000),
    source,
    speaker,
    text,
    ...(status && { status }),
  }));
  return encode(cells);
}
