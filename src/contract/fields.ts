import { z } from "zod";
import { sources } from "./audio.ts";
import { limits } from "./limits.ts";

const oneLine = (maxChars: number): z.ZodString =>
  z
    .string()
    .overwrite((text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim())
    .normalize()
    .min(1)
    .max(maxChars);

export const sessionId = z.string().min(1).max(100);
export const title = oneLine(limits.titleChars);
export const name = oneLine(limits.nameChars);
export const tag = oneLine(limits.tagChars).toLowerCase();
export const count = z.int().min(0);
export const segmentNumber = z.int().min(1);
export const language = z
  .string()
  .toLowerCase()
  .regex(/^[a-z]{2,3}$/, 'Use a language code such as "en" or "de"');
/** A day in local time, or an exact ISO 8601 moment. */
export const date = z
  .string()
  .refine(
    (text) =>
      z.iso.date().safeParse(text).success || z.iso.datetime({ offset: true, local: true }).safeParse(text).success,
    "Write a date as 2027-01-31, or a moment as 2027-01-31T09:30:00Z",
  );
export const nothing = z.strictObject({});

export const paging = {
  limit: z.int().min(1).default(20).describe(`Rows to return; at most ${limits.sessionsPerPage} come in one page`),
  offset: count.default(0),
};

export const sessionFilters = {
  speaker: name.optional().describe("Only sessions in which this person speaks"),
  tag: tag.optional(),
  since: date.optional().describe("First day, as YYYY-MM-DD"),
  until: date.optional().describe("Last day, as YYYY-MM-DD"),
};

export const sessionRow = z.object({
  sessionId: z.string(),
  title: z.string(),
  startedAt: z.string(),
  endedAt: z.string().optional(),
  durationSeconds: count,
  speakers: z.array(z.object({ name: z.string(), talkSeconds: count })),
  tags: z.array(z.string()),
  hasAudio: z.boolean(),
  isActive: z.boolean(),
  /** Present only when true, which only the owner can see. */
  private: z.boolean().optional(),
});
export type SessionRow = z.infer<typeof sessionRow>;

export const sessionPage = { totalCount: count, hasMore: z.boolean(), unavailableSessionCount: count };

export const segment = z.object({
  segment: segmentNumber,
  startMs: count,
  endMs: count,
  source: z.enum(sources),
  speaker: z.string(),
  text: z.string(),
});
export type Segment = z.infer<typeof segment>;

export const comment = z.object({
  commentId: z.string(),
  author: z.string(),
  byAgent: z.boolean(),
  createdAt: z.string(),
  segment: segmentNumber.optional(),
  text: z.string(),
});
export type Comment = z.infer<typeof comment>;
