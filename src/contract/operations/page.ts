import { z } from "zod";
import { count, nothing, sessionId } from "../fields.ts";
import { operation } from "../operation.ts";

export const pageOperations = {
  /** A link that signs one browser in, once. */
  new_page_link: operation({ class: "read", input: nothing, output: z.object({ url: z.string() }) }),
  /** Every segment's times without its words, so that the player can place lines that are not loaded. */
  get_timeline: operation({
    class: "read",
    input: z.strictObject({ sessionId }),
    output: z.object({
      speakers: z.array(z.string()),
      /** Segment 1 comes first. The last value is an index into `speakers`. */
      spans: z.array(z.tuple([count, count, count])),
    }),
  }),
  /** The loudest level, from 0 to 1, in each equal stretch of the audio. */
  get_waveform: operation({
    class: "read",
    input: z.strictObject({ sessionId, points: z.int().min(1).max(10_000) }),
    output: z.object({ durationMs: z.number(), peaks: z.array(z.number()) }),
  }),
  /** The mixed audio as a WAV file that exists nowhere: `read` decodes just the bytes asked for. */
  open_audio: operation({
    class: "read",
    input: z.strictObject({ sessionId }),
    output: z.object({
      sizeBytes: count,
      read: z.custom<(fromByte: number, toByte: number) => AsyncIterable<Uint8Array>>(),
    }),
  }),
};
