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
};
