import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { OperationSpec } from "../contract/operation.ts";
import { operations } from "../contract/operations.ts";

function jsonSchema(schema: z.ZodType, io: "input" | "output"): Tool["inputSchema"] {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: part }) {
      // These bounds tell a model nothing, and it pays for them in every conversation.
      if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
      // A host keeps its tool list across an upgrade, and would reject a result that has gained a field.
      if (io === "output" && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return converted as Tool["inputSchema"];
}

function annotationsOf(spec: OperationSpec): Tool["annotations"] {
  return spec.class === "status" || spec.class === "read"
    ? { readOnlyHint: true, openWorldHint: false }
    : { readOnlyHint: false, destructiveHint: spec.class === "destroy", openWorldHint: false };
}

/** Every declared operation that is a tool, as `tools/list` shows it. */
export function listTools(): Tool[] {
  return Object.entries<OperationSpec>(operations).flatMap(([name, spec]) =>
    spec.tool
      ? {
          name,
          ...spec.tool,
          inputSchema: jsonSchema(spec.input, "input"),
          outputSchema: jsonSchema(spec.output, "output"),
          annotations: annotationsOf(spec),
        }
      : [],
  );
}
