import { z } from "zod";
import { nothing } from "../fields.ts";
import { operation } from "../operation.ts";

export const pageOperations = {
  /** A link that signs one browser in, once. */
  new_page_link: operation({ class: "read", input: nothing, output: z.object({ url: z.string() }) }),
};
