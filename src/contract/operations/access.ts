import { z } from "zod";
import { approval, client, clientTerms } from "../access.ts";
import { count, name, nothing, sessionId } from "../fields.ts";
import { operation } from "../operation.ts";

const id = z.string().min(1);
const newest = { limit: z.int().min(1).max(10_000).default(200), offset: count.default(0) };
const outcome = z.enum(["succeeded", "failed", "unknown"]);

export const accessOperations = {
  add_client: operation({
    class: "mutate",
    input: clientTerms.partial().extend({ name }),
    output: z.object({ id, name: z.string(), token: z.string() }),
  }),
  list_clients: operation({ class: "read", input: nothing, output: z.object({ clients: z.array(client) }) }),
  update_client: operation({
    class: "mutate",
    input: clientTerms.partial().extend({ id, name: name.optional() }),
    output: client,
  }),
  revoke_client: operation({ class: "destroy", input: z.strictObject({ id }), output: nothing }),
  list_approvals: operation({ class: "read", input: nothing, output: z.object({ approvals: z.array(approval) }) }),
  answer_approval: operation({ class: "mutate", input: z.strictObject({ id, allow: z.boolean() }), output: nothing }),
  /** The newest facts, oldest first. */
  get_audit: operation({
    class: "read",
    input: z.strictObject(newest),
    output: z.object({
      hasMore: z.boolean(),
      facts: z.array(
        z.object({ operationId: z.string(), tool: z.string(), outcome: z.enum(["started", "succeeded", "failed"]) }),
      ),
      /** Operations with a lone `started` that are not running now. */
      unknownOperationIds: z.array(z.string()),
    }),
  }),
  /** Newest first. Repeats of a read within a minute are one entry. */
  get_activity: operation({
    class: "read",
    input: z.strictObject({ ...newest, clientId: id.optional(), sessionId: sessionId.optional() }),
    output: z.object({
      hasMore: z.boolean(),
      activity: z.array(
        z.object({
          at: z.string(),
          clientId: z.string(),
          client: z.string(),
          tool: z.string(),
          sessionId: z.string().optional(),
          /** Absent once the session is deleted. */
          title: z.string().optional(),
          outcome: z.enum(["read", "refused", "running", ...outcome.options]),
        }),
      ),
    }),
  }),
};
