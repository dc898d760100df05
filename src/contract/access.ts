import { z } from "zod";
import { count, date, tag } from "./fields.ts";
import { limits } from "./limits.ts";

export const level = z.enum(["disabled", "simple", "enabled", "trusted"]);
export type Level = z.infer<typeof level>;

/** A session must meet every part that is given. The empty scope sees all but private sessions. */
export const scope = z.strictObject({
  liveOnly: z.boolean().optional(),
  /** Any one of these. */
  tags: z.array(tag).min(1).max(limits.tagsPerSession).optional(),
  since: date.optional(),
});
export type Scope = z.infer<typeof scope>;

/** Whose eyes a query uses. */
export type Viewer = "owner" | Scope;

export const clientTerms = z.strictObject({
  level,
  scope,
  rateLimited: z.boolean(),
  bulkGuarded: z.boolean(),
  /** The most UTF-8 bytes in one result; 0 sets no budget. */
  resultBudgetBytes: count.refine((bytes) => bytes === 0 || bytes >= 2000, "Use 0, or at least 2000"),
});
export type ClientTerms = z.infer<typeof clientTerms>;

export const client = clientTerms.extend({
  id: z.string(),
  name: z.string(),
  /** The AI app, for a managed client. */
  host: z.string().optional(),
  createdAt: z.string(),
  lastUsedAt: z.string().optional(),
  /** It has read the live transcript in the last half minute. */
  listening: z.boolean(),
});
export type Client = z.infer<typeof client>;

export const approval = z.object({
  id: z.string(),
  client: z.string(),
  tool: z.string(),
  action: z.string(),
  target: z.string(),
  expiresAt: z.string(),
});
export type Approval = z.infer<typeof approval>;
