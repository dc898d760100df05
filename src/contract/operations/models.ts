import { z } from "zod";
import { count, nothing } from "../fields.ts";
import { operation } from "../operation.ts";

const inUse = z.object({ model: z.string(), note: z.string().optional() });

export const modelOperations = {
  list_models: operation({
    class: "read",
    input: nothing,
    output: inUse.extend({
      state: z.enum(["missing", "downloading", "ready", "error"]),
      problem: z.string().optional(),
      /** Such as "cpu" or "metal". Absent while the model is not loaded. */
      backend: z.string().optional(),
      models: z.array(
        z.object({ name: z.string(), description: z.string(), downloadBytes: count, downloaded: z.boolean() }),
      ),
    }),
  }),
  /** Downloads and proves a model, by default the one in use, with progress. */
  prepare_model: operation({ class: "mutate", input: z.strictObject({ model: z.string().optional() }), output: inUse }),
  remove_model: operation({ class: "destroy", input: z.strictObject({ model: z.string() }), output: nothing }),
};
