import { z } from "zod";
import { count, language, sessionId, sessionRow, title } from "../fields.ts";
import { operation } from "../operation.ts";

const retention = z.strictObject({ audioRetentionDays: count, transcriptRetentionDays: count });
const retentionEffect = z.object({ losingAudio: count, deleted: count, examples: z.array(sessionRow) });

export const keepingOperations = {
  delete_session: operation({
    class: "destroy",
    tool: { title: "Delete a session", description: "Destroys a session's transcript, comments and audio, for good." },
    input: z.strictObject({ sessionId }),
    output: z.object({ sessionId: z.string(), deleted: z.boolean() }),
  }),
  delete_audio: operation({
    class: "destroy",
    tool: {
      title: "Delete a session's audio",
      description: "Destroys a session's audio for good, and keeps its transcript.",
    },
    input: z.strictObject({ sessionId }),
    output: z.object({ sessionId: z.string(), hasAudio: z.boolean() }),
  }),
  /** Paths are absolute, and may be folders. */
  import_files: operation({
    class: "mutate",
    input: z.strictObject({
      paths: z.array(z.string()).min(1),
      title: title.optional(),
      language: language.optional(),
      model: z.string().optional(),
      speakerCount: z.int().min(1).max(50).optional(),
    }),
    output: z.object({
      sessions: z.array(sessionRow),
      failures: z.array(z.object({ file: z.string(), message: z.string() })),
    }),
  }),
  export_session: operation({
    class: "read",
    input: z.strictObject({ sessionId, format: z.enum(["md", "txt", "srt", "vtt", "json"]) }),
    output: z.object({ fileName: z.string(), text: z.string() }),
  }),
  preview_retention: operation({ class: "read", input: retention, output: retentionEffect }),
  set_retention: operation({ class: "destroy", input: retention, output: retentionEffect }),
  back_up: operation({
    class: "read",
    input: z.strictObject({ path: z.string() }),
    output: z.object({ path: z.string(), sessionCount: count, sizeBytes: count }),
  }),
};
